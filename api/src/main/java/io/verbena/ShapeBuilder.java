package io.verbena;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.subtractExact;

import io.verbena.Shape.Outline;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns a list of blocks into the simplest shape: merges runs that touch, and finds loops. */
final class ShapeBuilder {
  /** Stands as the body of every run, so that runs of any length need no object of their own. */
  private static final Shape BYTE = new Shape.Run(1);

  private final long[] offsets;
  private final long[] positions;

  /** Null while all blocks are runs. */
  private @Nullable Repeats repeats;

  private int count;
  private long origin;

  @SuppressWarnings("ArrayRecordComponent")
  private record Repeats(long[] strides, Shape[] bodies) {}

  ShapeBuilder(int capacity) {
    offsets = new long[capacity];
    positions = new long[capacity + 1];
  }

  /** Appends copies of a body, the first of which has its first packed byte at a displacement. */
  void add(long displacement, long copies, long stride, Shape body) {
    long size = multiplyExact(copies, body.size());
    if (size == 0) {
      return;
    }
    if (count == 0) {
      origin = displacement;
    }
    long offset = subtractExact(displacement, origin);
    long end = addExact(positions[count], size);
    boolean run = body instanceof Shape.Run && (copies == 1 || stride == body.size());
    if (!run) {
      Repeats all = repeats();
      all.strides[count] = copies == 1 ? 0 : stride;
      all.bodies[count] = body;
    } else if (count > 0
        && isRun(count - 1)
        && addExact(offsets[count - 1], size(count - 1)) == offset) {
      count--;
      offset = offsets[count];
    }
    offsets[count++] = offset;
    positions[count] = end;
  }

  /** The displacement of the first packed byte. */
  long origin() {
    return origin;
  }

  Shape build() {
    if (count == 0) {
      return Shape.Run.EMPTY;
    }
    boolean sameSize = true;
    boolean regular = true;
    for (int block = 1; block < count; block++) {
      sameSize &= size(block) == size(0);
      regular &=
          subtractExact(offsets[block], offsets[block - 1]) == offsets[1]
              && body(block).equals(body(0))
              && stride(block) == stride(0);
    }
    if (sameSize && regular) {
      return body(0).repeat(copies(0), stride(0)).repeat(count, count == 1 ? 0 : offsets[1]);
    }
    long[] keptOffsets = count == offsets.length ? offsets : Arrays.copyOf(offsets, count);
    long[] keptPositions =
        count == offsets.length ? positions : Arrays.copyOf(positions, count + 1);
    if (repeats == null) {
      return new Shape.Runs(keptOffsets, keptPositions, sameSize ? size(0) : 0, outline());
    }
    return new Shape.Loops(
        keptOffsets,
        keptPositions,
        Arrays.copyOf(repeats.strides, count),
        Arrays.copyOf(repeats.bodies, count),
        outline());
  }

  private Outline outline() {
    long low = 0;
    long high = 0;
    long grain = 0;
    int depth = 0;
    boolean overlapping = false;
    for (int block = 0; block < count; block++) {
      long offset = offsets[block];
      Outline part =
          isRun(block)
              ? new Outline(0, size(block), size(block), 1, false)
              : Outline.repeated(copies(block), stride(block), body(block));
      low = Math.min(low, addExact(offset, part.low()));
      high = Math.max(high, addExact(offset, part.high()));
      grain |= offset | part.grain();
      depth = Math.max(depth, part.depth());
      overlapping |= part.overlapping() || (block > 0 && headsOverlap(block - 1, block));
    }
    return new Outline(low, high, grain, depth, overlapping);
  }

  /** Compares what each block surely covers: all of a run, and the first byte of any other. */
  private boolean headsOverlap(int first, int second) {
    long distance = subtractExact(offsets[second], offsets[first]);
    return distance < (isRun(first) ? size(first) : 1)
        && distance > (isRun(second) ? -size(second) : -1);
  }

  private Repeats repeats() {
    if (repeats == null) {
      repeats = new Repeats(new long[offsets.length], new Shape[offsets.length]);
      Arrays.fill(repeats.strides, 1);
      Arrays.fill(repeats.bodies, BYTE);
    }
    return repeats;
  }

  private boolean isRun(int block) {
    return body(block).equals(BYTE);
  }

  private long size(int block) {
    return positions[block + 1] - positions[block];
  }

  private long copies(int block) {
    return size(block) / body(block).size();
  }

  private long stride(int block) {
    return repeats == null ? 1 : repeats.strides[block];
  }

  private Shape body(int block) {
    return repeats == null ? BYTE : repeats.bodies[block];
  }
}
