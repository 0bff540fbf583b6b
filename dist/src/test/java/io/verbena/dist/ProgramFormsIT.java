package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static io.verbena.dist.Launch.verbena;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramFormsIT {
  @TempDir Path folder;

  static class Echo {
    static void main(String[] arguments) {
      IO.println(List.of(arguments) + " " + Settings.ofProcess().get(Setting.EAGER_LIMIT));
    }
  }

  @BeforeEach
  void takeACacheOfItsOwn() throws IOException {
    Files.createDirectory(folder.resolve("cache"));
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private List<String> runOne(String... arguments) throws Exception {
    return run(folder, concat(verbena("run", "-n", "1"), List.of(arguments))).lines();
  }

  private List<Path> cachedClasses() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("cache"))) {
      return files.filter(file -> file.toString().endsWith(".class")).toList();
    }
  }

  @Test
  void argumentsAndSettingsArriveAsTyped() throws Exception {
    write("file", "expanded");
    String[] arguments = {"a b", "@file", "--help", "-n", "", "*", "$HOME", "'\"", "--"};
    assertThat(run(folder, job("-n 2 --eager-limit 2k", Echo.class, arguments)).lines())
        .hasSize(2)
        .containsOnly(List.of(arguments) + " 2048");
  }

  @Test
  void runsJarsAndJavaCommands() throws Exception {
    String jar = Files.createDirectory(folder.resolve("my lib")).resolve("app.jar").toString();
    tool("jar", "cfe", jar, Echo.class.getName(), "-C", Launch.TEST_CLASSES, ".");
    assertThat(runOne(jar, "x")).containsExactly("[x] 0");
    assertThat(runOne("java", "-Dverbena.eagerLimit=5", "-jar", jar)).containsExactly("[] 5");
    assertThat(runOne("java", "-cp", "my lib/*", Echo.class.getName())).containsExactly("[] 0");
  }

  @Test
  void aSourceFileIsCompiledOnlyWhenItOrASiblingChanges() throws Exception {
    String program = "my src/a/b/Program.java";
    write(
        program,
        "package a.b; class Helper {} class Program { void main() { IO.println(a.Word.TEXT); } }");
    write("my src/a/Word.java", "package a; public interface Word { String TEXT = \"one\"; }");
    write("my src/a/b/Unused.java", "not Java");
    assertThat(runOne(program)).containsExactly("one");
    List<Path> compiled = cachedClasses();

    Files.setLastModifiedTime(folder.resolve(program), FileTime.fromMillis(0));
    Map<String, String> traced = Map.of("JDK_JAVA_OPTIONS", "-verbose:class");
    assertThat(run(folder, traced, verbena("run", "-n", "1", program)).out())
        .contains("SourceCache", "\none\n")
        .doesNotContain("javac");
    assertThat(cachedClasses()).isEqualTo(compiled);

    write("my src/a/Word.java", "package a; public interface Word { String TEXT = \"two\"; }");
    assertThat(runOne(program)).containsExactly("two");
  }

  @Test
  void aCompactSourceFileFollowsItsClassPath() throws Exception {
    write("Program.java", "void main() { IO.println(Word.TEXT); }");
    for (String text : List.of("one", "three")) {
      write("lib/Word.java", "interface Word { String TEXT = \"" + text + "\"; }");
      tool("javac", "-d", folder + "/classes", folder + "/lib/Word.java");
      assertThat(runOne("-cp", "classes", "Program.java")).containsExactly(text);
    }
  }

  @Test
  void aSourceFileFindsResourcesBesideIt() throws Exception {
    write("src/note.txt", "found");
    write(
        "src/Program.java",
        """
        void main() throws Exception {
          IO.println(new String(getClass().getResourceAsStream("note.txt").readAllBytes()));
        }
        """);
    assertThat(runOne("src/Program.java")).containsExactly("found");
  }

  @Test
  void twoJobsMayCompileOneFileAtOnce() throws Exception {
    write(
        "my-program.java",
        """
        public class Other {
          public static void main(String[] arguments) {
            IO.println(arguments.length instanceof byte);
          }
        }
        """);
    List<String> command = verbena("run", "-n", "1", "--enable-preview", "./my-program.java");
    try (Launch other = new Launch(folder, command)) {
      assertThat(run(folder, command).lines()).containsExactly("true");
      assertThat(other.finish().lines()).containsExactly("true");
    }
    assertThat(cachedClasses()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "Broken.java, 1, Broken.java:1: error",
    "Idle.java, 1, has no main method",
    "Missing.java, 1, there is no file Missing.java",
    "a.Missing, 1, there is no class a.Missing",
    "bad.jar, 1, cannot read bad.jar",
    "--eagerlimit, 2, Unknown option"
  })
  void whatIsWrongIsSaidOnce(String program, int exitCode, String message) throws Exception {
    write("Broken.java", "void main() { int x = \"\"; }");
    write("Idle.java", "class Idle {}");
    write("bad.jar", "text");
    Result result = run(folder, verbena("run", "-n", "4", program));
    assertThat(result.error()).startsWith("verbena: ").containsOnlyOnce(message);
    assertThat(result.exitCode()).isEqualTo(exitCode);
    assertThat(result.out()).isEmpty();
  }

  @Test
  void aMisspeltVariableIsOneError() throws Exception {
    Result result = run(folder, Map.of("VERBENA_TRANSPOT", "tcp"), job("-n 4", Echo.class));
    assertThat(result.error()).contains("VERBENA_TRANSPOT", "VERBENA_TRANSPORT").hasLineCount(1);
    assertThat(result.exitCode()).isEqualTo(2);
  }

  @Test
  void helpListsEverySetting() throws Exception {
    String help = run(folder, verbena("run", "--help")).out();
    assertThat(Setting.values()).allMatch(setting -> help.contains(setting.flag()));
  }
}
