package io.verbena.memreg;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Heap;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CollectedHeapTest {
  private final CollectedHeap memory = new CollectedHeap(Host.openHeap());

  @Test
  void segmentsAreZeroedAndApartWhileOthersComeAndGo() {
    Random random = new Random(8);
    List<MemorySegment> kept = new ArrayList<>();
    for (int turn = 0; turn < 3000; turn++) {
      MemorySegment segment = memory.allocate(random.nextInt(1 << random.nextInt(18)));
      assertThat(segment.address() % 64).isZero();
      assertThat(segment.mismatch(filled(segment, 0))).isNegative();
      segment.fill((byte) (kept.size() | 1));
      if (turn % 10 == 0) {
        kept.add(segment);
      }
      if (turn % 1000 == 999) {
        memory.collect();
      }
    }
    for (int index = 0; index < kept.size(); index++) {
      assertThat(kept.get(index).mismatch(filled(kept.get(index), index | 1))).isNegative();
    }
    memory.retire();
  }

  private static MemorySegment filled(MemorySegment like, int value) {
    return MemorySegment.ofArray(new byte[(int) like.byteSize()]).fill((byte) value);
  }

  @Test
  void allocatingAloneGetsUnreachableMemoryFreed() {
    long bytes = CollectedHeap.FIRST_LIMIT / 4;
    long mostHeld = 0;
    for (int turn = 0; turn < 24; turn++) {
      memory.prepareFor(bytes);
      memory.allocate(bytes);
      mostHeld = Math.max(mostHeld, memory.heldBytes());
    }
    assertThat(mostHeld).isLessThan(24 * bytes);
    memory.retire();
  }

  @Test
  void aSliceOfABufferKeepsItsMemoryAndTheHeap() {
    MemorySegment segment = memory.allocate(100).fill((byte) 7);
    long address = segment.address();
    ByteBuffer slice = segment.asByteBuffer().slice(50, 50);
    segment = null;
    memory.retire();
    memory.collect();
    assertThat(memory.heap.blockOf(address, 100)).isNotNull();
    assertThat(slice.get(49)).isEqualTo((byte) 7);
    slice = null;
    while (memory.heldBytes() > 0) {
      memory.collect();
    }
    assertThat(memory.heap.blockOf(address, 100)).isNull();
  }

  @Test
  void theFirstRankTakesOverWhatWasAllocatedBeforeIt() {
    MemorySegment early = ProcessHeap.allocate(8).fill((byte) 3);
    Heap first = ProcessHeap.claim();
    Heap second = ProcessHeap.claim();
    assertThat(first.blockOf(early.address(), 8)).isNotNull();
    assertThat(second.blockOf(early.address(), 8)).isNull();
    ProcessHeap.release(second);
    ProcessHeap.release(first);
    assertThat(early.get(JAVA_BYTE, 7)).isEqualTo((byte) 3);
    assertThat(ProcessHeap.allocate(8).get(JAVA_BYTE, 7)).isZero();
  }
}
