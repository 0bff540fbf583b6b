package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.core.pack.Packer;
import io.verbena.core.pack.Reducer;
import io.verbena.memreg.BufferPool;
import io.verbena.spi.Memory;

/**
 * Does what other ranks ask of this rank's part of a window. See {@link WindowFrames}. An origin
 * has checked its access, but no offset or length from a frame is used before it is checked here.
 */
final class WindowServer implements Operation.Owner {
  private final Engine engine;
  private final Origin origin;
  private final Attachments attachments;
  private final long control;

  /** How many messages to or from the window's memory are under way. */
  private int transfers;

  WindowServer(Origin origin, Attachments attachments) {
    engine = origin.engine;
    this.origin = origin;
    this.attachments = attachments;
    control = origin.parts.control(origin.rank);
  }

  boolean isIdle() {
    return transfers == 0;
  }

  private void refuse(Peer peer) {
    engine.breakDown(new Fault(ErrorKind.RANGE, "rank " + peer.rank + " reached outside a window"));
  }

  void serveAccess(Peer peer, long header, long frame, int frameBytes) {
    long first = Frames.read(frame, 1);
    int pieces = WindowFrames.high(first);
    int answerId = (int) first;
    int kind = Frames.kind(header);
    long piece = frame + WindowFrames.FIRST_PIECE;
    long payload = piece + (long) pieces * WindowFrames.PIECE_BYTES;
    long payloadBytes = frame + frameBytes - payload;
    long bytes = pieces < 0 || payloadBytes < 0 ? -1 : measure(piece, pieces, peer.fragment);
    if (bytes < 0 || !isWellFormed(header, answerId, bytes, payloadBytes)) {
      refuse(peer);
      return;
    }
    long answer = answerId == 0 ? 0 : WindowFrames.openAnswer(peer, answerId, (int) bytes);
    if (kind == WindowFrames.PUT || kind == WindowFrames.GET) {
      copy(piece, pieces, kind == WindowFrames.PUT ? payload : answer, kind == WindowFrames.PUT);
    } else {
      accumulate(header, piece, pieces, payload, answer, bytes);
    }
    if (answerId != 0) {
      peer.dispatch();
    }
  }

  private static boolean isWellFormed(long header, int answerId, long bytes, long payloadBytes) {
    return switch (Frames.kind(header)) {
      case WindowFrames.PUT -> payloadBytes == bytes;
      case WindowFrames.GET -> answerId != 0;
      case WindowFrames.SWAP -> bytes <= Long.BYTES && payloadBytes == 2 * Long.BYTES;
      default ->
          (int) bytes % (int) WindowFrames.base(header).size() == 0
              && (payloadBytes == bytes || WindowFrames.op(header) == Op.NO_OP);
    };
  }

  /** The bytes that the pieces cover; negative if that is above the limit, or one is outside. */
  private long measure(long firstPiece, int pieces, long limit) {
    long bytes = 0;
    for (int index = 0; index < pieces; index++) {
      long piece = firstPiece + (long) index * WindowFrames.PIECE_BYTES;
      long start = Memory.getLong(piece);
      long stride = Frames.read(piece, 1);
      long sizes = Frames.read(piece, 2);
      long blocks = WindowFrames.high(sizes);
      long blockBytes = (int) sizes;
      long reach = (blocks - 1) * stride;
      bytes += blocks * blockBytes;
      Attachment attachment = attachments.find(start, blockBytes);
      if (blocks <= 0
          || blockBytes <= 0
          || bytes > limit
          || Math.multiplyHigh(blocks - 1, stride) != reach >> (Long.SIZE - 1)
          || attachment == null
          || !attachment.holds(start + reach, blockBytes)) {
        return -1;
      }
    }
    return bytes;
  }

  /** Copies between the pieces, which have been measured, and packed bytes. */
  private void copy(long firstPiece, int pieces, long packed, boolean writesWindow) {
    long next = packed;
    for (int index = 0; index < pieces; index++) {
      long piece = firstPiece + (long) index * WindowFrames.PIECE_BYTES;
      long start = Memory.getLong(piece);
      long stride = Frames.read(piece, 1);
      long sizes = Frames.read(piece, 2);
      long blockBytes = (int) sizes;
      Attachment attachment = requireNonNull(attachments.find(start, blockBytes));
      long position = start - attachment.start;
      for (int left = WindowFrames.high(sizes);
          left > 0;
          left--, position += stride, next += blockBytes) {
        if (writesWindow) {
          Packer.unpack(attachment.memory, position, next, blockBytes);
        } else {
          Packer.pack(attachment.memory, position, next, blockBytes);
        }
      }
    }
  }

  /** Unless the values are one run of native memory, it works on a packed copy of them. */
  private void accumulate(
      long header, long piece, int pieces, long operands, long answer, long bytes) {
    long start = pieces == 1 ? Memory.getLong(piece) : 0;
    boolean isRun = pieces == 1 && WindowFrames.high(Frames.read(piece, 2)) == 1;
    Attachment attachment = isRun ? attachments.find(start, bytes) : null;
    long inPlace =
        attachment == null || attachment.address() == 0
            ? 0
            : attachment.address() + start - attachment.start;
    BufferPool.Buffer packed = inPlace == 0 ? engine.pool.take(bytes) : null;
    long values = packed == null ? inPlace : packed.address();
    Op op = WindowFrames.op(header);
    Reducer.Kernel kernel = Reducer.kernel(op, WindowFrames.base(header));
    ControlBlock.latch(control);
    try {
      if (packed != null) {
        copy(piece, pieces, values, false);
      }
      if (answer != 0) {
        Memory.copy(values, answer, bytes);
      }
      if (Frames.kind(header) == WindowFrames.SWAP) {
        Combining.swap(operands, values, bytes);
      } else {
        Combining.combine(op, kernel, operands, values, bytes);
      }
      if (packed != null && op != Op.NO_OP) {
        copy(piece, pieces, values, true);
      }
    } finally {
      ControlBlock.unlatch(control);
    }
    if (packed != null) {
      engine.pool.release(packed);
    }
  }

  /** Takes this end of the message of a large put or get. */
  void serveMessage(Peer peer, boolean isPut, long start, long bytes) {
    Attachment attachment = attachments.find(start, bytes);
    if (attachment == null) {
      refuse(peer);
      return;
    }
    Transfer transfer =
        isPut
            ? engine.windows.receiveFrom(peer.rank, Contexts.PUTS)
            : engine.windows.sendTo(peer.rank, Contexts.GETS);
    transfer.over(attachment.memory, start - attachment.start, bytes);
    transfer.owner = this;
    transfers++;
    transfer.launchPrepared();
  }

  @Override
  public void onDone(Operation transfer) {
    transfers--;
    engine.windows.recycle((Transfer) transfer);
  }

  void addToLock(Peer peer, int answerId, long word, long delta) {
    if (word != ControlBlock.TICKETS && word != ControlBlock.SERVED) {
      refuse(peer);
      return;
    }
    engine.moves -= delta == 0 ? 1 : 0;
    long previous = Memory.getAndAddLong(control + word, delta);
    long answer = WindowFrames.openAnswer(peer, answerId, 2 * Long.BYTES);
    Memory.putLong(answer, previous);
    Memory.putLong(answer + Long.BYTES, Memory.getLongAcquire(control + ControlBlock.SERVED));
    peer.dispatch();
  }

  void lookUp(Peer peer, int answerId, long displacement) {
    Attachment attachment = attachments.find(displacement, 1);
    if (attachment == null || attachment.leaving) {
      WindowFrames.answerEmpty(peer, answerId);
      return;
    }
    attachment.holders.set(origin.ranks.rankOf(peer.rank));
    long[] words = attachment.describeOn(peer.route);
    long answer = WindowFrames.openAnswer(peer, answerId, words.length * Long.BYTES);
    for (int index = 0; index < words.length; index++) {
      Memory.putLong(Frames.word(answer, index), words[index]);
    }
    peer.dispatch();
  }

  void revoke(Peer peer, int answerId, long start) {
    Target target = origin.target(origin.ranks.rankOf(peer.rank));
    target.forget(start);
    origin.queue(origin.openFor(peer, answerId, target), Access.Turn.CONFIRM);
  }
}
