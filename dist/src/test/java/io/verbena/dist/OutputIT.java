package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import io.verbena.spi.ProcessManager;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(240)
class OutputIT {
  @TempDir Path folder;

  static class Halves {
    static void main() throws Exception {
      ProcessManager manager = Rank.join();
      manager.barrier();
      for (int line = 0; line < 1000; line++) {
        var stream = line % 2 == 0 ? System.out : System.err;
        stream.print("rank " + manager.rank());
        stream.flush();
        if (line % 333 == 0) {
          manager.barrier();
          Thread.sleep(100);
        }
        stream.println(" line " + line);
        stream.flush();
      }
      manager.finish();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"exec \"$@\"", "exec \"$@\" 2>&1"})
  void linesPrintedInHalvesArriveWhole(String shell) throws Exception {
    Result result =
        run(folder, concat(List.of("sh", "-c", shell, "sh"), job("-n 4", Halves.class)));
    assertThat(result.exitCode()).isZero();
    assertThat(result.error().lines()).hasSize(shell.endsWith("2>&1") ? 0 : 2000);
    assertThat((result.out() + result.error()).lines().sorted().toList())
        .isEqualTo(
            IntStream.range(0, 4000)
                .mapToObj(i -> "rank " + i % 4 + " line " + i / 4)
                .sorted()
                .toList());
  }

  static class Prompt {
    static void main() throws IOException {
      if (Rank.number() == 0) {
        IO.println("hello " + IO.readln("name? "));
      } else if (System.in.read() != -1) {
        throw new AssertionError("only rank 0 has input");
      }
    }
  }

  @Test
  void aPromptShowsBeforeInputIsRead() throws Exception {
    try (Launch launch = new Launch(folder, job("-n 3", Prompt.class))) {
      Launch.await("the prompt", () -> launch.out().equals("name? "));
      launch.process.getOutputStream().write("Ada\n".getBytes(UTF_8));
      launch.process.getOutputStream().flush();
      assertThat(launch.finish().lines()).containsExactly("name? hello Ada");
    }
  }

  static class Copy {
    static void main() throws IOException {
      System.in.transferTo(System.out);
      System.out.flush();
    }
  }

  @Test
  void bytesPassUnchanged() throws Exception {
    byte[] bytes = new byte[5_000_001];
    new Random(1).nextBytes(bytes);
    File input = Files.write(folder.resolve("input"), bytes).toFile();
    Process process = Launch.builder(folder, job("-n 2", Copy.class)).redirectInput(input).start();
    assertThat(process.getInputStream().readAllBytes()).isEqualTo(bytes);
    assertThat(process.waitFor()).isZero();
  }

  static class Endless {
    static void main(String[] arguments) {
      String text = arguments[0].repeat(10_000);
      while (true) {
        System.out.print(text);
      }
    }
  }

  @Test
  void endlessLinesFitASmallHeapAndAClosedPipeEndsTheJob() throws Exception {
    ProcessBuilder builder = Launch.builder(folder, job("-n 2", Endless.class, "x"));
    builder.environment().put("JDK_JAVA_OPTIONS", "-Xmx32m");
    Process process = builder.start();
    try (InputStream out = process.getInputStream()) {
      out.skipNBytes(200 << 20);
    }
    assertThat(process.waitFor()).isEqualTo(141);
    assertThat(process.errorReader().lines()).allMatch(line -> line.contains("Picked up"));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskFailsTheJob() throws Exception {
    List<String> shell = List.of("sh", "-c", "exec \"$@\" >/dev/full", "sh");
    Result result = run(folder, concat(shell, job("-n 2", Endless.class, "line\n")));
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.error()).startsWith("verbena: cannot write standard output").hasLineCount(1);
  }
}
