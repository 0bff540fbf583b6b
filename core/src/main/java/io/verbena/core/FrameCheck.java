package io.verbena.core;

import io.verbena.spi.Setting;

/**
 * Holds a frame's length, ids and sizes against what this rank has under way, before any of them
 * moves or allocates a byte. A {@link WindowServer} checks the pieces of an access itself.
 */
final class FrameCheck {
  private static final long LONGEST_EAGER = Setting.EAGER_LIMIT.maximum();

  private FrameCheck() {}

  static boolean admits(InFlight inFlight, Peer peer, long header, long frame, int bytes) {
    int kind = Frames.kind(header);
    if (bytes < fewestBytes(kind)) {
      return false;
    }
    int fragment = bytes - Frames.FRAGMENT_PAYLOAD;
    return switch (kind) {
      case Frames.EAGER_FIRST ->
          peer.filling == null
              && peer.assembling == null
              && isWithin(Frames.read(frame, 1) & 0xffffffffL, fragment, LONGEST_EAGER);
      case Frames.EAGER_NEXT -> fragment <= restOfEagerMessage(peer);
      case Frames.OFFER -> Frames.read(frame, 2) >= 0;
      case Frames.REQUEST, Frames.TAKEN, Frames.WITHDRAWN ->
          inFlight.find(Frames.id(header)) instanceof Send send
              && send.partner() == peer
              && suits(send, kind, frame);
      case Frames.DATA, Frames.PLACED ->
          inFlight.find(Frames.id(header)) instanceof Receive receive
              && receive != peer.filling
              && receive.partner() == peer
              && (kind == Frames.PLACED
                  ? isWithin(Frames.read(frame, 1), 0, receive.unsettled)
                  : fragment <= Math.min(receive.unsettled, receive.length() - receive.position));
      case WindowFrames.ANSWER ->
          inFlight.find(Frames.id(header)) instanceof Access access
              && bytes - Frames.HEADER <= access.roomForAnswers();
      default -> true;
    };
  }

  private static int fewestBytes(int kind) {
    return switch (kind) {
      case Frames.EAGER, Frames.LETTER, WindowFrames.ANSWER -> Frames.HEADER;
      case Frames.EAGER_FIRST, Frames.EAGER_NEXT, Frames.DATA -> Frames.FRAGMENT_PAYLOAD;
      case Frames.OFFER,
          Frames.REQUEST,
          Frames.ASK,
          Frames.REPLY,
          WindowFrames.PUT_MESSAGE,
          WindowFrames.GET_MESSAGE,
          WindowFrames.ADD_TO_LOCK,
          WindowFrames.LOOK_UP,
          WindowFrames.ASK_IF_AHEAD,
          WindowFrames.REVOKE ->
          6 * Long.BYTES;
      default -> 2 * Long.BYTES;
    };
  }

  /** The rest of a message that nobody takes is dropped unread. */
  private static long restOfEagerMessage(Peer peer) {
    return peer.filling != null
        ? peer.filling.unsettled
        : peer.assembling != null ? peer.assembling.length - peer.assembled : Long.MAX_VALUE;
  }

  /** A send must not end while it is in a queue, or while a link reads its memory. */
  private static boolean suits(Send send, int kind, long frame) {
    long owed = send.owed();
    boolean isIdle = owed == 0 && send.fifo == null;
    return switch (kind) {
      case Frames.REQUEST -> {
        long from = Frames.read(frame, 2);
        long to = Frames.read(frame, 3);
        yield isIdle
            && isWithin(from, 0, send.bytes)
            && isWithin(to, from + 1, Math.min(send.bytes, from + send.unsettled));
      }
      case Frames.TAKEN ->
          (isIdle || owed > 0) && isWithin(Frames.read(frame, 1), 0, send.unsettled - owed);
      default -> isIdle;
    };
  }

  private static boolean isWithin(long value, long least, long most) {
    return value >= least && value <= most;
  }
}
