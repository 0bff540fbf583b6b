package io.verbena.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.launcher.Program.Form;
import io.verbena.spi.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentReaderTest {
  private static JobRequest read(String command, String line, Map<String, String> environment) {
    return new ArgumentReader(command, List.of(line.split(" ", -1))).read(environment);
  }

  private static JobRequest run(String line) {
    return read("run", line, Map.of());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-n 3", "-np 3", "-n3", "-n=3", "-n 9 -n 3"})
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
    "@missing App, missing"
  })
  void refusesWithTheCause(String line, String cause) {
    assertThatThrownBy(() -> run(line))
        .isInstanceOf(LaunchException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void anArgumentFileMayHoldTheClassPath(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("f"), "# note\n-cp \"a b.jar\"\n-Dx='1 2' -ea\n");
    JobRequest request = new ArgumentReader("run", List.of("@" + file, "App")).read(Map.of());
    assertThat(request.programs().getFirst().classPath()).isEqualTo("a b.jar");
    assertThat(request.programs().getFirst().jvmOptions()).containsExactly("-Dx=1 2", "-ea");
  }

  @Test
  void benchPassesOnWhatIsNotRuns() {
    JobRequest request =
        read("bench", "latency --transport tcp --report r.html -Xmx1g -- -n 5", Map.of());
    assertThat(request.ranks()).isEqualTo(2);
    assertThat(request.settings().get(Setting.TRANSPORT)).isEqualTo("tcp");
    assertThat(request.programs().getFirst().jvmOptions()).containsExactly("-Xmx1g");
    assertThat(request.programs().getFirst().arguments())
        .containsExactly("latency", "--report", "r.html", "-n", "5");
  }
}
