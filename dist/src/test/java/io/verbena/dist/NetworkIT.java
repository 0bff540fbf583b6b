package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The transports between hosts, which are network namespaces. */
@Tag("slow")
@DisabledIfEnvironmentVariable(named = "WITHOUT_HOSTS", matches = ".+")
class NetworkIT {
  @TempDir Path folder;

  private static List<String> withHosts(String options, List<String> command) {
    String rig = Launch.ROOT.resolve("tools/with-hosts").toString();
    return concat(concat(List.of(rig), List.of(options.split(" "))), command);
  }

  @Test
  void aCutIsNoticedAndNothingElseIsTakenForOne() throws Exception {
    List<String> transports =
        Launch.whyWithout("DEBIAN_UCX").isEmpty() ? List.of("tcp", "ucx") : List.of("tcp");
    Result weather =
        Launch.run(
            folder,
            Map.of("UCX_TLS", "tcp"),
            withHosts(
                "--second --docker --ipv6 4", concat(Outpost.java(Weather.class), transports)));
    assertThat(weather.exitCode()).as(weather.error()).isZero();
    assertThat(weather.out()).startsWith("every cut was noticed");
  }
}
