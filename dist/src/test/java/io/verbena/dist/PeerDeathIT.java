package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.run;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each transport tells of a peer that is killed in mid-transfer. {@link SoftRoceIT} has RDMA's. */
class PeerDeathIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void overTheBuiltInTransports(String transport) throws Exception {
    Victim.expectBothPartnersToKnow(run(folder, Victim.job(folder, "--transport " + transport)));
  }

  @ParameterizedTest
  @Tag("slow")
  @CsvSource({"DEBIAN_UCX, sm", "DEBIAN_UCX, tcp", "CONDA_UCX, sm", "CONDA_UCX, tcp"})
  void overUcx(String build, String transports) throws Exception {
    assumeTrue(Launch.whyWithout(build).isEmpty(), Launch.whyWithout(build));
    List<String> prefix = build.equals("CONDA_UCX") ? List.of(Launch.WITH_CONDA_UCX) : List.of();
    // That UCX lies in the user's own cache folder.
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Victim.expectBothPartnersToKnow(
        run(
            folder,
            Map.of("UCX_TLS", transports, "XDG_CACHE_HOME", cache),
            concat(prefix, Victim.job(folder, "--transport ucx"))));
  }
}
