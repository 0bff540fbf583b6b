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
 * head: | doorbell, callers | probe word | caller 0 | caller 1 | ...
 * </pre>
 *
 * A peer that opens a link takes the next caller's place and writes its rank there, plus one.
 */
final class Porch implements AutoCloseable {
  private static final int DOORBELL = 0;
  private static final int CALLER_COUNT = 8;
  private static final int PROBE = 2 * CACHE_LINE;
  private static final int CALLERS = 4 * CACHE_LINE;

  /** Mappings start at multiples of the largest page of any supported system. */
  private static final int GRAIN = 64 << 10;

  private final long head;
  private final long headBytes;
  private final long laneBytes;
  private final Doorbell doorbell;
  private int callersSeen;

  Porch(MemoryFile file, int ranks, int ringCapacity) {
    headBytes = Memory.alignUp(CALLERS + (long) ranks * Long.BYTES, GRAIN);
    laneBytes = Memory.alignUp(Channel.laneBytes(ringCapacity), GRAIN);
    head = file.map(0, headBytes);
    doorbell = new Doorbell(head + DOORBELL);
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

  /** Asks the owner to poll its lane from this caller. Each rank calls at most once. */
  void knock(int caller) {
    long place = Memory.getAndAddLong(head + CALLER_COUNT, 1);
    Memory.putLongRelease(head + CALLERS + place * Long.BYTES, caller + 1);
  }

  boolean hasNewCallers() {
    return Memory.getLongAcquire(head + CALLER_COUNT) != callersSeen;
  }

  void admitCallers(IntConsumer admit) {
    long caller;
    while ((caller = Memory.getLongAcquire(head + CALLERS + (long) callersSeen * Long.BYTES)) > 0) {
      callersSeen++;
      admit.accept((int) caller - 1);
    }
  }

  @Override
  public void close() {
    MemoryFile.unmap(head, headBytes);
  }
}
