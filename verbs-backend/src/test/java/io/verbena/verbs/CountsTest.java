package io.verbena.verbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.verbs.MemoryDevice.Counts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the real engine asks of a device. Counts stand in for times that need an adapter. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CountsTest {
  private static final int MESSAGES = 200;

  /** Far less than any of the payloads. */
  private static final int CONTROL_BYTES = 8 << 10;

  private final Fabric fabric = new Fabric();

  /**
   * Whenever this thread loses its core for a millisecond, the ranks go to sleep, which has its own
   * costs. A cost of messages would show in every run, so it is enough that one run has none.
   */
  private static void assertSomeRunGivesZero(LongSupplier excess) {
    assertThat(LongStream.generate(excess).limit(2000).anyMatch(found -> found == 0)).isTrue();
  }

  private static void pingPong(Pair pair, Span data) {
    for (int i = 0; i < MESSAGES; i++) {
      pair.first.send(data, 1, 0);
      pair.second.receive(data, 0, 0);
      pair.second.send(data, 0, 0);
      pair.first.receive(data, Communicator.ANY_SOURCE, 0);
    }
  }

  @Test
  void aSmallMessageIsOneInlineWriteInOnePostAndNoSystemCall() {
    Span data = Span.of(new long[1]);
    try (Pair pair = new Pair()) {
      assertSomeRunGivesZero(
          () -> {
            Counts[] both = {
              pair.fabric.devices.get(0).restartCounts(), pair.fabric.devices.get(1).restartCounts()
            };
            pingPong(pair, data);
            long excess = 0;
            for (Counts counts : both) {
              excess += Math.abs(counts.posts - MESSAGES) + Math.abs(counts.inline - MESSAGES);
              excess += Math.abs(counts.requests[Abi.WRITE] - MESSAGES) + counts.systemCalls;
              excess += counts.signalled / (MESSAGES / 16);
            }
            return excess;
          });
    }
  }

  @ParameterizedTest
  @CsvSource({"1", "512"})
  void aMessageAllocatesNothing(int longs) {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    Span data = Span.of(new long[longs]);
    try (Pair pair = new Pair()) {
      assertSomeRunGivesZero(
          () -> {
            long before = threads.getCurrentThreadAllocatedBytes();
            pingPong(pair, data);
            return threads.getCurrentThreadAllocatedBytes() - before;
          });
    }
  }

  @ParameterizedTest
  @CsvSource({"true,1048576,0", "false,1048576,0", "true,16777216,8388608"})
  void aLargeBufferIsRegisteredOnceAndOnlyTheDeviceCopiesIt(
      boolean ofLibrary, long bytes, long written) {
    Counts[] counts = new Counts[2];
    FabricProvider.run(
        fabric,
        2,
        world -> {
          try (Arena arena = ofLibrary ? world.openArena() : Arena.ofShared()) {
            MemorySegment memory = arena.allocate(JAVA_LONG, bytes / Long.BYTES);
            world.barrier();
            counts[world.rank()] = fabric.devices.get(world.rank()).restartCounts();
            // Too few for a ring, which would be a registration too.
            for (long round = 1; round <= 4; round++) {
              if (world.rank() == 0) {
                memory.fill((byte) round);
                world.send(Span.of(memory, Datatype.LONG), 1, 0);
              } else {
                world.receive(Span.of(memory, Datatype.LONG), 0, 0);
                assertThat(memory.get(JAVA_LONG, 0))
                    .isEqualTo(memory.get(JAVA_LONG, bytes - Long.BYTES))
                    .isEqualTo(round * 0x0101010101010101L);
              }
            }
          }
        });
    assertThat(counts).allMatch(each -> each.registrations == 1);
    assertThat(counts).allMatch(each -> each.bytes[Abi.SEND_WITH_IMMEDIATE] < CONTROL_BYTES);
    assertThat(counts[0].bytes[Abi.WRITE]).isEqualTo(4 * written);
    assertThat(counts[1].bytes[Abi.READ] / CONTROL_BYTES * CONTROL_BYTES)
        .isEqualTo(4 * (bytes - written));
  }

  @Test
  void aWindowOfArenaMemoryUsesTheDevicesPutsGetsAndAtomics() {
    int longs = 1 << 17;
    FabricProvider.run(
        fabric,
        2,
        world -> {
          try (Arena arena = world.openArena();
              Window window = world.allocateWindow(Datatype.LONG, longs)) {
            if (world.rank() == 0) {
              useWindow(window, arena.allocate(JAVA_LONG, longs));
            }
            world.barrier();
          }
        });
  }

  private void useWindow(Window window, MemorySegment memory) {
    long bytes = memory.byteSize();
    Span span = Span.of(memory, Datatype.LONG);
    try (Epoch _ = window.lockShared(1)) {
      window.fetchAndAdd(1, 0, 0);
      Counts counts = fabric.devices.get(0).restartCounts();
      Counts target = fabric.devices.get(1).restartCounts();
      memory.fill((byte) 1);
      window.put(span, 1, 0);
      window.flush(1);
      for (long i = 0; i < MESSAGES; i++) {
        assertThat(window.fetchAndAdd(1, 0, 1)).isEqualTo(0x0101010101010101L + i);
      }
      window.get(span, 1, 0);
      window.flush(1);
      assertThat(memory.get(JAVA_LONG, 0)).isEqualTo(0x0101010101010101L + MESSAGES);
      assertThat(counts.requests[Abi.FETCH_AND_ADD]).isEqualTo(MESSAGES);
      assertThat(counts.bytes[Abi.WRITE]).isEqualTo(bytes);
      assertThat(counts.requests[Abi.WRITE]).isOne();
      assertThat(counts.bytes[Abi.READ]).isBetween(bytes, bytes + CONTROL_BYTES);
      assertThat(counts.registrations).isOne();
      assertThat(counts.bytes[Abi.SEND_WITH_IMMEDIATE] + target.bytes[Abi.SEND_WITH_IMMEDIATE])
          .isLessThan(MESSAGES);
    }
  }

  @Test
  void largeMessagesFlowThroughFramesIfTheirMemoryCannotBeLocked() {
    fabric.lockLimit = 1 << 20;
    FabricProvider.run(
        fabric,
        2,
        world -> {
          try (Arena arena = world.openArena()) {
            MemorySegment mine = arena.allocate(4 << 20).fill((byte) (1 + world.rank()));
            MemorySegment theirs = arena.allocate(4 << 20);
            int peer = 1 - world.rank();
            world.sendReceive(
                Span.of(mine, Datatype.BYTE), peer, 0, Span.of(theirs, Datatype.BYTE), peer, 0);
            assertThat(theirs.mismatch(mine.fill((byte) (1 + peer)))).isEqualTo(-1);
          }
        });
    assertThat(fabric.devices).allMatch(it -> it.counts.bytes[Abi.SEND_WITH_IMMEDIATE] > 4 << 20);
  }
}
