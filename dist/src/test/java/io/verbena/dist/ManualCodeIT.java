package io.verbena.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the code in the manual. */
class ManualCodeIT {
  private static final List<CodeBlock> BLOCKS = new ArrayList<>();

  @TempDir static Path folder;

  @BeforeAll
  static void saveTheFilesThatPagesName() throws IOException {
    Page.all().forEach(page -> BLOCKS.addAll(CodeBlock.of(page)));
    for (CodeBlock block : BLOCKS) {
      if (block.option("file").isPresent()) {
        write(folder.resolve(block.option("file").orElseThrow()), block.text());
      }
    }
  }

  @Test
  void javaBlocksRunWithRanksAsThreads() throws Exception {
    List<Path> sources = new ArrayList<>();
    List<String> classNames = new ArrayList<>();
    for (CodeBlock block : BLOCKS) {
      if (block.isJava() && block.option("api").isEmpty() && !block.text().startsWith("module ")) {
        sources.add(write(sourceOf(block), block.completed()));
        if (!isRunByASession(block)) {
          classNames.add(block.className());
        }
      }
    }
    Path classes = folder.resolve("classes");
    Javac.compile(classes, sources);
    List<String> java =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-Dverbena.nameFolder=" + folder.resolve("names"),
            "-cp",
            Javac.CLASS_PATH + File.pathSeparator + classes,
            BlockRunner.class.getName());
    // Nothing may come on standard error, such as a word of messages that nobody received.
    assertThat(Launch.run(folder, Launch.concat(java, classNames)).lines())
        .containsAll(classNames.stream().map(name -> BlockRunner.PASSED + name).toList());
  }

  @Test
  void programsOfADialectRunAsProcesses() throws Exception {
    List<CodeBlock> programs =
        BLOCKS.stream().filter(block -> block.option("api").isPresent()).toList();
    assertThat(programs).isNotEmpty();
    for (CodeBlock block : programs) {
      String source = write(sourceOf(block), block.text()).toString();
      String api = block.option("api").orElseThrow();
      Launch.run(folder, Launch.verbena("run", "-n", block.ranks(), "--api", api, source)).lines();
    }
  }

  @Test
  void sessionsPrintWhatIsShown() throws Exception {
    List<CodeBlock> sessions = BLOCKS.stream().filter(CodeBlock::isSession).toList();
    assertThat(sessions).isNotEmpty();
    String path = Launch.ROOT.resolve("bin") + File.pathSeparator + System.getenv("PATH");
    for (CodeBlock session : sessions) {
      for (String step : session.text().substring("$ ".length()).split("(?m)^\\$ ", -1)) {
        String[] commandAndOutput = step.split("\n", 2);
        List<String> command = List.of("sh", "-c", commandAndOutput[0] + " 2>&1");
        assertThat(Launch.run(folder, Map.of("PATH", path), command).out())
            .as("%s: %s", session, commandAndOutput[0])
            .matches(patternOf(commandAndOutput[1]));
      }
    }
  }

  private static Pattern patternOf(String shown) {
    return Pattern.compile(
        Arrays.stream(shown.split("\\.\\.\\.", -1)).map(Pattern::quote).collect(joining(".*")),
        Pattern.DOTALL);
  }

  private static boolean isRunByASession(CodeBlock program) {
    return program.option("file").stream()
        .anyMatch(
            file ->
                BLOCKS.stream()
                    .anyMatch(block -> block.isSession() && block.text().contains(file)));
  }

  private static Path sourceOf(CodeBlock block) {
    return folder.resolve("completed", block.simpleName() + ".java");
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
