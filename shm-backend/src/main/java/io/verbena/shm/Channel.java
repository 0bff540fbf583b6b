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
 * slot:    | word (8) | frame ... | padding |
 * mailbox: | word (8) | frame (24) | word (8) | frame (24) |
 * word:    | stamp (32) | length (30) | mail seen (1) | mail sent (1) |
 * </pre>
 *
 * The writer stores the word last, with release order. Its stamp names the ring position, so the
 * reader need not clear it. A slot near the ring's end runs on into the overhang. After a long
 * frame from a distant core the reader {@linkplain Memory#takeLines takes the lines} that it has
 * read, so that the writer gets them back sooner.
 *
 * <p>Old payload could pass for a word, so the writer clears the place of the next word before it
 * publishes a slot. It clears further ahead where it can, because that takes the cache lines from
 * the reader many at a time, or while it has nothing else to do.
 *
 * <p>The mailbox is one cache line for both directions, which shortens a ping-pong: the reply
 * writes the line just read. Each mail flips the writer's "sent" bit, and the mailbox is free again
 * once a word from the peer shows the same value as "seen". Order holds across both paths, because
 * mail is stamped with the ring position that it precedes.
 */
final class Channel {
  private static final int WORD = Long.BYTES;

  /** Slots start at multiples of this. */
  private static final int GRAIN = CACHE_LINE / 2;

  /** After a frame no longer than this, a whole batch of lines is cleared. */
  private static final int SMALL_FRAME = 2 * CACHE_LINE - WORD;

  private static final int CLEAR_BATCH = 16 * CACHE_LINE;

  /**
   * While it waits for a distant peer's reply, the writer clears the lines of up to so many bytes.
   */
  private static final int MOST_EXPECTED = 72 << 10;

  /** Between near cores a copy takes the lines of a longer frame faster than stores to them do. */
  private static final int LONG_FRAME = 4 << 10;

  private static final int MAIL_SLOT = CACHE_LINE / 2;
  private static final int MAIL_BYTES = MAIL_SLOT - WORD;

  // Two lines apart, since processors fetch lines in pairs.
  private static final int CONSUMED = 2 * CACHE_LINE;
  private static final int RING = 4 * CACHE_LINE;

  private static final int SENT = 1;
  private static final int SEEN = 2;
  private static final int LENGTH_SHIFT = 2;

  private final int peer;
  private final Distance distance;
  private final Runnable onRoomMade;
  private final long mask;
  private final long outLane;
  private final long inLane;
  private final long outMail;
  private final long inMail;
  private final Restraint restraint = new Restraint();

  /** The SENT and SEEN bits of the next word written. */
  private int flags;

  /** SENT, as the peer was last known to have seen it. */
  private int acknowledged;

  private long written;
  private long writeLimit;

  /** From {@link #written} up to here, every place of a word holds zero. */
  private long cleared;

  private long writtenAtLastWait;
  private long expectedEnd;
  private int claimedBytes;
  private boolean claimedMail;
  private boolean hasJustMailed;

  private long read;
  private long reported;

  private int peekedWord;
  private boolean peekedMail;

  /**
   * Both lanes start zeroed and line-aligned. The mailbox is in the lane that the lower rank reads.
   *
   * @param onRoomMade runs after the peer has been told of free space
   */
  Channel(
      int rank,
      int peer,
      long inLane,
      long outLane,
      int capacity,
      Distance distance,
      Runnable onRoomMade) {
    this.peer = peer;
    this.distance = distance;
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
    return RING + capacity + slotEnd(0, maxFrame(capacity));
  }

  static int maxFrame(int capacity) {
    return capacity / 4 + Link.HEADER_ROOM;
  }

  /** Two of the smallest slots share a line. Any other ends at the end of one. */
  private static long slotEnd(long position, int frameBytes) {
    return Memory.alignUp(
        position + WORD + frameBytes, frameBytes <= MAIL_BYTES ? GRAIN : CACHE_LINE);
  }

  /** Never zero, so that untouched memory holds no slot. */
  private static int stamp(long position) {
    return (int) position | 1;
  }

  private static int stampOf(long word) {
    return (int) (word >>> Integer.SIZE);
  }

  long claim(int bytes) {
    claimedBytes = bytes;
    claimedMail = bytes <= MAIL_BYTES && (flags & SENT) == acknowledged;
    if (claimedMail) {
      return outMail + WORD;
    }
    long end = slotEnd(written, bytes);
    if (end > writeLimit) {
      refreshLimit();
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
      hasJustMailed = true;
      Memory.putLongRelease(outMail, word | flags);
      return;
    }
    long slot = outLane + RING + (written & mask);
    written = slotEnd(written, claimedBytes);
    if (cleared <= written) {
      cleared = written;
      clearUpTo(written + GRAIN);
    }
    Memory.putLongRelease(slot, word | flags);
    if (claimedBytes <= SMALL_FRAME && cleared - written <= SMALL_FRAME + CACHE_LINE) {
      clearUpTo(written + CLEAR_BATCH);
    }
  }

  /** Lets the looks that follow take the lines of a next message as long as the last. */
  private void expectLikeLast() {
    long recent = written - writtenAtLastWait;
    writtenAtLastWait = written;
    if (recent > (distance.isNear() ? LONG_FRAME + CACHE_LINE : MOST_EXPECTED)) {
      expectedEnd = written;
    } else if (recent > 0) {
      expectedEnd = written + recent + GRAIN;
      if (expectedEnd > writeLimit) {
        refreshLimit();
      }
    }
  }

  private void refreshLimit() {
    writeLimit = Memory.getLongAcquire(outLane + CONSUMED) + mask + 1;
  }

  private void clearUpTo(long position) {
    long end = Math.min(position, writeLimit);
    long at = cleared;
    for (; at < end; at += GRAIN) {
      Memory.putLong(outLane + RING + (at & mask), 0);
    }
    cleared = at;
  }

  /** As {@link #peek}, for a rank that has nothing else to do. */
  long await(int looks) {
    expectLikeLast();
    if (!hasJustMailed) {
      return peek(looks);
    }
    hasJustMailed = false;
    restraint.hold();
    long frame = peek(1);
    if (frame != 0) {
      restraint.onAnswerWaiting();
      return frame;
    }
    frame = peek(looks);
    restraint.onTooSoon(frame != 0 && peekedMail);
    return frame;
  }

  /** The address of the next frame, or zero if none has come after so many looks. */
  long peek(int looks) {
    long slot = inLane + RING + (read & mask);
    long mailbox = inMail;
    int stamp = stamp(read);
    int seen = (flags & SEEN) >>> 1;
    for (int left = looks; left > 0; left--) {
      // The slot is read first: if it is there, so is any mail that was sent before it.
      long word = Memory.getLongAcquire(slot);
      long mail = Memory.getLongAcquire(mailbox);
      if ((mail & SENT) != seen && stampOf(mail) == stamp) {
        if (((mail & SEEN) >>> 1) == (flags & SENT)) {
          // A reply is likely. This store starts taking the line over while the mail is handled.
          Memory.putLong(outMail + WORD, 0);
        }
        peekedMail = true;
        peekedWord = (int) mail;
        return mailbox + WORD;
      }
      if (stampOf(word) == stamp) {
        peekedMail = false;
        peekedWord = (int) word;
        if (peekedBytes() > LONG_FRAME) {
          distance.onFreshLine(slot + (peekedBytes() & -WORD));
        }
        return slot + WORD;
      }
      if (left > 1) {
        pause();
      }
    }
    return 0;
  }

  private void pause() {
    if (cleared < Math.min(expectedEnd, writeLimit)) {
      clearUpTo(Math.min(expectedEnd, cleared + CLEAR_BATCH));
    } else {
      // Reading without a break would pull the line away from the peer as it writes.
      Thread.onSpinWait();
    }
  }

  int peekedBytes() {
    return peekedWord >>> LENGTH_SHIFT;
  }

  /** From now on the peer may learn that the peeked frame's memory is free. */
  void consume() {
    acknowledged = (peekedWord & SEEN) >>> 1;
    if (peekedMail) {
      flags ^= SEEN;
    } else {
      if (peekedBytes() > LONG_FRAME && !distance.isNear()) {
        Memory.takeLines(inLane + RING + (read & mask), peekedBytes());
      }
      read = slotEnd(read, peekedBytes());
      if (read - reported > mask >>> 2) {
        reportRoom();
      }
    }
  }

  /** Delivers up to so many frames, and gives their number. */
  int receive(Inbox inbox, int budget) {
    int frames = 0;
    for (long frame; frames < budget && (frame = peek(1)) != 0; frames++) {
      inbox.onFrame(peer, frame, peekedBytes());
      consume();
    }
    return frames;
  }

  private void reportRoom() {
    reported = read;
    Memory.putLongRelease(inLane + CONSUMED, read);
    onRoomMade.run();
  }
}
