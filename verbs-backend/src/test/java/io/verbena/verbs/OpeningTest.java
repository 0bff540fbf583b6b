package io.verbena.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The choice of a port, who reaches whom, and what is said when nothing works. */
class OpeningTest {
  private static final long LINK_LOCAL = 0xfe80L << 48;
  private static final Gid V1 = new Gid(0, Abi.GID_ROCE_V1, LINK_LOCAL, 5);
  private static final Gid V2_LINK_LOCAL = new Gid(1, Abi.GID_ROCE_V2, LINK_LOCAL, 5);
  private static final Gid V2_IPV6 = new Gid(2, Abi.GID_ROCE_V2, 0x2001_0db8L << 32, 5);
  private static final Gid V2_IPV4 = new Gid(3, Abi.GID_ROCE_V2, 0, 0xffff_c000_0207L);
  private static final Gid INFINIBAND = new Gid(0, Abi.GID_INFINIBAND, LINK_LOCAL, 5);

  private static final List<Port> PORTS =
      List.of(
          port("slow", 1, Abi.STATE_ACTIVE, 10, V1, V2_LINK_LOCAL, V2_IPV6, V2_IPV4),
          port("fast", 1, Abi.STATE_ACTIVE, 100, V1, V2_IPV4),
          port("six", 1, Abi.STATE_ACTIVE, 100, V1, V2_LINK_LOCAL, V2_IPV6),
          port("band", 1, Abi.STATE_INIT, 40, INFINIBAND),
          port("band", 2, Abi.STATE_ACTIVE, 40, INFINIBAND),
          port("dark", 1, 1, 10, V2_IPV4),
          port("bare", 1, Abi.STATE_ACTIVE, 10));

  private final Fabric fabric = new Fabric();

  private static Port port(String device, int number, int state, int gigabits, Gid... gids) {
    boolean isEthernet = !List.of(gids).contains(INFINIBAND);
    Port.Limits limits = new Port.Limits(1 << 30, -1, 100, 16, true);
    return new Port(
        device, number, state, isEthernet, gigabits, 7, 5, isEthernet, List.of(gids), limits);
  }

  private static Settings settings(String flags) {
    Settings settings = Settings.defaults();
    String[] words = flags.split(" ", -1);
    for (int i = 0; i < words.length; i += 2) {
      settings = settings.with(words[i], words[i + 1]);
    }
    return settings;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--device auto|band port 2 with GID 0 (fe80:0:0:0:0:0:0:5, InfiniBand)",
        "--device-port 1|fast port 1 with GID 3 (192.0.2.7, RoCE v2 over IPv4)",
        "--device six|six port 1 with GID 2 (2001:db8:0:0:0:0:0:5, RoCE v2 over IPv6)",
        "--device slow --gid-index 0|slow port 1 with GID 0 (fe80:0:0:0:0:0:0:5, RoCE v1)"
      })
  void theBestThatTheSettingsAllowComesFirst(String flags, String best) throws IOException {
    assertThat(Choice.among(PORTS, settings(flags)).getFirst().describe()).isEqualTo(best);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--device mlx5_9|--device is mlx5_9, but this host has only slow port 1, fast port 1",
        "--device band --device-port 3|--device-port is 3, but",
        "--device dark|dark port 1 is down: check the cable",
        "--device band --device-port 1|band port 1 is waiting for a subnet manager",
        "--device bare|bare port 1 has no GID: give its network interface an IP address",
        "--device fast --gid-index 2|--gid-index is 2, but fast port 1 has only GID 0"
      })
  void aChoiceThatCannotBeMetNamesTheCause(String flags, String cause) {
    assertThatIOException()
        .isThrownBy(() -> Choice.among(PORTS, settings(flags)))
        .withMessageStartingWith(cause);
  }

  @Test
  void aHostWithoutDeviceOrLibraryIsToldWhatToInstall() {
    assertThatIOException()
        .isThrownBy(() -> Choice.among(List.of(), Settings.defaults()))
        .withMessageContainingAll("no RDMA device", "ibverbs-providers");
    assertThatIOException()
        .isThrownBy(() -> Native.load("libibverbs.so.0.absent"))
        .withMessageContainingAll("cannot be loaded", "rdma-core");
  }

  @Test
  void ranksReachEachOtherWithinAFamilyAndASubnet() {
    Gid otherSubnet = new Gid(0, Abi.GID_INFINIBAND, LINK_LOCAL + 1, 5);
    List<Gid> gids = List.of(V1, V2_LINK_LOCAL, V2_IPV6, V2_IPV4, INFINIBAND, otherSubnet);
    try (Cluster cluster = new Cluster(2 * gids.size() + 1, fabric)) {
      for (Gid gid : gids) {
        fabric.gid = gid;
        cluster.add();
        fabric.gid = new Gid(gid.index() + 4, gid.type(), gid.high(), gid.low() + 1);
        cluster.add();
      }
      for (Rank rank : cluster.ranks) {
        for (int peer = 0; peer < cluster.size; peer++) {
          assertThat(rank.transport.reaches(peer)).isEqualTo(rank.rank() / 2 == peer / 2);
        }
      }
      assertThatThrownBy(() -> cluster.rank(0).link(2)).isInstanceOf(UncheckedIOException.class);
    }
  }

  @Test
  void theSurveyTriesTheDeviceAndClosesIt() {
    Transport.Survey survey = survey();
    assertThat(survey.obstacle()).isNull();
    assertThat(String.join("\n", survey.facts()))
        .contains("memory0 port 1: active", "MTU 4096", "atomics", "ulimit -l", "would use");
    fabric.isCut = true;
    assertThat(survey().obstacle()).contains("cannot reach itself", "--gid-index");
    fabric.lockLimit = 64 << 10;
    assertThat(survey().obstacle()).contains("ulimit -l", "raise it");
    assertThat(fabric.devices).hasSize(3).allMatch(device -> device.isClosed);
  }

  private Transport.Survey survey() {
    return new VerbsProvider(() -> fabric).survey(Settings.defaults());
  }

  @Test
  void aForcedJobFailsAtItsStart() {
    fabric.lockLimit = 64 << 10;
    assertThatThrownBy(() -> FabricProvider.run(fabric, 2, _ -> {}))
        .isInstanceOf(MpiException.class)
        .hasMessageContaining("ulimit -l");
  }

  @Test
  void aRankOpensAndClosesFurtherTransportsAndGoesOn() {
    FabricProvider.run(
        fabric,
        2,
        world -> {
          String port = world.objects(String.class).broadcast(world.job().openPort(), 0);
          try (Communicator alone = world.split(world.rank(), 0);
              Arena arena = world.openArena()) {
            MemorySegment memory = arena.allocate(1 << 20);
            for (byte round = 1; round <= 2; round++) {
              Communicator joined =
                  world.rank() == 0 ? alone.accept(port, 0) : alone.connect(port, 0);
              if (world.rank() == 0) {
                joined.send(Span.of(memory.fill(round)), 0, 0);
              } else {
                joined.receive(Span.of(memory), 0, 0);
              }
              joined.disconnect();
              world.broadcast(Span.of(memory), 1);
              assertThat(memory.toArray(ValueLayout.JAVA_BYTE)).containsOnly(round);
            }
          }
        });
    assertThat(fabric.devices).hasSize(6).allMatch(device -> device.isClosed);
  }

  @Test
  void aDeviceWithoutAtomicsStillCarriesFrames() {
    fabric.hasAtomics = false;
    try (Cluster cluster = Cluster.of(fabric, 2)) {
      assertThat(cluster.rank(0).transport.hasAtomics()).isFalse();
      cluster.rank(0).send(1, 8);
      cluster.settle();
      assertThat(cluster.rank(1).received).isOne();
    }
  }
}
