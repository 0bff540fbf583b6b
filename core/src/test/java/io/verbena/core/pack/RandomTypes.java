package io.verbena.core.pack;

import io.verbena.ArrayOrder;
import io.verbena.Datatype;
import io.verbena.Distribution;
import io.verbena.Element;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Makes random nested datatypes, each with a naive type map built from the same arguments. */
final class RandomTypes {
  private static final int MAX_ENTRIES = 600;

  private static final List<NaiveType> PREDEFINED =
      List.of(
          new NaiveType(Datatype.BYTE).add(Element.BYTE, 0),
          new NaiveType(Datatype.PACKED).add(Element.BYTE, 0),
          new NaiveType(Datatype.BOOLEAN).add(Element.BOOLEAN, 0),
          new NaiveType(Datatype.CHAR).add(Element.CHAR, 0),
          new NaiveType(Datatype.SHORT).add(Element.SHORT, 0),
          new NaiveType(Datatype.INT).add(Element.INT, 0),
          new NaiveType(Datatype.LONG).add(Element.LONG, 0),
          new NaiveType(Datatype.FLOAT).add(Element.FLOAT, 0),
          new NaiveType(Datatype.DOUBLE).add(Element.DOUBLE, 0),
          new NaiveType(Datatype.FLOAT_COMPLEX).add(Element.FLOAT, 0).add(Element.FLOAT, 4),
          new NaiveType(Datatype.DOUBLE_COMPLEX).add(Element.DOUBLE, 0).add(Element.DOUBLE, 8),
          new NaiveType(Datatype.INT_INT).add(Element.INT, 0).add(Element.INT, 4),
          new NaiveType(Datatype.SHORT_INT).add(Element.SHORT, 0).add(Element.INT, 4),
          new NaiveType(Datatype.LONG_INT).add(Element.LONG, 0).add(Element.INT, 8),
          new NaiveType(Datatype.FLOAT_INT).add(Element.FLOAT, 0).add(Element.INT, 4),
          new NaiveType(Datatype.DOUBLE_INT).add(Element.DOUBLE, 0).add(Element.INT, 8));

  private final Random random;
  private final List<NaiveType> leaves;
  private final int grain;

  /** Types of the given element only, laid out to fit its arrays; or of anything, for null. */
  RandomTypes(Random random, Element only) {
    this.random = random;
    leaves =
        PREDEFINED.stream()
            .filter(type -> only == null || type.datatype().elementMask() == only.mask())
            .toList();
    grain = only == null ? 1 : only.bytes();
  }

  /** The type of one element. */
  NaiveType first() {
    return leaves.getFirst();
  }

  NaiveType next(int depth) {
    if (depth == 0) {
      return leaves.get(random.nextInt(leaves.size()));
    }
    NaiveType item = next(depth - 1);
    if (item.length() > MAX_ENTRIES / 8) {
      return item;
    }
    NaiveType type =
        switch (random.nextInt(8)) {
          case 0 -> contiguous(item);
          case 1, 2 -> vector(item);
          case 3 -> indexed(item);
          case 4 -> struct(item, depth);
          case 5 -> resized(item);
          case 6 -> subarray(item);
          default -> distributed(item);
        };
    return type.length() > MAX_ENTRIES ? item : type;
  }

  private int count() {
    return switch (random.nextInt(12)) {
      case 0 -> 0;
      case 1, 2 -> random.nextInt(5, 22);
      default -> random.nextInt(1, 5);
    };
  }

  private NaiveType contiguous(NaiveType item) {
    int count = count();
    return new NaiveType(item.datatype().contiguous(count)).add(0, count, item);
  }

  private NaiveType vector(NaiveType item) {
    int count = count();
    int length = count();
    boolean inBytes = random.nextBoolean();
    long unit = inBytes ? 1 : item.extent();
    long stride = (length + random.nextInt(-1, 4)) * (random.nextInt(4) == 0 ? -1L : 1L);
    if (inBytes) {
      stride = stride * item.extent() + (long) grain * random.nextInt(3);
    }
    NaiveType type =
        new NaiveType(
            inBytes
                ? item.datatype().byteVector(count, length, stride)
                : item.datatype().vector(count, length, stride));
    for (int block = 0; block < count; block++) {
      type.add(block * stride * unit, length, item);
    }
    return type;
  }

  private NaiveType indexed(NaiveType item) {
    boolean inBytes = random.nextBoolean();
    boolean sameLength = random.nextBoolean();
    int length = count();
    long[] lengths = new long[count()];
    Arrays.setAll(lengths, _ -> sameLength ? length : count());
    long[] sizes = Arrays.stream(lengths).map(n -> inBytes ? n * item.extent() : n).toArray();
    long[] displacements = displacements(sizes, inBytes ? grain : 1);
    Datatype old = item.datatype();
    NaiveType type;
    if (sameLength) {
      type =
          new NaiveType(
              inBytes
                  ? old.byteBlockIndexed(length, displacements)
                  : old.blockIndexed(length, displacements));
    } else {
      type =
          new NaiveType(
              inBytes
                  ? old.byteIndexed(lengths, displacements)
                  : old.indexed(lengths, displacements));
    }
    for (int block = 0; block < lengths.length; block++) {
      type.add(displacements[block] * (inBytes ? 1 : item.extent()), lengths[block], item);
    }
    return type;
  }

  private NaiveType struct(NaiveType first, int depth) {
    NaiveType[] members = new NaiveType[random.nextInt(1, 5)];
    Arrays.setAll(members, member -> member == 0 ? first : next(random.nextInt(depth)));
    long[] lengths = new long[members.length];
    Arrays.setAll(lengths, _ -> count());
    long[] sizes = new long[members.length];
    Arrays.setAll(sizes, member -> lengths[member] * members[member].extent());
    long[] displacements = displacements(sizes, grain);
    Datatype[] types = Arrays.stream(members).map(NaiveType::datatype).toArray(Datatype[]::new);
    NaiveType type = new NaiveType(Datatype.struct(lengths, displacements, types));
    for (int member = 0; member < members.length; member++) {
      type.add(displacements[member], lengths[member], members[member]);
    }
    return type;
  }

  /** Blocks that touch, are evenly spaced, have random gaps, or lie anywhere. */
  private long[] displacements(long[] sizes, long unit) {
    int style = random.nextInt(4);
    long[] displacements = new long[sizes.length];
    long next = unit * random.nextInt(-8, 8);
    for (int block = 0; block < sizes.length; block++) {
      displacements[block] = style == 3 ? unit * random.nextInt(-40, 40) : next;
      next += sizes[block] + unit * (style == 2 ? random.nextInt(4) : style);
    }
    return displacements;
  }

  private NaiveType resized(NaiveType item) {
    long lowerBound = (long) grain * random.nextInt(-8, 8);
    long extent =
        (random.nextBoolean() ? item.extent() : 0) + (long) grain * random.nextInt(-4, 12);
    return new NaiveType(item.datatype().resized(lowerBound, extent))
        .add(0, 1, item)
        .mark(lowerBound, extent);
  }

  private NaiveType subarray(NaiveType item) {
    long[] sizes = random.longs(random.nextInt(1, 4), 1, 7).toArray();
    long[] subsizes = Arrays.stream(sizes).map(size -> Math.min(size, count())).toArray();
    long[] starts = new long[sizes.length];
    Arrays.setAll(starts, axis -> random.nextLong(sizes[axis] - subsizes[axis] + 1));
    ArrayOrder order = order();
    return select(
        item.datatype().subarray(sizes, subsizes, starts, order),
        item,
        sizes,
        order,
        point ->
            IntStream.range(0, sizes.length)
                .allMatch(d -> point[d] >= starts[d] && point[d] < starts[d] + subsizes[d]));
  }

  private NaiveType distributed(NaiveType item) {
    long[] sizes = random.longs(random.nextInt(1, 4), 1, 12).toArray();
    int[] grid = random.ints(sizes.length, 1, 4).toArray();
    Distribution[] distributions = new Distribution[sizes.length];
    long[] blocks = new long[sizes.length];
    int[] place = new int[sizes.length];
    int rank = 0;
    for (int axis = 0; axis < sizes.length; axis++) {
      int style = random.nextInt(grid[axis] == 1 ? 5 : 4);
      long share = Math.ceilDiv(sizes[axis], grid[axis]);
      long[] lengths = {share, share + random.nextInt(3), 1, random.nextInt(1, 6), sizes[axis]};
      blocks[axis] = lengths[style];
      distributions[axis] =
          switch (style) {
            case 0 -> Distribution.block();
            case 1 -> Distribution.block(blocks[axis]);
            case 2 -> Distribution.cyclic();
            case 3 -> Distribution.cyclic(blocks[axis]);
            default -> Distribution.none();
          };
      place[axis] = random.nextInt(grid[axis]);
      rank = rank * grid[axis] + place[axis];
    }
    ArrayOrder order = order();
    return select(
        item.datatype().distributedArray(rank, sizes, distributions, grid, order),
        item,
        sizes,
        order,
        point ->
            IntStream.range(0, sizes.length)
                .allMatch(d -> point[d] / blocks[d] % grid[d] == place[d]));
  }

  private ArrayOrder order() {
    return random.nextBoolean() ? ArrayOrder.C : ArrayOrder.FORTRAN;
  }

  /** Visits every point of an array in memory order, and keeps the chosen ones. */
  private static NaiveType select(
      Datatype datatype, NaiveType item, long[] sizes, ArrayOrder order, Predicate<long[]> chosen) {
    NaiveType type = new NaiveType(datatype);
    long points = Arrays.stream(sizes).reduce(1, Math::multiplyExact);
    long extent = item.extent();
    for (long index = 0; index < points; index++) {
      long[] point = new long[sizes.length];
      long rest = index;
      for (int step = 0; step < sizes.length; step++) {
        int axis = order == ArrayOrder.C ? sizes.length - 1 - step : step;
        point[axis] = rest % sizes[axis];
        rest /= sizes[axis];
      }
      if (chosen.test(point)) {
        type.add(index * extent, 1, item);
      }
    }
    return type.mark(0, points * extent);
  }
}
