package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.core.pack.Packer;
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
    control = origin.parts.control(engine.rank);
  }

  boolean isIdle() {
    return transfers == 0;
  }

  private void refuse(Peer peer) {
    engine.breakDown(new Fault(ErrorKind.RANGE, "rank " + peer.rank + " reached outside a window"));
  }

  void serveAccess(Peer peer, long header, long frame, int frameBytes) {
    long first = Memory.getLong(Frames.word(frame, 1));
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
    boolean isAtomic = kind == WindowFrames.ACCUMULATE || kind == WindowFrames.SWAP;
    if (isAtomic) {
      ControlBlock.latch(control);
    }
    try {
      for (long done = 0; piece < payload; piece += WindowFrames.PIECE_BYTES) {
        done += servePiece(header, piece, payload + done, answer == 0 ? 0 : answer + done);
      }
    } finally {
      if (isAtomic) {
        ControlBlock.unlatch(control);
      }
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
      default -> payloadBytes == bytes || WindowFrames.op(header) == Op.NO_OP;
    };
  }

  /** The bytes that the pieces cover; negative if that is above the limit, or one is outside. */
  private long measure(long firstPiece, int pieces, long limit) {
    long bytes = 0;
    for (int index = 0; index < pieces; index++) {
      long piece = firstPiece + (long) index * WindowFrames.PIECE_BYTES;
      long start = Memory.getLong(piece);
      long stride = Memory.getLong(Frames.word(piece, 1));
      long sizes = Memory.getLong(Frames.word(piece, 2));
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

  /** Gives the bytes that it covered. */
  private long servePiece(long header, long piece, long payload, long answer) {
    long start = Memory.getLong(piece);
    long stride = Memory.getLong(Frames.word(piece, 1));
    long sizes = Memory.getLong(Frames.word(piece, 2));
    int blocks = WindowFrames.high(sizes);
    long blockBytes = (int) sizes;
    Attachment attachment = requireNonNull(attachments.find(start, blockBytes));
    Span memory = attachment.memory;
    int kind = Frames.kind(header);
    for (int block = 0; block < blocks; block++) {
      long position = start - attachment.start + block * stride;
      long done = block * blockBytes;
      if (answer != 0) {
        Packer.pack(memory, position, answer + done, blockBytes);
      }
      if (kind == WindowFrames.PUT) {
        Packer.unpack(memory, position, payload + done, blockBytes);
      } else if (kind == WindowFrames.SWAP) {
        update(header, memory, position, payload, blockBytes);
      } else if (kind == WindowFrames.ACCUMULATE && WindowFrames.op(header) != Op.NO_OP) {
        update(header, memory, position, payload + done, blockBytes);
      }
    }
    return blocks * blockBytes;
  }

  /** An array is updated in scratch space, a step at a time. */
  private void update(long header, Span memory, long position, long operands, long bytes) {
    if (memory.isNative()) {
      update(header, operands, memory.contiguousAddress() + position, bytes);
      return;
    }
    long scratch = engine.windows.scratch();
    for (long done = 0; done < bytes; done += Windows.SCRATCH_BYTES) {
      long step = Math.min(Windows.SCRATCH_BYTES, bytes - done);
      Packer.pack(memory, position + done, scratch, step);
      update(header, operands + done, scratch, step);
      Packer.unpack(memory, position + done, scratch, step);
    }
  }

  private static void update(long header, long operands, long at, long bytes) {
    if (Frames.kind(header) == WindowFrames.SWAP) {
      Combining.swap(operands, at, bytes);
    } else {
      Combining.combine(WindowFrames.op(header), WindowFrames.element(header), operands, at, bytes);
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
            ? engine.windows.receiveFrom(peer.rank, World.PUTS)
            : engine.windows.sendTo(peer.rank, World.GETS);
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
    long previous = Memory.getAndAddLong(control + word, delta);
    Memory.putLong(WindowFrames.openAnswer(peer, answerId, Long.BYTES), previous);
    peer.dispatch();
  }

  void lookUp(Peer peer, int answerId, long displacement) {
    Attachment attachment = attachments.find(displacement, 1);
    if (attachment == null || attachment.leaving) {
      WindowFrames.answerEmpty(peer, answerId);
      return;
    }
    attachment.holders.set(peer.rank);
    long[] words = attachment.describeOn(peer.route);
    long answer = WindowFrames.openAnswer(peer, answerId, words.length * Long.BYTES);
    for (int index = 0; index < words.length; index++) {
      Memory.putLong(Frames.word(answer, index), words[index]);
    }
    peer.dispatch();
  }

  void revoke(Peer peer, int answerId, long start) {
    Target target = origin.target(peer.rank);
    target.forget(start);
    origin.queue(origin.openFor(peer, answerId, target), Access.Turn.CONFIRM);
  }
}
