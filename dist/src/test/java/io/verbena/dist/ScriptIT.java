package io.verbena.dist;

import static io.verbena.dist.Launch.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the script in a small checkout, with a Maven that only counts and copies the real jars. */
@EnabledOnOs(OS.LINUX)
class ScriptIT {
  @TempDir Path folder;
  private Path checkout;
  private Path source;
  private List<String> version;
  private Map<String, String> variables;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = folder.resolve("my checkout");
    Path bin = Files.createDirectories(checkout.resolve("bin"));
    for (String script : List.of("verbena", "find-jdk.sh", "build.sh")) {
      Files.copy(Launch.ROOT.resolve("bin", script), bin.resolve(script));
    }
    Files.createFile(checkout.resolve("pom.xml"));
    Path sources = Files.createDirectories(checkout.resolve("core/src/main"));
    source = Files.createFile(sources.resolve("A.java"));

    Path tools = Files.createDirectory(folder.resolve("tools"));
    Files.writeString(
        tools.resolve("mvn"),
        """
        #!/bin/sh
        echo chatter
        cat >> builds
        echo build >> builds
        [ ! -e broken ] || exit 1
        sleep 0.3
        cp -r "$REAL_LIB" "my checkout/dist/target"
        touch "my checkout/dist/target/classpath.txt"
        """);
    assertThat(tools.resolve("mvn").toFile().setExecutable(true)).isTrue();
    Files.createSymbolicLink(
        tools.resolve("java"), Path.of(System.getProperty("java.home"), "bin/java"));
    Files.createSymbolicLink(tools.resolve("verbena"), Path.of("../my checkout/bin/verbena"));
    version = List.of("tools/verbena", "--version");

    Path oldJdk = Files.createDirectories(folder.resolve("old/bin")).getParent();
    Files.writeString(oldJdk.resolve("release"), "JAVA_VERSION=\"17.0.1\"\n");
    assertThat(Files.createFile(oldJdk.resolve("bin/javac")).toFile().setExecutable(true)).isTrue();
    variables =
        Map.of(
            "PATH",
            tools + ":" + System.getenv("PATH"),
            "JAVA_HOME",
            oldJdk.toString(),
            "NO_VERBENA_BUILD",
            "",
            "REAL_LIB",
            Launch.ROOT.resolve("dist/target/lib").toString());
  }

  /** JUnit warns of links that lead out of its folder. */
  @AfterEach
  void removeLink() throws IOException {
    Files.delete(folder.resolve("tools/java"));
  }

  private int buildsAfterARun() throws Exception {
    assertThat(run(folder, variables, version).out()).matches("verbena \\d\\S+\n");
    return Files.readAllLines(folder.resolve("builds")).size();
  }

  @Test
  void buildsOnceForTwoAndAgainOnlyAfterAChange() throws Exception {
    try (Launch other = new Launch(folder, variables, version)) {
      other.process.getOutputStream().write("input is not Maven's\n".getBytes(UTF_8));
      other.process.getOutputStream().close();
      assertThat(buildsAfterARun()).isEqualTo(1);
      assertThat(other.finish().exitCode()).isZero();
    }
    assertThat(buildsAfterARun()).isEqualTo(1);
    Files.writeString(source, "edited");
    assertThat(buildsAfterARun()).isEqualTo(2);
    Files.delete(source);
    assertThat(buildsAfterARun()).isEqualTo(3);
  }

  @Test
  void aFailedBuildRunsNothingAndIsTriedAgain() throws Exception {
    Path broken = Files.createFile(folder.resolve("broken"));
    Result result = run(folder, variables, version);
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.error()).contains("chatter", "the build failed");
    Files.delete(broken);
    assertThat(buildsAfterARun()).isEqualTo(2);
  }
}
