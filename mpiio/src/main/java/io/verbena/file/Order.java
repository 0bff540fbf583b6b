package io.verbena.file;

import io.verbena.Shape;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * How the runs of a shape follow each other. Offsets count from its first packed byte.
 *
 * @param end one past the greatest offset, if the runs rise
 * @param rising whether no run starts before the one in front of it
 */
record Order(long runs, long lastStart, long end, boolean rising, boolean overlapping) {
  static Order of(Shape shape) {
    return of(shape, new IdentityHashMap<>());
  }

  private static Order of(Shape shape, Map<Shape, Order> known) {
    if (shape instanceof Shape.Run) {
      return run(shape.size());
    }
    Order order = known.get(shape);
    if (order == null) {
      order =
          shape instanceof Shape.Loop loop
              ? of(loop.body(), known).repeated(loop.count(), loop.stride())
              : ofBlocks((Shape.Blocks) shape, known);
      known.put(shape, order);
    }
    return order;
  }

  private static Order run(long bytes) {
    return new Order(1, 0, bytes, true, false);
  }

  private static Order ofBlocks(Shape.Blocks blocks, Map<Shape, Order> known) {
    long runs = 0;
    long lastStart = 0;
    long end = 0;
    boolean rising = true;
    boolean overlapping = false;
    for (int block = 0; block < blocks.count(); block++) {
      long offset = blocks.offset(block);
      long bytes = blocks.position(block + 1) - blocks.position(block);
      Order part =
          blocks instanceof Shape.Loops loops && !loops.isRun(block)
              ? of(loops.body(block), known)
                  .repeated(bytes / loops.body(block).size(), loops.stride(block))
              : run(bytes);
      runs += part.runs;
      rising &= part.rising && offset >= lastStart;
      overlapping |= part.overlapping || offset < end;
      lastStart = offset + part.lastStart;
      end = Math.max(end, offset + part.end);
    }
    return new Order(runs, lastStart, end, rising, overlapping);
  }

  private Order repeated(long count, long stride) {
    long last = (count - 1) * stride;
    return count == 1
        ? this
        : new Order(
            count * runs,
            last + lastStart,
            last + end,
            rising && stride >= lastStart,
            overlapping || stride < end);
  }
}
