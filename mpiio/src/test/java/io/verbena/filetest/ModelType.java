package io.verbena.filetest;

import io.verbena.ArrayOrder;
import io.verbena.Datatype;
import io.verbena.Distribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A datatype beside the plain list of its elements' places. Both lists and extent count elements.
 */
record ModelType(Datatype type, List<Long> places, long extent) {
  /** The place of an element in endless copies. */
  long place(long index) {
    return index / places.size() * extent + places.get((int) (index % places.size()));
  }

  static ModelType random(Random random, Datatype element, int depth) {
    if (depth == 0) {
      return new ModelType(element, List.of(0L), 1);
    }
    ModelType item = random(random, element, depth - 1);
    int most = item.places.size() > 40 ? 2 : 14;
    int count = 1 + random.nextInt(most);
    int length = 1 + random.nextInt(3);
    return switch (random.nextInt(6)) {
      case 0 -> item.at(item.type.contiguous(count), LongStream.range(0, count), count);
      case 1 -> item.vector(count, length, length + random.nextInt(4));
      case 2 -> item.indexed(random, count);
      case 3 -> item.then(random(random, element, depth - 1), random.nextInt(9), element);
      case 4 -> item.subarray(random);
      default -> item.share(random, random.nextInt(2), 2).orElse(item);
    };
  }

  private ModelType orElse(ModelType other) {
    return places.isEmpty() ? other : this;
  }

  /** A type that has this one's items at those indices, in room for so many. */
  private ModelType at(Datatype made, LongStream indices, long room) {
    List<Long> all = new ArrayList<>();
    indices.forEach(index -> places.forEach(place -> all.add(index * extent + place)));
    return new ModelType(made.resized(0, room * type.extent()), all, room * extent);
  }

  private ModelType vector(int count, int length, int stride) {
    LongStream indices =
        LongStream.range(0, (long) count * stride).filter(i -> i % stride < length);
    return at(type.vector(count, length, stride), indices, (long) count * stride);
  }

  private ModelType indexed(Random random, int count) {
    long[] lengths = new long[count];
    long[] starts = new long[count];
    LongStream.Builder indices = LongStream.builder();
    long end = 0;
    for (int block = 0; block < count; block++) {
      starts[block] = end + random.nextInt(4);
      lengths[block] = block == 0 ? 1 : random.nextInt(4);
      end = starts[block] + lengths[block];
      LongStream.range(starts[block], end).forEach(indices);
    }
    return at(type.indexed(lengths, starts), indices.build(), end);
  }

  private ModelType then(ModelType next, int gap, Datatype element) {
    long start = extent + gap;
    Datatype both =
        Datatype.struct(
            new long[] {1, 1},
            new long[] {0, start * element.size()},
            new Datatype[] {type, next.type});
    List<Long> all = new ArrayList<>(places);
    next.places.forEach(place -> all.add(start + place));
    long room = start + next.extent;
    return new ModelType(both.resized(0, room * element.size()), all, room);
  }

  private ModelType subarray(Random random) {
    long[] sizes = random.longs(3, 1, places.size() > 40 ? 3 : 6).toArray();
    long[] starts = Arrays.stream(sizes).map(random::nextLong).toArray();
    long[] subsizes = new long[3];
    Arrays.setAll(subsizes, axis -> 1 + random.nextLong(sizes[axis] - starts[axis]));
    ArrayOrder order = random.nextBoolean() ? ArrayOrder.C : ArrayOrder.FORTRAN;
    return cells(
        type.subarray(sizes, subsizes, starts, order),
        sizes,
        order,
        axis -> index -> index >= starts[axis] && index < starts[axis] + subsizes[axis]);
  }

  /** A rank's share of a matrix. Ranks that draw the same numbers cover all of it. */
  ModelType share(Random random, int rank, int ranks) {
    long[] sizes = random.longs(2, 1, places.size() > 1 ? 5 : 40).toArray();
    int columns = ranks == 4 ? 2 : random.nextBoolean() ? ranks : 1;
    int[] grid = {ranks / columns, columns};
    int[] place = {rank / columns, rank % columns};
    long[] blocks = {1 + random.nextLong(3), Math.ceilDiv(sizes[1], columns)};
    Distribution[] ways = {Distribution.cyclic(blocks[0]), Distribution.block()};
    ArrayOrder order = random.nextBoolean() ? ArrayOrder.C : ArrayOrder.FORTRAN;
    return cells(
        type.distributedArray(rank, sizes, ways, grid, order),
        sizes,
        order,
        axis -> index -> index / blocks[axis] % grid[axis] == place[axis]);
  }

  private interface Selection {
    IntPredicate along(int axis);
  }

  private ModelType cells(Datatype made, long[] sizes, ArrayOrder order, Selection selection) {
    long cells = Arrays.stream(sizes).reduce(1, Math::multiplyExact);
    IntPredicate chosen =
        cell -> {
          long rest = cell;
          boolean inside = true;
          for (int step = 0; step < sizes.length; step++) {
            int axis = order == ArrayOrder.C ? sizes.length - 1 - step : step;
            inside &= selection.along(axis).test((int) (rest % sizes[axis]));
            rest /= sizes[axis];
          }
          return inside;
        };
    return at(made, IntStream.range(0, (int) cells).filter(chosen).asLongStream(), cells);
  }
}
