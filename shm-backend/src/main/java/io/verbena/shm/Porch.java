package io.verbena.shm;

import static io.verbena.spi.Memory.CACHE_LINE;

import io.verbena.linux.MemoryFile;
import io.verbena.spi.Memory;
import java.util.function.IntConsumer;

/**
 * A mapping of the memory file through which one rank receives. The file is sparse, and a peer maps
 * only the head and its own lane, so memory follows the peers that a rank talks to.
 *
 * <pre>
 * file: | head | lane from rank 0 | lane from rank 1 | ...
 * head: | doorbell | probe word | caller 0 | caller 1 | ...
 * </pre>
 *
 * A peer that opens a link writes its rank, plus one, to the first free place of a caller. That is
 * one atomic step, so a peer that dies meanwhile holds up no later one.
 */
final class Porch implements AutoCloseable {
  private static final int DOORBELL = 0;

  private static final int PROBE = 2 * CACHE_LINE;
  private static final int CALLERS = 4 * CACHE_LINE;

  /** Mappings start at multiples of the largest page of any supported system. */
  private static final int GRAIN = 64 << 10;

  private final long head;
  private final long headBytes;
  private final long laneBytes;
  private final Doorbell doorbell;
  private long nextCaller;

  Porch(MemoryFile file, int ranks, int ringCapacity) {
    headBytes = Memory.alignUp(CALLERS + 2L * ranks * Integer.BYTES, GRAIN);
    laneBytes = Memory.alignUp(Channel.laneBytes(ringCapacity), GRAIN);
    head = file.map(0, headBytes);
    doorbell = new Doorbell(head + DOORBELL);
    nextCaller = head + CALLERS;
  }

  long laneOffset(int sender) {
    return headBytes + sender * laneBytes;
  }

  long laneBytes() {
    return laneBytes;
  }

  Doorbell doorbell() {
    return doorbell;
  }

  /** A word that peers may read and write, to learn whether they can copy across processes. */
  long probeAddress() {
    return head + PROBE;
  }

  /** Asks the owner to attend to this caller. Each other rank is named at most twice. */
  void knock(int caller) {
    long place = head + CALLERS;
    while (Memory.getIntAcquire(place) != 0 || !Memory.compareAndSetInt(place, 0, caller + 1)) {
      place += Integer.BYTES;
    }
  }

  boolean hasNewCallers() {
    return Memory.getIntAcquire(nextCaller) != 0;
  }

  void admitCallers(IntConsumer admit) {
    for (int caller; (caller = Memory.getIntAcquire(nextCaller)) != 0; ) {
      nextCaller += Integer.BYTES;
      admit.accept(caller - 1);
    }
  }

  @Override
  public void close() {
    MemoryFile.unmap(head, headBytes);
  }
}
