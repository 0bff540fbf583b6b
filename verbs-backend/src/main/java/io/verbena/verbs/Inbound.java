package io.verbena.verbs;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a link receives, merged by sequence number from the shared receive queue and
 * from the ring, and the lending of that ring.
 *
 * <p>A write to a ring makes no completion, so it cannot end a sleep. A rank therefore recalls its
 * rings before it sleeps, and only naps until they are back.
 */
final class Inbound {
  /** So many small frames within a period of the {@link Rings} earn a peer a ring. */
  static final int BUSY_FRAMES = 16;

  private static final int SLOTS_PER_CREDIT = Ring.SLOTS / 4;

  private final Outbound outbound;
  private final Receives receives;
  private final Rings rings;
  private char expected;
  private @Nullable Buffer firstArrived;
  private @Nullable Buffer lastArrived;
  private @Nullable Ring ring;
  private long ringAddress;
  private boolean isRecalled;
  private boolean owesReturn;

  // Positions in the ring.
  private char read;
  private char reported;

  private int busyPeriod;
  private int busyFrames;

  /** Of the message that was found last. */
  private long header;

  private boolean lastWasInRing;

  Inbound(Outbound outbound, Receives receives, Rings rings) {
    this.outbound = outbound;
    this.receives = receives;
    this.rings = rings;
  }

  void onArrived(Buffer buffer) {
    buffer.next = null;
    if (lastArrived == null) {
      firstArrived = buffer;
    } else {
      lastArrived.next = buffer;
    }
    lastArrived = buffer;
  }

  /** The credit for a message that is about to leave. */
  char report() {
    reported = read;
    return read;
  }

  /** The next frame, if it is in the ring and whole; otherwise zero. */
  long nextInRing() {
    if (ringAddress == 0) {
      return 0;
    }
    long message = Ring.at(ringAddress, read);
    long found = Memory.getLongAcquire(message);
    if (found == 0 || Header.sequence(found) != expected || !Ring.isWhole(message, found)) {
      return 0;
    }
    header = found;
    return message + Header.BYTES;
  }

  void consumeFromRing() {
    Ring.erase(Ring.at(ringAddress, read), header);
    read = (char) (read + Ring.slotsFor(frameBytes()));
    advance();
    lastWasInRing = true;
    if ((char) (read - reported) >= SLOTS_PER_CREDIT) {
      note(Outbound.CREDIT, 0, 0);
    }
  }

  /** The next message, if it is in the shared receive queue; otherwise zero. */
  long nextArrived() {
    Buffer first = firstArrived;
    if (first == null) {
      return 0;
    }
    header = Memory.getLong(first.address);
    return Header.sequence(header) == expected ? first.address + Header.BYTES : 0;
  }

  void consumeArrived() {
    Buffer first = requireNonNull(firstArrived);
    advance();
    if (isNote()) {
      onNote(first.address + Header.BYTES);
    } else {
      lastWasInRing = false;
      if (ring == null && frameBytes() <= Ring.MOST_FRAME_BYTES) {
        countTowardsRing();
      }
    }
    dropArrived(first);
  }

  private void dropArrived(Buffer first) {
    firstArrived = first.next;
    if (firstArrived == null) {
      lastArrived = null;
    }
    receives.giveBack(first);
  }

  private void advance() {
    expected++;
    outbound.onCredit(Header.credit(header));
  }

  int frameBytes() {
    return Header.length(header);
  }

  boolean isNote() {
    return Header.isNote(header);
  }

  private void onNote(long words) {
    long first = Memory.getLong(words);
    switch ((int) first) {
      case Outbound.LEND ->
          outbound.useRing(Memory.getLong(words + Long.BYTES), (int) (first >>> 32));
      case Outbound.RECALL -> {
        outbound.useRing(0, 0);
        owesReturn = true;
      }
      case Outbound.RETURN -> rings.takeBack(releaseRing());
      default -> {}
    }
  }

  private Ring releaseRing() {
    Ring released = requireNonNull(ring);
    ring = null;
    ringAddress = 0;
    isRecalled = false;
    lastWasInRing = false;
    return released;
  }

  private void countTowardsRing() {
    if (busyPeriod != rings.period()) {
      busyPeriod = rings.period();
      busyFrames = 0;
    }
    if (++busyFrames < BUSY_FRAMES) {
      return;
    }
    busyFrames = 0;
    Ring lent = rings.lend();
    if (lent != null && note(Outbound.LEND, lent.remoteKey(), lent.address())) {
      ring = lent;
      ringAddress = lent.address();
    } else if (lent != null) {
      rings.takeBack(lent);
    }
  }

  /** If the link is full it does nothing, and must be called again. */
  void recallRing() {
    if (ring != null && !isRecalled) {
      isRecalled = note(Outbound.RECALL, 0, 0);
    }
  }

  void payDebts() {
    if (owesReturn) {
      owesReturn = !note(Outbound.RETURN, 0, 0);
    }
  }

  private boolean note(int kind, int key, long address) {
    boolean sent = outbound.note(kind, key, address, read);
    if (sent) {
      reported = read;
    }
    return sent;
  }

  /** Whether spinning on the ring is likely to find the next frame. */
  boolean isWorthWatching() {
    return lastWasInRing && firstArrived == null;
  }

  boolean hasArrived() {
    return firstArrived != null;
  }

  /** Whether a poll may find something to do without a new completion. */
  boolean isActive() {
    return ring != null || firstArrived != null || owesReturn;
  }

  /** Changes with every message. */
  char progress() {
    return expected;
  }

  /** Drops everything, once the queue pair is destroyed. */
  void abandon() {
    for (Buffer first; (first = firstArrived) != null; ) {
      dropArrived(first);
    }
    if (ring != null) {
      rings.salvage(releaseRing());
    }
    owesReturn = false;
  }
}
