package io.verbena.shm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ChannelRacesTest {
  @Test
  void jcstressSeesOnlyTheListedOutcomes(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("log");
    Process jcstress =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main",
                "-m",
                "quick",
                "-iters",
                "2",
                "-time",
                "400",
                "-sc",
                "false",
                "-af",
                "NONE",
                "-jvmArgs",
                "--enable-native-access=ALL-UNNAMED",
                "-v")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    int exitCode = jcstress.waitFor();
    String report = Files.readString(log);
    assertThat(exitCode).as(report).isZero();
    for (Class<?> race : ChannelRaces.class.getDeclaredClasses()) {
      assertThat(report).contains("[OK] " + race.getCanonicalName());
    }
  }
}
