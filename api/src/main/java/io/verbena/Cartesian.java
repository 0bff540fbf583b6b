package io.verbena;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A grid of ranks, numbered with the last coordinate changing fastest. A rank's neighbours are, for
 * each dimension, the one before it and the one after. Immutable: any thread may use it.
 */
public final class Cartesian implements Topology {
  /** The two partners of a shift. Past an edge that does not wrap, they are the null rank. */
  public record Shift(int source, int destination) {}

  private final int[] dimensions;
  private final boolean[] periodic;
  private final int size;

  private Cartesian(int[] dimensions, boolean[] periodic) {
    if (dimensions.length != periodic.length) {
      throw refuse(
          "there are %d dimensions, but %d say whether they wrap"
              .formatted(dimensions.length, periodic.length));
    }
    long product = 1;
    for (int length : dimensions) {
      product *= length;
      if (length <= 0 || product > Integer.MAX_VALUE) {
        throw refuse("no grid has the dimensions " + Arrays.toString(dimensions));
      }
    }
    this.dimensions = dimensions;
    this.periodic = periodic;
    size = (int) product;
  }

  /** A grid in which no dimension wraps. */
  public static Cartesian of(int... dimensions) {
    return of(dimensions, new boolean[dimensions.length]);
  }

  /** A grid in which the periodic dimensions wrap around. */
  public static Cartesian of(int[] dimensions, boolean[] periodic) {
    return new Cartesian(dimensions.clone(), periodic.clone());
  }

  /**
   * Dimensions for so many ranks: each zero is replaced, so that the new lengths are as close as
   * can be and do not rise. {@code dimensionsFor(12, 0, 0)} is {4, 3}.
   */
  public static int[] dimensionsFor(int ranks, int... fixed) {
    int left = ranks;
    int free = 0;
    for (int length : fixed) {
      free += length == 0 ? 1 : 0;
      left = length == 0 ? left : length > 0 && left % length == 0 ? left / length : 0;
    }
    if (left <= 0 || (free == 0 && left != 1)) {
      throw refuse(ranks + " ranks do not fill a grid of " + Arrays.toString(fixed));
    }
    int[] factors = Factors.balanced(left, free);
    int[] dimensions = fixed.clone();
    for (int dimension = 0, next = 0; dimension < dimensions.length; dimension++) {
      if (dimensions[dimension] == 0) {
        dimensions[dimension] = factors[next++];
      }
    }
    return dimensions;
  }

  private static MpiException refuse(String cause) {
    return Mistakes.of(ErrorKind.TOPOLOGY, cause);
  }

  /** How many ranks it has. */
  public int size() {
    return size;
  }

  public int[] dimensions() {
    return dimensions.clone();
  }

  public boolean[] periodic() {
    return periodic.clone();
  }

  public int[] coordinates(int rank) {
    if (rank < 0 || rank >= size) {
      throw Mistakes.of(ErrorKind.RANK, rank + " is not a rank of " + this);
    }
    int[] coordinates = new int[dimensions.length];
    for (int dimension = dimensions.length - 1, rest = rank; dimension >= 0; dimension--) {
      coordinates[dimension] = rest % dimensions[dimension];
      rest /= dimensions[dimension];
    }
    return coordinates;
  }

  /** A coordinate outside its dimension wraps if that is periodic, and is refused if not. */
  public int rank(int... coordinates) {
    boolean inside = coordinates.length == dimensions.length;
    int rank = 0;
    for (int dimension = 0; inside && dimension < dimensions.length; dimension++) {
      int wrapped = Math.floorMod(coordinates[dimension], dimensions[dimension]);
      inside = periodic[dimension] || wrapped == coordinates[dimension];
      rank = rank * dimensions[dimension] + wrapped;
    }
    if (!inside) {
      throw refuse(Arrays.toString(coordinates) + " is no place in " + this);
    }
    return rank;
  }

  /** Whom a rank hears from and sends to, if all move their data so far along a dimension. */
  public Shift shift(int rank, int dimension, int distance) {
    if (dimension < 0 || dimension >= dimensions.length) {
      throw refuse(this + " has no dimension " + dimension);
    }
    return new Shift(moved(rank, dimension, -(long) distance), moved(rank, dimension, distance));
  }

  private int moved(int rank, int dimension, long distance) {
    int[] coordinates = coordinates(rank);
    long place = coordinates[dimension] + distance;
    coordinates[dimension] = Math.floorMod(place, dimensions[dimension]);
    return periodic[dimension] || place == coordinates[dimension]
        ? rank(coordinates)
        : Communicator.NULL_RANK;
  }

  /** The grid of the dimensions that are kept. */
  public Cartesian keep(boolean... kept) {
    if (kept.length != dimensions.length) {
      throw refuse(
          this + " has " + dimensions.length + " dimensions to keep or drop, not " + kept.length);
    }
    int[] chosen = IntStream.range(0, kept.length).filter(dimension -> kept[dimension]).toArray();
    boolean[] wraps = new boolean[chosen.length];
    for (int index = 0; index < chosen.length; index++) {
      wraps[index] = periodic[chosen[index]];
    }
    return new Cartesian(
        Arrays.stream(chosen).map(dimension -> dimensions[dimension]).toArray(), wraps);
  }

  @Override
  public int[] sources(int rank) {
    int[] neighbours = new int[2 * dimensions.length];
    Arrays.setAll(neighbours, side -> moved(rank, side / 2, side % 2 == 0 ? -1 : 1));
    return neighbours;
  }

  @Override
  public int[] destinations(int rank) {
    return sources(rank);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Cartesian grid
        && Arrays.equals(dimensions, grid.dimensions)
        && Arrays.equals(periodic, grid.periodic);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(dimensions) + Arrays.hashCode(periodic);
  }

  @Override
  public String toString() {
    return "the grid " + Arrays.toString(dimensions);
  }
}
