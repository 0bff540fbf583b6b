package io.verbena.core;

import io.verbena.Op;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.util.Arrays;

/** Has the target's engine do an access. It works on every link, and keeps accumulates in order. */
final class FramePath implements AccessPath {
  private static final int MAX_PIECES = 512;

  /** Room for the pieces that finish a pair, whose two values may lie apart. */
  private static final int RESERVE = Combining.GRAIN + 3 * WindowFrames.PIECE_BYTES;

  private final Piece piece = new Piece();
  private long[] pieces = new long[3];
  private int count;

  @Override
  public boolean step(Access access, Target target, Region region) {
    if (access.fetches() && access.issued - access.received > AHEAD) {
      return false;
    }
    Peer peer = target.peer();
    int bytes = cut(access, region, peer.fragment);
    int kind = kindOf(access);
    int payload =
        kind == WindowFrames.SWAP
            ? 2 * Long.BYTES
            : kind == WindowFrames.GET || access.op == Op.NO_OP ? 0 : bytes;
    int payloadOffset = WindowFrames.FIRST_PIECE + count * WindowFrames.PIECE_BYTES;
    long frame = peer.link.claim(payloadOffset + payload);
    if (frame == Link.FULL) {
      return false;
    }
    int answerId = access.fetches() ? access.enlist() : 0;
    Memory.putLong(frame, WindowFrames.header(kind, target.windowId, access.base, access.op));
    Memory.putLong(Frames.word(frame, 1), WindowFrames.pair(count, answerId));
    for (int word = 0; word < 3 * count; word++) {
      Memory.putLong(Frames.word(frame + WindowFrames.FIRST_PIECE, word), pieces[word]);
    }
    if (payload > 0) {
      access.read(access.issued, frame + payloadOffset, bytes);
    }
    peer.link.commit();
    access.issued += bytes;
    if (access.fetches()) {
      access.addPart();
    } else {
      target.hasUnconfirmedFrames = true;
    }
    peer.link.defer();
    return true;
  }

  private static int kindOf(Access access) {
    return switch (access.kind) {
      case PUT -> WindowFrames.PUT;
      case GET -> WindowFrames.GET;
      case SWAP -> WindowFrames.SWAP;
      default -> WindowFrames.ACCUMULATE;
    };
  }

  /** Collects the next pieces that fit a frame with their data, and gives the data's length. */
  private int cut(Access access, Region region, int fragment) {
    long position = access.issued;
    long room = fragment;
    long unit = access.accumulates() ? Combining.BASES.get(access.base).size() : 1;
    for (count = 0; position < access.bytes; count++) {
      long owed = count == 0 ? 0 : Math.floorMod(-position, unit);
      if (owed == 0 && (count >= MAX_PIECES || room < RESERVE + Combining.GRAIN)) {
        break;
      }
      long most = owed > 0 ? owed : (room - RESERVE) / Combining.GRAIN * Combining.GRAIN;
      piece.find(access.shape, position, Math.min(most, access.bytes - position));
      if (3 * count == pieces.length) {
        pieces = Arrays.copyOf(pieces, 2 * pieces.length);
      }
      pieces[3 * count] = region.start() + access.offset + piece.offset;
      pieces[3 * count + 1] = piece.stride;
      pieces[3 * count + 2] = WindowFrames.pair(piece.blocks, piece.blockBytes);
      position += piece.bytes();
      // The first piece's description fits in the room that every frame has for a header.
      room -= piece.bytes() + WindowFrames.PIECE_BYTES;
    }
    return (int) (position - access.issued);
  }
}
