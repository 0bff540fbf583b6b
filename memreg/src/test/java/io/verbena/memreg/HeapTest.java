package io.verbena.memreg;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.linux.MemoryFile;
import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HeapTest {
  private static final long MIB = 1 << 20;

  static Stream<Heap> heaps() {
    return Stream.of(new SharedHeap(), new PrivateHeap());
  }

  /** The memory that the kernel really holds for the heap's file. */
  private static long resident(SharedHeap heap) throws IOException, InterruptedException {
    String file = "/proc/" + ProcessHandle.current().pid() + "/fd/" + heap.descriptor();
    Process stat = new ProcessBuilder("stat", "-L", "-c", "%b", file).start();
    long blocks = Long.parseLong(stat.inputReader().readLine());
    assertThat(stat.waitFor()).isZero();
    return 512 * blocks;
  }

  @ParameterizedTest
  @MethodSource("heaps")
  void randomArenasGiveZeroedAlignedMemoryThatNeverOverlaps(Heap heap) {
    record Live(Arena arena, List<MemorySegment> segments, byte mark) {}
    Random random = new Random(1);
    List<Live> live = new ArrayList<>();
    for (int round = 0; round < 300; round++) {
      Live fresh = new Live(new HeapArena(heap), new ArrayList<>(), (byte) (1 + round % 255));
      for (int left = random.nextInt(6); left > 0; left--) {
        long alignment = 1L << random.nextInt(18);
        MemorySegment segment =
            fresh.arena.allocate(random.nextInt(1 << random.nextInt(21)), alignment);
        assertThat(segment.address() % alignment).isZero();
        assertFilled(segment, (byte) 0);
        fresh.segments.add(segment.fill(fresh.mark));
      }
      live.add(fresh);
      if (live.size() > 20) {
        Live old = live.remove(random.nextInt(live.size()));
        old.segments.forEach(segment -> assertFilled(segment, old.mark));
        old.arena.close();
      }
    }
    live.forEach(each -> each.arena.close());
  }

  private static void assertFilled(MemorySegment segment, byte value) {
    MemorySegment expected = MemorySegment.ofArray(new byte[(int) segment.byteSize()]).fill(value);
    assertThat(segment.mismatch(expected)).isEqualTo(-1);
  }

  @ParameterizedTest
  @MethodSource("heaps")
  void aClosedArenaRefusesUse(Heap heap) {
    Arena arena = new HeapArena(heap);
    MemorySegment segment = arena.allocate(8);
    arena.close();
    assertThatThrownBy(() -> segment.get(JAVA_BYTE, 0)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> arena.allocate(8)).isInstanceOf(IllegalStateException.class);
  }

  @ParameterizedTest
  @MethodSource("heaps")
  void moreThanTheHostHasIsAnErrorAndTheHeapGoesOn(Heap heap) {
    try (Arena arena = new HeapArena(heap)) {
      assertThatThrownBy(() -> arena.allocate(1L << 50)).isInstanceOf(OutOfMemoryError.class);
      assertThat(arena.allocate(JAVA_LONG).get(JAVA_LONG, 0)).isZero();
    }
  }

  @Test
  void aFreedBlockIsReused() {
    try (SharedHeap heap = new SharedHeap()) {
      Heap.Block first = heap.allocate(MIB);
      heap.free(first);
      assertThat(heap.allocate(MIB).address()).isEqualTo(first.address());
    }
  }

  @Test
  void freedMemoryGoesBackAndItsRangesMerge() throws Exception {
    try (SharedHeap heap = new SharedHeap()) {
      List<Heap.Block> blocks = Stream.generate(() -> heap.allocate(MIB)).limit(190).toList();
      assertThat(resident(heap)).isEqualTo(190 * MIB);
      blocks.forEach(heap::free);
      assertThat(resident(heap)).isEqualTo(SharedHeap.WARM_BYTES);
      Path file = Path.of("/proc/self/fd/" + heap.descriptor());
      long length = Files.size(file);
      heap.free(heap.allocate(90 * MIB));
      assertThat(Files.size(file)).isEqualTo(length);
    }
  }

  @Test
  void aSecondMappingSeesTheSameMemoryByOffset() {
    try (SharedHeap heap = new SharedHeap();
        Extents peer =
            new Extents(MemoryFile.open(ProcessHandle.current().pid(), heap.descriptor()))) {
      for (long bytes : new long[] {8, 70 * MIB}) {
        long last = heap.allocate(bytes).address() + bytes - 8;
        Memory.putLong(last, bytes);
        assertThat(Memory.getLong(peer.addressOf(heap.offsetOf(last, 8)))).isEqualTo(bytes);
      }
      assertThat(heap.offsetOf(Arena.ofAuto().allocate(8).address(), 8)).isZero();
    }
  }

  @Test
  void aPoolHoldsLittleMoreThanItsPayloadAndThenReleasesIt() throws Exception {
    try (SharedHeap heap = new SharedHeap()) {
      BufferPool pool = new BufferPool(heap);
      List<BufferPool.Buffer> buffers =
          Stream.generate(() -> pool.take(1025)).limit(200_000).toList();
      assertThat(resident(heap)).isBetween(200_000 * 1025L, 200_000 * 1200L);
      buffers.forEach(pool::release);
      assertThat(resident(heap)).isLessThanOrEqualTo(SharedHeap.WARM_BYTES + BufferPool.IDLE_LIMIT);
    }
  }

  @ParameterizedTest
  @MethodSource("heaps")
  void pooledBuffersNeverOverlap(Heap heap) {
    record Taken(BufferPool.Buffer buffer, MemorySegment memory, byte mark) {}
    BufferPool pool = new BufferPool(heap);
    Random random = new Random(2);
    List<Taken> taken = new ArrayList<>();
    for (int round = 0; round < 5000; round++) {
      int bytes = random.nextInt(1 << random.nextInt(20));
      BufferPool.Buffer buffer = pool.take(bytes);
      assertThat(buffer.address() % 8).isZero();
      byte mark = (byte) round;
      taken.add(new Taken(buffer, Memory.ALL.asSlice(buffer.address(), bytes).fill(mark), mark));
      if (taken.size() > 200) {
        Taken old = taken.remove(random.nextInt(taken.size()));
        assertFilled(old.memory, old.mark);
        pool.release(old.buffer);
      }
    }
  }
}
