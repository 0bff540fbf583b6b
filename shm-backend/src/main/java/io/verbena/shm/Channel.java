package io.verbena.shm;

import static io.verbena.spi.Memory.CACHE_LINE;

import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;

/**
 * One rank's end of the frames between two ranks: a ring each way, and a mailbox. One thread at a
 * time uses an end.
 *
 * <pre>
 * lane:    | mailbox line | consumed position | ring ... | overhang |
 * slot:    | word (8) | frame ... | padding to a cache line |
 * mailbox: | word (8) | frame (24) | word (8) | frame (24) |
 * word:    | stamp (32) | length (30) | mail seen (1) | mail sent (1) |
 * </pre>
 *
 * The writer stores the word last, with release order. Its stamp names the ring position, so the
 * reader never has to clear a slot. A slot near the ring's end runs on into the overhang.
 *
 * <p>The mailbox is one cache line for both directions, which halves a ping-pong: the reply writes
 * the line just read. Each mail flips the writer's "sent" bit, and the mailbox is free again once a
 * word from the peer shows the same value as "seen". Order holds across both paths, because mail is
 * stamped with the ring position that it precedes.
 */
final class Channel {
  private static final int WORD = Long.BYTES;
  private static final int MAIL_SLOT = CACHE_LINE / 2;
  private static final int MAIL_BYTES = MAIL_SLOT - WORD;

  // Two lines apart, since processors fetch lines in pairs.
  private static final int CONSUMED = 2 * CACHE_LINE;
  private static final int RING = 4 * CACHE_LINE;

  private static final int SENT = 1;
  private static final int SEEN = 2;
  private static final int LENGTH_SHIFT = 2;

  private final int peer;
  private final Runnable onRoomMade;
  private final long mask;
  private final long outLane;
  private final long inLane;
  private final long outMail;
  private final long inMail;

  /** The SENT and SEEN bits of the next word written. */
  private int flags;

  /** SENT, as the peer was last known to have seen it. */
  private int acknowledged;

  private long written;
  private long writeLimit;
  private int claimedBytes;
  private boolean claimedMail;

  private long read;
  private long reported;

  /**
   * Both lanes start zeroed and line-aligned. The mailbox is in the lane that the lower rank reads.
   *
   * @param onRoomMade runs after the peer has been told of free space
   */
  Channel(int rank, int peer, long inLane, long outLane, int capacity, Runnable onRoomMade) {
    this.peer = peer;
    this.onRoomMade = onRoomMade;
    this.inLane = inLane;
    this.outLane = outLane;
    mask = capacity - 1L;
    writeLimit = capacity;
    outMail = rank < peer ? inLane : outLane + MAIL_SLOT;
    inMail = rank < peer ? inLane + MAIL_SLOT : outLane;
  }

  /** The bytes of a lane whose ring has this capacity, a power of two. */
  static long laneBytes(int capacity) {
    return RING + capacity + slotBytes(maxFrame(capacity));
  }

  static int maxFrame(int capacity) {
    return capacity / 4 + Link.HEADER_ROOM;
  }

  private static long slotBytes(int frameBytes) {
    return Memory.alignUp(WORD + frameBytes, CACHE_LINE);
  }

  /** Never zero, so that untouched memory holds no slot. */
  private static int stamp(long position) {
    return (int) position | 1;
  }

  private static int stampOf(long word) {
    return (int) (word >>> Integer.SIZE);
  }

  private static int lengthOf(long word) {
    return (int) word >>> LENGTH_SHIFT;
  }

  long claim(int bytes) {
    claimedBytes = bytes;
    claimedMail = bytes <= MAIL_BYTES && (flags & SENT) == acknowledged;
    if (claimedMail) {
      return outMail + WORD;
    }
    long end = written + slotBytes(bytes);
    if (end > writeLimit) {
      writeLimit = Memory.getLongAcquire(outLane + CONSUMED) + mask + 1;
      if (end > writeLimit) {
        return Link.FULL;
      }
    }
    return outLane + RING + (written & mask) + WORD;
  }

  void commit() {
    long word = (long) stamp(written) << Integer.SIZE | (long) claimedBytes << LENGTH_SHIFT;
    if (claimedMail) {
      flags ^= SENT;
      Memory.putLongRelease(outMail, word | flags);
      return;
    }
    long slot = outLane + RING + (written & mask);
    written += slotBytes(claimedBytes);
    // Payload from an earlier lap could pass for the next slot's word.
    long next = outLane + RING + (written & mask);
    if (stampOf(Memory.getLong(next)) == stamp(written)) {
      Memory.putLong(next, 0);
    }
    Memory.putLongRelease(slot, word | flags);
  }

  /** Delivers the next frame, if there is one. */
  boolean receive(Inbox inbox) {
    long slot = inLane + RING + (read & mask);
    // The slot is read first: if it is there, so is any mail that was sent before it.
    long word = Memory.getLongAcquire(slot);
    long mail = Memory.getLongAcquire(inMail);
    int stamp = stamp(read);
    boolean isMail = (mail & SENT) != (flags & SEEN) >>> 1 && stampOf(mail) == stamp;
    if (isMail) {
      word = mail;
      slot = inMail;
    } else if (stampOf(word) != stamp) {
      return false;
    }
    acknowledged = ((int) word & SEEN) >>> 1;
    inbox.onFrame(peer, slot + WORD, lengthOf(word));
    // Only now may the peer learn that the frame's memory is free.
    if (isMail) {
      flags ^= SEEN;
    } else if ((read += slotBytes(lengthOf(word))) - reported > mask >>> 2) {
      reportRoom();
    }
    return true;
  }

  private void reportRoom() {
    reported = read;
    Memory.putLongRelease(inLane + CONSUMED, read);
    onRoomMade.run();
  }
}
