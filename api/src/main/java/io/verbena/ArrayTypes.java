package io.verbena;

import static java.lang.Math.multiplyExact;

import java.util.Arrays;

/** The type maps of parts of multidimensional arrays, built from the fastest dimension outwards. */
final class ArrayTypes {
  private ArrayTypes() {}

  static TypeMap subarray(
      TypeMap item, long[] sizes, long[] subsizes, long[] starts, ArrayOrder order) {
    checkDimensions(sizes, "subsizes", subsizes.length);
    checkDimensions(sizes, "starts", starts.length);
    TypeMap map = item;
    for (int step = 0; step < sizes.length; step++) {
      int dimension = dimension(order, step, sizes.length);
      long size = sizes[dimension];
      long subsize = subsizes[dimension];
      long start = starts[dimension];
      if (subsize < 0 || start < 0 || start > size - subsize) {
        throw new MpiException(
            ErrorKind.TYPE,
            "dimension %d: %d items from index %d do not lie within its %d"
                .formatted(dimension, subsize, start, size));
      }
      long extent = map.extent();
      map =
          new TypeMap.Joiner(1)
              .add(multiplyExact(start, extent), subsize, map)
              .join()
              .resized(0, multiplyExact(size, extent));
    }
    return map;
  }

  static TypeMap distributed(
      TypeMap item,
      int rank,
      long[] sizes,
      Distribution[] distributions,
      int[] grid,
      ArrayOrder order) {
    checkDimensions(sizes, "distributions", distributions.length);
    checkDimensions(sizes, "grid sizes", grid.length);
    int[] coordinates = coordinates(rank, grid);
    TypeMap map = item;
    for (int step = 0; step < sizes.length; step++) {
      int dimension = dimension(order, step, sizes.length);
      long size = sizes[dimension];
      long block = distributions[dimension].cyclicBlockLength(dimension, size, grid[dimension]);
      map = cyclic(map, size, block, coordinates[dimension], grid[dimension]);
    }
    return map;
  }

  /** Every {@code processes}th block of a dimension, whose last block may be short. */
  private static TypeMap cyclic(TypeMap item, long size, long block, int process, int processes) {
    long extent = item.extent();
    long dimensionBytes = multiplyExact(size, extent);
    long blockBytes = block * extent;
    long wholeBlocks = size / block;
    long owned = Math.ceilDiv(wholeBlocks - process, processes);
    TypeMap.Joiner joiner = new TypeMap.Joiner(2);
    if (owned > 0) {
      long stride = owned == 1 ? 0 : processes * blockBytes;
      joiner.add(process * blockBytes, 1, item.contiguous(block).repeat(owned, stride));
    }
    if (wholeBlocks % processes == process) {
      joiner.add(wholeBlocks * blockBytes, size % block, item);
    }
    return joiner.join().resized(0, dimensionBytes);
  }

  /** MPI numbers a process grid in row-major order, whatever the order of the array. */
  private static int[] coordinates(int rank, int[] grid) {
    int[] coordinates = new int[grid.length];
    int rest = rank;
    for (int dimension = grid.length - 1; dimension >= 0; dimension--) {
      if (grid[dimension] < 1) {
        throw new MpiException(
            ErrorKind.TYPE,
            "dimension %d: the grid has %d processes".formatted(dimension, grid[dimension]));
      }
      coordinates[dimension] = rest % grid[dimension];
      rest /= grid[dimension];
    }
    if (rank < 0 || rest != 0) {
      throw new MpiException(
          ErrorKind.RANK, "rank " + rank + " is not in a grid of " + Arrays.toString(grid));
    }
    return coordinates;
  }

  private static int dimension(ArrayOrder order, int step, int dimensions) {
    return switch (order) {
      case C -> dimensions - 1 - step;
      case FORTRAN -> step;
    };
  }

  private static void checkDimensions(long[] sizes, String others, int length) {
    if (sizes.length == 0 || sizes.length != length) {
      throw new MpiException(
          ErrorKind.TYPE,
          "%d sizes and %d %s: an array needs one of each for each of its one or more dimensions"
              .formatted(sizes.length, length, others));
    }
    for (int dimension = 0; dimension < sizes.length; dimension++) {
      if (sizes[dimension] < 1) {
        throw new MpiException(
            ErrorKind.COUNT,
            "dimension %d: the size must be positive, not %d"
                .formatted(dimension, sizes[dimension]));
      }
    }
  }
}
