package io.verbena.core;

import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.spi.Memory;
import java.util.List;

/**
 * What ranks say to each other about a window, whose id stands in a {@link Frames} header in place
 * of the tag. A question's first word is the id of the {@link Access} that awaits the answer.
 *
 * <pre>
 * header: | window (32) | base type (16) | operation (8) | kind (8) |
 * access: | header | pieces (32), access id (32) | piece ... | payload |
 * piece:  | displacement in bytes | stride | blocks (32), bytes in each (32) |
 * </pre>
 */
final class WindowFrames {
  /** Has the access's id in place of the window's: payload. Answers keep their questions' order. */
  static final int ANSWER = Frames.FIRST_OF_WINDOWS;

  /** An access that is never answered. */
  static final int PUT = ANSWER + 1;

  /** An access without payload. With no pieces, its answer proves that earlier ones are done. */
  static final int GET = ANSWER + 2;

  /** An access that is answered with the old values, unless its id is zero. */
  static final int ACCUMULATE = ANSWER + 3;

  /** An access to one element, whose payload is the expected and the new value, a word each. */
  static final int SWAP = ANSWER + 4;

  /** The next message on {@link Contexts#PUTS} belongs in the window: displacement, length. */
  static final int PUT_MESSAGE = ANSWER + 5;

  /** Asks for a message on {@link Contexts#GETS}: displacement, length. */
  static final int GET_MESSAGE = ANSWER + 6;

  /**
   * Adds to a word of the {@link ControlBlock}: id, offset, delta. Asks what it held, and who is
   * served.
   */
  static final int ADD_TO_LOCK = ANSWER + 7;

  /** Asks for the {@link Region} that holds a byte: id, displacement. It is empty if none does. */
  static final int LOOK_UP = ANSWER + 8;

  /** Takes a region away, and is answered when nothing touches it any more: id, displacement. */
  static final int REVOKE = ANSWER + 9;

  static final int POSTED = ANSWER + 10;
  static final int COMPLETED = ANSWER + 11;

  /** See {@link DeviceAtomics}: id. */
  static final int ASK_FOR_PROCESSORS = ANSWER + 12;

  static final int STOP_DEVICE = ANSWER + 13;

  /** See {@link TicketLocks#onAsked}: id, the lock's rank and whether exclusive, ticket. */
  static final int ASK_IF_AHEAD = ANSWER + 14;

  static final int FIRST_PIECE = 2 * Long.BYTES;
  static final int PIECE_BYTES = 3 * Long.BYTES;

  private static final List<Op> OPS = List.of(Op.values());

  private WindowFrames() {}

  @SuppressWarnings("EnumOrdinal")
  static long header(int kind, int window, int base, Op op) {
    return Frames.envelope(base, window, op.ordinal()) | kind;
  }

  static Datatype base(long header) {
    return Combining.BASES.get(Frames.context(header));
  }

  static Op op(long header) {
    return OPS.get(Frames.fingerprint(header));
  }

  static long pair(long high, long low) {
    return high << Integer.SIZE | low;
  }

  static int high(long pair) {
    return (int) (pair >>> Integer.SIZE);
  }

  /** Room for the payload of an answer. {@link Peer#dispatch} must follow. */
  static long openAnswer(Peer to, int accessId, int bytes) {
    long frame = to.reserve(Frames.HEADER + bytes);
    Memory.putLong(frame, Frames.header(ANSWER, accessId));
    return frame + Frames.HEADER;
  }

  static void answerEmpty(Peer to, int accessId) {
    openAnswer(to, accessId, 0);
    to.dispatch();
  }
}
