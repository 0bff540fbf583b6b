package io.verbena.dist;

import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static io.verbena.dist.Launch.verbena;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code verbena info} says, and that jobs agree with it. */
class InfoIT {
  @TempDir Path folder;

  static void expectFallbackToTcp(Result info, String transport, String... words) {
    assertThat(info.lines())
        .anySatisfy(
            line -> assertThat(line).startsWith(transport + ": not usable: ").contains(words))
        .anyMatch(line -> line.startsWith("between hosts: tcp, since"));
  }

  @Test
  void itTakesSettingsAndNothingElse() throws Exception {
    assertThat(run(folder, verbena("info", "--transport", "tcp")).lines())
        .contains("tcp: usable", "within a host: tcp, since --transport forces tcp");
    assertThat(run(folder, verbena("info", "--help")).out()).contains("--gid-index");
    for (String stray : List.of("--transprot", "Program.java", "-n")) {
      Result refusal = run(folder, verbena("info", stray));
      assertThat(refusal.error()).contains(stray);
      assertThat(refusal.exitCode()).isEqualTo(2);
    }
  }

  @Test
  void withoutTheLibrariesAutoFallsBackAndAForcedTransportFails() throws Exception {
    Map<String, String> libraries = Map.of("verbs", "libibverbs.so.1", "ucx", "libucp.so.0");
    // The loader stops at an empty file, whatever is installed behind it.
    Path decoys = Files.createDirectory(folder.resolve("decoys"));
    for (String library : libraries.values()) {
      Files.createFile(decoys.resolve(library));
    }
    Map<String, String> hidden = Map.of("LD_LIBRARY_PATH", decoys.toString());
    Result info = run(folder, hidden, verbena("info"));
    for (String transport : libraries.keySet()) {
      expectFallbackToTcp(info, transport, libraries.get(transport), "on Debian");
      assertThat(run(folder, hidden, verbena("info", "--transport", transport)).exitCode()).isOne();
      run(folder, hidden, job("-n 2 --transport " + transport, Bulk.class))
          .expectFailure(libraries.get(transport), "on Debian");
    }
    assertThat(run(folder, hidden, job("-n 2 --simulated-hosts 2", Bulk.class)).lines())
        .containsExactly("intact", "intact");
  }
}
