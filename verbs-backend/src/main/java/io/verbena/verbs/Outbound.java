package io.verbena.verbs;

import io.verbena.spi.Memory;

/**
 * The messages that a link sends. A small frame is written to the peer's ring, if the peer has lent
 * one and it has room. All else is sent to the peer's shared receive queue, so nothing ever waits
 * for credits.
 */
final class Outbound {
  /** Notes: the low half of the first word says which. */
  static final int CREDIT = 0;

  /** Write to this ring. Its key is the first word's high half, and its address the second word. */
  static final int LEND = 1;

  /** Stop writing to the ring. */
  static final int RECALL = 2;

  /** The answer to that, which follows the last write. */
  static final int RETURN = 3;

  private static final int NOTE_BYTES = 2 * Long.BYTES;

  private final SendQueue queue;
  private char sequence;
  private long ring;
  private int ringKey;

  // Positions in the peer's ring.
  private char written;
  private char credited;

  private long claimed;
  private int claimedBytes;

  Outbound(SendQueue queue) {
    this.queue = queue;
  }

  /** Room for a frame, or zero. */
  long claim(int bytes) {
    long message = queue.reserve(Header.messageBytes(bytes));
    claimed = message;
    claimedBytes = bytes;
    return message == 0 ? 0 : message + Header.BYTES;
  }

  void commit(char credit) {
    int bytes = claimedBytes;
    long header = Header.of(bytes, sequence++, credit);
    int slots = Ring.slotsFor(bytes);
    int opcode = Abi.SEND_WITH_IMMEDIATE;
    if (ring != 0
        && bytes <= Ring.MOST_FRAME_BYTES
        && (char) (written - credited) + slots <= Ring.SLOTS) {
      opcode = Abi.WRITE;
      header |= Ring.checkOf(claimed, header);
      queue.aim(Ring.at(ring, written), ringKey);
      written = (char) (written + slots);
    }
    Memory.putLong(claimed, header);
    queue.appendMessage(opcode, claimed, Header.messageBytes(bytes));
  }

  /** Gives false if the link is full. A note always wakes the peer. */
  boolean note(int kind, int key, long address, char credit) {
    long message = queue.reserve(Header.BYTES + NOTE_BYTES);
    if (message == 0) {
      return false;
    }
    Memory.putLong(message, Header.of(NOTE_BYTES, sequence++, credit) | Header.NOTE);
    Memory.putLong(message + Header.BYTES, (long) key << 32 | kind);
    Memory.putLong(message + Header.BYTES + Long.BYTES, address);
    queue.appendMessage(Abi.SEND_WITH_IMMEDIATE, message, Header.BYTES + NOTE_BYTES);
    return true;
  }

  void onCredit(char position) {
    credited = position;
  }

  /** Zero to use none. */
  void useRing(long address, int key) {
    ring = address;
    ringKey = key;
  }
}
