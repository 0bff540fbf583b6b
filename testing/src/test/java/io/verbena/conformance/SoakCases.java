package io.verbena.conformance;

import static io.verbena.Datatype.LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.file.FileMode;
import io.verbena.file.ParallelFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Makes, uses and frees everything that can be freed, over and over. */
final class SoakCases {
  /** Enough for the ids of communicators to come round, and for pools to fill. */
  private static final int WARM_UP = Sample.IS_THOROUGH ? 500 : 35;

  private static final int CYCLES = Sample.IS_THOROUGH ? 2500 : 40;
  private static final int LONGS = 20_000;

  /** Memory that is in use, in KiB. */
  private record Footprint(long heap, long shared, long anonymous, Resources resources) {
    static Footprint of(Communicator world) throws IOException {
      world.barrier();
      System.gc();
      List<String> status = Files.readAllLines(Path.of("/proc/self/status"));
      Footprint now =
          new Footprint(
              ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 10,
              field(status, "RssShmem"),
              field(status, "RssAnon"),
              Resources.now());
      world.barrier();
      return now;
    }

    private static long field(List<String> status, String name) {
      String line = status.stream().filter(each -> each.startsWith(name)).findFirst().orElseThrow();
      return Long.parseLong(line.replaceAll("\\D", ""));
    }
  }

  private SoakCases() {}

  /** {@code -DshowsSoak=true} prints the figures. */
  @Case(needs = Case.Needs.OWN_JVM)
  static void nothingPilesUp(Communicator world) throws IOException {
    String name = world.objects(String.class).broadcast("verbena-soak-" + UUID.randomUUID(), 0);
    Path file = Path.of(System.getProperty("java.io.tmpdir"), name);
    cycle(world, file, WARM_UP);
    Footprint before = Footprint.of(world);
    cycle(world, file, CYCLES);
    Footprint after = Footprint.of(world);
    String figures = "rank %d, from %s to %s".formatted(world.rank(), before, after);
    if (Boolean.getBoolean("showsSoak")) {
      System.out.println(figures);
    }
    // One forgotten buffer in each cycle would be 156 KiB. The JVM's own use wavers a little.
    assertThat(after.heap - before.heap).as(figures).isLessThan(2048);
    assertThat(after.shared - before.shared).as(figures).isLessThan(4096);
    assertThat(after.resources.exceed(before.resources)).as(figures).isLessThan(8);
    assertThat(file).doesNotExist();
  }

  private static void cycle(Communicator world, Path file, int times) {
    for (int time = 1; time <= times; time++) {
      try (Communicator copy = world.duplicate();
          Communicator team = copy.split(0, time % 2 * -world.rank());
          Arena arena = team.openArena();
          Arena shared = Arena.ofShared()) {
        MemorySegment mine = arena.allocate(JAVA_LONG, LONGS);
        Span data = Span.of(mine, LONG);
        Span other = Span.of(shared.allocate(JAVA_LONG, LONGS), LONG);
        mine.fill((byte) 0).set(JAVA_LONG, 0, time);
        try (PersistentRequest sum = team.persistent().allReduce(data, other, Op.SUM)) {
          sum.start();
          sum.await();
        }
        int peer = 1 - team.rank();
        team.sendReceive(other, peer, 0, data, peer, 0);
        useWindow(team, other, data, time);
        try (ParallelFile shares =
            ParallelFile.open(
                team, file, FileMode.READ_WRITE, FileMode.CREATE, FileMode.DELETE_ON_CLOSE)) {
          shares.writeOrdered(data);
          mine.fill((byte) 0);
          shares.async().readAtAll(peer * data.bytes(), data).await();
        }
        assertThat(mine.get(JAVA_LONG, 0)).isEqualTo(2L * time);
      }
    }
  }

  /** Passes the data through the peer's part. */
  private static void useWindow(Communicator team, Span memory, Span data, int time) {
    try (Window window =
        switch (time % 3) {
          case 0 -> team.allocateWindow(LONG, LONGS);
          case 1 -> team.createWindow(memory);
          default -> team.createDynamicWindow();
        }) {
      long own = window.flavor() == Window.Flavor.DYNAMIC ? window.attach(memory) : 0;
      long theirs = team.allReduceLong(own, Op.SUM) - own;
      Synchronisation.number(time).run(team, window, peer -> window.put(data, peer, theirs));
      Synchronisation.number(time / 3).run(team, window, peer -> window.get(data, peer, theirs));
    }
  }
}
