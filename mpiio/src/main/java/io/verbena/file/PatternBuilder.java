package io.verbena.file;

import io.verbena.Shape;
import java.util.Arrays;

/**
 * Cuts a stretch of packed bytes out of a shape, as a {@link Pattern}. Throughout, {@code offset}
 * is where a shape starts in the window, and {@code from} and {@code to} count its packed bytes.
 */
final class PatternBuilder {
  /** A shorter loop is written out, since each costs a few datatypes to decode. */
  private static final int SHORTEST_LOOP = 8;

  private int[] code = new int[32];
  private int length;

  private PatternBuilder() {}

  /** A stretch of endless copies of a tile. It must lie within a window. */
  static Pattern of(Shape tile, long extent, long offset, long from, long to) {
    PatternBuilder builder = new PatternBuilder();
    builder.addCopies(tile, extent, offset, from, to);
    return new Pattern(Arrays.copyOf(builder.code, builder.length));
  }

  private void add(Shape shape, long offset, long from, long to) {
    switch (shape) {
      case Shape.Run _ -> put(offset + from, to - from);
      case Shape.Loop loop -> addCopies(loop.body(), loop.stride(), offset, from, to);
      case Shape.Blocks blocks -> {
        for (int block = blocks.blockAt(from); blocks.position(block) < to; block++) {
          long start = blocks.position(block);
          long first = Math.max(from, start) - start;
          long end = Math.min(to, blocks.position(block + 1)) - start;
          long at = offset + blocks.offset(block);
          if (blocks instanceof Shape.Loops loops) {
            addCopies(loops.body(block), loops.stride(block), at, first, end);
          } else {
            put(at + first, end - first);
          }
        }
      }
    }
  }

  private void addCopies(Shape body, long stride, long offset, long from, long to) {
    long size = body.size();
    if (body instanceof Shape.Run && stride == size) {
      put(offset + from, to - from);
      return;
    }
    long copy = from / size;
    while (copy * size < to) {
      long start = copy * size;
      long whole = start < from ? 0 : (to - start) / size;
      if (whole >= SHORTEST_LOOP) {
        addLoop(body, stride, offset + copy * stride, whole);
        copy += whole;
      } else {
        add(body, offset + copy * stride, Math.max(0, from - start), Math.min(size, to - start));
        copy++;
      }
    }
  }

  private void addLoop(Shape body, long stride, long offset, long count) {
    put(offset, -count);
    put(stride, 0);
    int bodyStart = length;
    add(body, 0, 0, body.size());
    code[bodyStart - 1] = length - bodyStart;
  }

  private void put(long first, long second) {
    if (length == code.length) {
      code = Arrays.copyOf(code, 2 * length);
    }
    code[length++] = (int) first;
    code[length++] = (int) second;
  }
}
