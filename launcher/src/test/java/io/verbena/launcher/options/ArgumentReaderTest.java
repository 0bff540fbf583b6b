package io.verbena.launcher.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.launcher.program.JobRequest;
import io.verbena.launcher.program.Program;
import io.verbena.launcher.program.Program.Form;
import io.verbena.launcher.support.LaunchException;
import io.verbena.spi.Setting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentReaderTest {
  private static JobRequest read(String command, String line, Map<String, String> environment) {
    try {
      return new ArgumentReader(command, List.of(line.split(" ", -1)), environment).read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JobRequest run(String line) {
    return read("run", line, Map.of());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-n 3", "-np 3", "-n3", "-n=3", "--np 3", "-n 9 -n 3"})
  void readsTheRankCount(String option) {
    assertThat(run(option + " App").ranks()).isEqualTo(3);
  }

  @Test
  void everythingAfterTheProgramIsItsOwn() {
    JobRequest request = run("-Xmx1g --add-opens a/b=c -ea -n 2 -cp x App -n 5 --help @f -Dx --");
    assertThat(request.ranks()).isEqualTo(2);
    assertThat(request.programs().getFirst().classPath()).isEqualTo("x");
    assertThat(request.programs().getFirst().jvmOptions())
        .containsExactly("-Xmx1g", "--add-opens=a/b=c", "-ea");
    assertThat(request.programs().getFirst().arguments())
        .containsExactly("-n", "5", "--help", "@f", "-Dx", "--");
  }

  @ParameterizedTest
  @CsvSource({
    "a/P.java, SOURCE, a/P.java,",
    "app.jar, JAR, app.jar,",
    "a.Main, CLASS, a.Main,",
    "java -jar app, JAR, app,",
    "java -p mods -m a/a.Main, MODULE, a/a.Main,",
    "/jdk/bin/java -cp x a.Main, CLASS, a.Main, /jdk/bin/java"
  })
  void tellsTheFormsApart(String line, Form form, String program, String java) {
    JobRequest request = run(line);
    assertThat(request.programs().getFirst().form()).isEqualTo(form);
    assertThat(request.programs().getFirst().name()).isEqualTo(program);
    assertThat(request.programs().getFirst().java()).isEqualTo(java);
  }

  @Test
  void aFlagBeatsAPropertyAndAPropertyAVariable() {
    Map<String, String> variables = Map.of("VERBENA_EAGER_LIMIT", "1k");
    assertThat(
            List.of(
                "App",
                "-Dverbena.eagerLimit=2k App",
                "--eager-limit 3k -Dverbena.eagerLimit=2k App"))
        .map(line -> read("run", line, variables).settings().bytes(Setting.EAGER_LIMIT))
        .containsExactly(1024L, 2048L, 3072L);
  }

  @ParameterizedTest
  @CsvSource({
    "--trasport tcp App, did you mean --transport",
    "--transport udp App, must be one of auto",
    "-Dverbena.eagerlimit=1 App, verbena.eagerLimit",
    "java -Dverbena.bind App, must be one of auto",
    "-n 0 App, from 1 to 4096",
    "-n 4097 App, from 1 to 4096",
    "-n many App, many",
    "-n, -n needs a value",
    "-n 2, name a program",
    "A : -n 2, name a program",
    "-n 2 --stdin 2 App, from 0 to 1",
    "-n 2 --debug 2 App, the rank after --debug is '2'",
    "--debug last App, the rank after --debug is 'last'",
    "-n 1 App : -n 1 --debug 1 /bin/true, rank 1 runs the command /bin/true",
    "--timeout soon App, --timeout is 'soon'",
    "--api mpich App, must be openmpi",
    "--bind-to board App, must be core or none",
    "-x 1=2 App, not the name of a variable",
    "-genv K, --genv needs a value",
    "--dry-run=no App, takes no value",
    "-lf App, Unknown option",
    "@missing App, missing"
  })
  void refusesWithTheCause(String line, String cause) {
    assertThatThrownBy(() -> run(line))
        .isInstanceOf(LaunchException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void readsTheFlagsOfOtherLaunchers() throws IOException {
    String line =
        "--oversubscribe --allow-run-as-root -n 3 --mca btl self,tcp -mca a b --bind-to none"
            + " -iface eth1 --tag-output --stdin 2 --timeout 90 --survive -x UNSET App";
    ArgumentReader reader = new ArgumentReader("run", List.of(line.split(" ")), Map.of());
    JobRequest request = reader.read();
    assertThat(List.of(Setting.BIND, Setting.IFACE, Setting.SURVIVE))
        .map(request.settings()::get)
        .containsExactly("none", "eth1", "on");
    assertThat(request.tagging().prefix(2, true)).isEqualTo("[1,2]<stderr>:");
    assertThat(request.inputRank()).isEqualTo(2);
    assertThat(request.timeout()).isEqualTo(Duration.ofSeconds(90));
    assertThat(reader.notes()).map(note -> note.split(" ", 2)[0]).containsExactly("-x", "--mca");
    assertThat(run("-l App").tagging().prefix(2, true)).isEqualTo("[2] ");
    assertThat(run("-prepend-rank --stdin none App").inputRank()).isEqualTo(JobRequest.NO_RANK);
    assertThat(List.of("--survive off App", "--survive=off App", "--survive on App"))
        .map(words -> run(words).settings().get(Setting.SURVIVE))
        .containsExactly("off", "off", "on");
  }

  @Test
  void eachProgramHasItsOwnWordsAndSharesTheFirstOnesDefaults() {
    String line =
        "-cp p -x A -x B=x=y -env C -l -ea One 1 : -n 2 -genv D 4 -x E= -x VERBENA_BIND=none Two";
    JobRequest request = read("run", line, Map.of("A", "1"));
    Program one = request.programs().getFirst();
    Program two = request.programs().getLast();
    assertThat(one.variables()).isEqualTo(Map.of("A", "1", "B", "x=y", "C", "-l", "D", "4"));
    assertThat(two.variables())
        .isEqualTo(Map.of("A", "1", "B", "x=y", "D", "4", "E", "", "VERBENA_BIND", "none"));
    assertThat(request.settings().get(Setting.BIND)).isEqualTo("none");
    assertThat(List.of(two.classPath(), two.name())).containsExactly("p", "Two");
    assertThat(two.jvmOptions()).isEmpty();
    assertThat(List.of(0, 1, 2)).map(request::programNumber).containsExactly(0, 1, 1);
    assertThat(request.arguments(0)).containsExactly("1");
    assertThat(run("--one-program App a : b").arguments(0)).containsExactly("a", ":", "b");
  }

  @Test
  void mpjProgramsGetThreeLeadingArguments() {
    assertThat(run("--api mpj -n 4 App x").arguments(3)).containsExactly("3", "4", "smpdev", "x");
  }

  @Test
  void aJavaCommandsPathsStartFromItsFolderAndOtherFormsFromHere() {
    List<Program> programs =
        run("-wdir /d java -cp lib/*:/x A : P.java : java -jar a.jar").programs();
    assertThat(programs).map(Program::folder).containsOnly(Path.of("/d"));
    assertThat(programs.get(0).classPath()).isEqualTo("/d/lib/*:/x");
    assertThat(programs.get(1).name()).isEqualTo(Path.of("P.java").toAbsolutePath().toString());
    assertThat(programs.get(2).name()).isEqualTo("/d/a.jar");
  }

  @Test
  void aCommandIsAProgramOrAWrapperUnlessAClassHasItsName(@TempDir Path folder) throws IOException {
    assertThat(Files.createFile(folder.resolve("tool")).toFile().setExecutable(true)).isTrue();
    Map<String, String> variables = Map.of("PATH", folder.toString());
    List<Program> programs =
        read("run", "tool -n java : ./wrap -l java -cp x App a", variables).programs();
    assertThat(programs.getFirst().form()).isEqualTo(Form.COMMAND);
    assertThat(programs.getFirst().arguments()).containsExactly("-n", "java");
    assertThat(programs.getLast().wrapper()).containsExactly("./wrap", "-l");
    assertThat(programs.getLast().name()).isEqualTo("App");
    Files.createFile(folder.resolve("tool.class"));
    List<String> words = List.of("-cp", folder.toString(), "tool");
    assertThat(ArgumentReader.readOne(words, variables).form()).isEqualTo(Form.CLASS);
  }

  @Test
  void anArgumentFileMayHoldTheClassPath(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("f"), "# note\n-cp \"a b.jar\"\n-Dx='1 2' -ea\n");
    JobRequest request = new ArgumentReader("run", List.of("@" + file, "App"), Map.of()).read();
    assertThat(request.programs().getFirst().classPath()).isEqualTo("a b.jar");
    assertThat(request.programs().getFirst().jvmOptions()).containsExactly("-Dx=1 2", "-ea");
  }

  @Test
  void anArgumentFileFromWindowsReadsOrIsExplained(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("f"), "\uFEFF-ea\r\n-Dx=1\r\n");
    List<String> words = List.of("@" + file, "App");
    assertThat(ArgumentReader.readOne(words, Map.of()).jvmOptions())
        .containsExactly("-ea", "-Dx=1");
    Files.writeString(file, "-ea", StandardCharsets.UTF_16);
    assertThatThrownBy(() -> ArgumentReader.readOne(words, Map.of()))
        .hasMessageContaining("is not UTF-8 text");
  }

  @Test
  void benchPassesOnWhatIsNotRuns() {
    JobRequest request =
        read("bench", "latency --transport tcp --report r.html -Xmx1g --label -n", Map.of());
    assertThat(request.ranks()).isEqualTo(2);
    assertThat(request.settings().get(Setting.TRANSPORT)).isEqualTo("tcp");
    assertThat(request.programs().getFirst().jvmOptions()).containsExactly("-Xmx1g");
    assertThat(request.programs().getFirst().arguments())
        .containsExactly("latency", "--report", "r.html", "--label", "-n");
  }
}
