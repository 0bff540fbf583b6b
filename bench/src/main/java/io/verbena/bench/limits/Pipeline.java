package io.verbena.bench.limits;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Two copies through shared memory, which overlap: the sender fills slots as the receiver empties
 * them. The two ends take turns to send, and share the slots. For one thread.
 *
 * <pre>
 * | slots filled (8) | padding | slots emptied (8) | padding | slot | slot | ...
 * </pre>
 */
public final class Pipeline implements Wire {
  private static final int SLOT = 16 << 10;
  private static final int SLOTS = 16;
  private static final int LINE = 64;
  private static final long FILLED = 0;
  private static final long EMPTIED = 128;
  private static final long FIRST_SLOT = 256;
  private static final VarHandle WORD = JAVA_LONG.varHandle();

  public static final long SHARED_BYTES = FIRST_SLOT + SLOTS * SLOT;

  private final MemorySegment shared;
  private long passed;

  /** The memory starts as zeros. */
  public Pipeline(MemorySegment shared) {
    this.shared = shared;
  }

  @Override
  public void send(MemorySegment data) {
    // All slots are free at first, since this end has emptied the last one.
    long firstReused = passed + SLOTS;
    for (long at = 0; at < data.byteSize(); at += SLOT) {
      if (passed >= firstReused) {
        await(EMPTIED, passed - SLOTS + 1);
      }
      MemorySegment.copy(data, at, shared, slot(), Math.min(SLOT, data.byteSize() - at));
      WORD.setRelease(shared, FILLED, ++passed);
    }
  }

  @Override
  public void receive(MemorySegment buffer) {
    boolean isReused = buffer.byteSize() > SLOTS * SLOT;
    for (long at = 0; at < buffer.byteSize(); at += SLOT) {
      await(FILLED, passed + 1);
      MemorySegment.copy(shared, slot(), buffer, at, Math.min(SLOT, buffer.byteSize() - at));
      // The sender takes back a line that was written sooner than one that was only read.
      for (int line = 0; isReused && line < SLOT; line += LINE) {
        WORD.set(shared, slot() + line, 0L);
      }
      WORD.setRelease(shared, EMPTIED, ++passed);
    }
  }

  private long slot() {
    return FIRST_SLOT + passed % SLOTS * SLOT;
  }

  private void await(long counter, long least) {
    while ((long) WORD.getAcquire(shared, counter) < least) {
      Thread.onSpinWait();
    }
  }
}
