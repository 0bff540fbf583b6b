package io.verbena.core;

import io.verbena.Shape;
import org.jspecify.annotations.Nullable;

/** Blocks of one size, a stride apart: the simple part of a shape in which a packed byte lies. */
final class Piece {
  long offset;
  long stride;
  long blocks;
  long blockBytes;

  long bytes() {
    return blocks * blockBytes;
  }

  /**
   * Becomes the piece that starts at a packed position.
   *
   * @param whole null for one endless run
   * @param most the most bytes that it may cover
   */
  void find(@Nullable Shape whole, long position, long most) {
    offset = 0;
    Shape shape = whole;
    long inner = position;
    while (shape != null && !(shape instanceof Shape.Run)) {
      long size = shape.size();
      if (shape instanceof Shape.Loop loop) {
        stride = loop.stride();
        shape = loop.body();
      } else {
        Shape.Blocks irregular = (Shape.Blocks) shape;
        int block = irregular.blockAt(inner);
        offset += irregular.offset(block);
        inner -= irregular.position(block);
        size = irregular.position(block + 1) - irregular.position(block);
        if (!(irregular instanceof Shape.Loops loops) || loops.isRun(block)) {
          becomeRun(inner, Math.min(most, size - inner));
          return;
        }
        stride = loops.stride(block);
        shape = loops.body(block);
      }
      blockBytes = shape.size();
      long index = inner / blockBytes;
      offset += index * stride;
      inner -= index * blockBytes;
      if (shape instanceof Shape.Run && inner == 0 && blockBytes <= most) {
        blocks = Math.min(size / blockBytes - index, most / blockBytes);
        return;
      }
    }
    becomeRun(inner, shape == null ? most : Math.min(most, shape.size() - inner));
  }

  private void becomeRun(long skipped, long bytes) {
    offset += skipped;
    stride = 0;
    blocks = 1;
    blockBytes = bytes;
  }
}
