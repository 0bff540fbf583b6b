package io.verbena.core;

import io.verbena.spi.Link;
import io.verbena.spi.Memory;

/**
 * What ranks say to each other. A frame is a header and some 64-bit words, then any payload.
 *
 * <pre>
 * header: | tag, or a transfer's id (32) | context (16) | type fingerprint (8) | kind (8) |
 * word 1: | rest of the fingerprint (32) | send id, or length (32) |
 * </pre>
 *
 * Word 1 is so in each frame that opens a message, but for {@link #EAGER}. That has none, so it
 * never carries mixed elements, whose fingerprint is longer.
 */
final class Frames {
  /** A whole message: payload. */
  static final int EAGER = 0;

  /** A whole message: the id of a send that waits for {@link #TAKEN} or of none, payload. */
  static final int EAGER_NAMED = 1;

  /** The start of a message: length, payload. Its rest comes before the peer's next message. */
  static final int EAGER_FIRST = 2;

  static final int EAGER_NEXT = 3;

  /** A message that waits for its receive: send id, length, key, address, array length. */
  static final int OFFER = 4;

  /** Asks the send for a range of its bytes: receive id, from, to, key, address. */
  static final int REQUEST = 5;

  /** The next bytes of the range that the receive asked for. */
  static final int DATA = 6;

  /** Tells the receive that so many bytes were written to its memory: bytes. */
  static final int PLACED = 7;

  /** Tells the send that so many bytes need nothing more from it: bytes. */
  static final int TAKEN = 8;

  /** Asks to drop an unmatched message, named by its own header: send id. */
  static final int WITHDRAW = 9;

  static final int WITHDRAWN = 10;

  /** From now on offer every message, and send none eagerly. */
  static final int THROTTLE = 11;

  static final int RESUME = 12;

  /** Says nothing, but ends a sleep: see {@link Board}. */
  static final int NUDGE = 13;

  /** See {@link Inquiries}. */
  static final int ASK = 14;

  static final int REPLY = 15;

  /** Asks for an answer of the same kind, or is one: number. See {@link Echo}. */
  static final int ECHO = 16;

  /** Part of a {@link Letter}. */
  static final int LETTER = 17;

  /** This kind and the higher ones are for a window: see {@link WindowFrames}. */
  static final int FIRST_OF_WINDOWS = 18;

  static final int HEADER = Long.BYTES;

  /** Where the payload of a fragment starts. On shared memory that is the start of a cache line. */
  static final int FRAGMENT_PAYLOAD = Link.HEADER_ROOM;

  private Frames() {}

  /** The header of a message, as {@link #EAGER}. Or it with another kind to change that. */
  static long envelope(int context, int tag, int fingerprint) {
    return (long) tag << 32 | (long) context << 16 | (fingerprint & 0xffL) << 8;
  }

  /** Word 1 of a frame that opens a message. */
  static long opening(int fingerprint, int idOrLength) {
    return (long) (fingerprint >>> 8) << 32 | Integer.toUnsignedLong(idOrLength);
  }

  static long header(int kind, int id) {
    return (long) id << 32 | kind;
  }

  static int kind(long header) {
    return (int) header & 0xff;
  }

  static int fingerprint(long header) {
    return (int) header >>> 8 & 0xff;
  }

  static int fingerprint(long header, long opening) {
    return (int) (opening >>> 32) << 8 | fingerprint(header);
  }

  static int context(long header) {
    return (int) header >>> 16;
  }

  static int tag(long header) {
    return (int) (header >>> 32);
  }

  static int id(long header) {
    return tag(header);
  }

  /** The address of a frame's word, counting the header as word 0. */
  static long word(long frame, int index) {
    return frame + (long) index * Long.BYTES;
  }

  /** The value of that word. */
  static long read(long frame, int index) {
    return Memory.getLong(word(frame, index));
  }
}
