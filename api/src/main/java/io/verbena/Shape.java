package io.verbena;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.subtractExact;

import java.util.Arrays;

/**
 * Where the bytes of a datatype or span lie, as nested loops, for code that copies them. Programs
 * that only send and receive do not need it. Immutable: any thread may use it.
 *
 * <p>An <i>offset</i> is a distance in memory from the shape's first packed byte, and may be
 * negative. A <i>position</i> is an index into the packed bytes. Only a whole shape can be empty,
 * and it is then a {@link Run}.
 *
 * @hidden
 */
public abstract sealed class Shape {
  private final long size;
  private final Outline outline;

  /**
   * What is known of a shape without walking it.
   *
   * @param low the least offset
   * @param high one past the greatest offset
   * @param grain the bitwise or of all offsets, strides and run lengths
   * @param overlapping whether some byte is certainly covered twice
   */
  record Outline(long low, long high, long grain, int depth, boolean overlapping) {
    /** The outline of {@code count} copies of {@code body}, {@code stride} bytes apart. */
    static Outline repeated(long count, long stride, Shape body) {
      Outline one = body.outline;
      if (count == 1) {
        return one;
      }
      long last = multiplyExact(count - 1, stride);
      long reach = body instanceof Run ? body.size : 1;
      return new Outline(
          addExact(one.low, Math.min(last, 0)),
          addExact(one.high, Math.max(last, 0)),
          one.grain | stride,
          one.depth,
          one.overlapping || (-reach < stride && stride < reach));
    }
  }

  private Shape(long size, Outline parts) {
    this.size = size;
    boolean crowded = size > subtractExact(parts.high, parts.low);
    this.outline =
        new Outline(
            parts.low, parts.high, parts.grain, parts.depth + 1, parts.overlapping || crowded);
  }

  /** The number of packed bytes. */
  public final long size() {
    return size;
  }

  final Outline outline() {
    return outline;
  }

  /** The simplest shape for {@code count} copies of this one, {@code stride} bytes apart. */
  final Shape repeat(long count, long stride) {
    if (count == 0 || size == 0) {
      return Run.EMPTY;
    }
    if (count == 1) {
      return this;
    }
    if (this instanceof Run && stride == size) {
      return new Run(multiplyExact(count, size));
    }
    if (this instanceof Loop loop
        && stride / loop.count == loop.stride
        && stride % loop.count == 0) {
      return new Loop(multiplyExact(count, loop.count), loop.stride, loop.body);
    }
    return new Loop(count, stride, this);
  }

  /** Consecutive bytes. */
  public static final class Run extends Shape {
    static final Run EMPTY = new Run(0);

    Run(long size) {
      super(size, new Outline(0, size, size, 0, false));
    }
  }

  /** Two or more copies of a body, a fixed number of bytes apart. */
  public static final class Loop extends Shape {
    private final long count;
    private final long stride;
    private final Shape body;

    private Loop(long count, long stride, Shape body) {
      super(multiplyExact(count, body.size), Outline.repeated(count, stride, body));
      this.count = count;
      this.stride = stride;
      this.body = body;
    }

    public long count() {
      return count;
    }

    public long stride() {
      return stride;
    }

    public Shape body() {
      return body;
    }
  }

  /** Two or more blocks at irregular offsets. */
  public abstract static sealed class Blocks extends Shape {
    private final long[] offsets;
    private final long[] positions;

    private Blocks(long[] offsets, long[] positions, Outline outline) {
      super(positions[offsets.length], outline);
      this.offsets = offsets;
      this.positions = positions;
    }

    public final int count() {
      return offsets.length;
    }

    public final long offset(int block) {
      return offsets[block];
    }

    /** Where a block starts in the packed bytes; for {@link #count()}, where the last one ends. */
    public final long position(int block) {
      return positions[block];
    }

    /** The block that holds a packed byte, found in logarithmic time. */
    public final int blockAt(long position) {
      if (position == 0) {
        return 0;
      }
      int found = Arrays.binarySearch(positions, position);
      return found >= 0 ? found : -found - 2;
    }
  }

  /** Blocks that are each consecutive bytes. */
  public static final class Runs extends Blocks {
    private final long commonSize;

    Runs(long[] offsets, long[] positions, long commonSize, Outline outline) {
      super(offsets, positions, outline);
      this.commonSize = commonSize;
    }

    /** The size of every block, or 0 if they differ. */
    public long commonSize() {
      return commonSize;
    }
  }

  /** Blocks that each repeat a body as often as fills the block's packed bytes. */
  public static final class Loops extends Blocks {
    private final long[] strides;
    private final Shape[] bodies;

    Loops(long[] offsets, long[] positions, long[] strides, Shape[] bodies, Outline outline) {
      super(offsets, positions, outline);
      this.strides = strides;
      this.bodies = bodies;
    }

    /** Whether a block is consecutive bytes, whatever its body and stride. */
    public boolean isRun(int block) {
      return bodies[block] instanceof Run run && strides[block] == run.size();
    }

    public long stride(int block) {
      return strides[block];
    }

    public Shape body(int block) {
      return bodies[block];
    }
  }
}
