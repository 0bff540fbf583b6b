package io.verbena;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Every rank's neighbours, known to all. Immutable: any thread may use it. */
public final class Graph implements Topology {
  private final int[][] neighbours;

  private Graph(int[][] neighbours) {
    this.neighbours = neighbours;
  }

  /**
   * Row r lists the neighbours of rank r. For the neighbourhood collectives, two ranks must list
   * each other equally often.
   */
  public static Graph of(int[]... neighbours) {
    int[][] copy = Arrays.stream(neighbours).map(int[]::clone).toArray(int[][]::new);
    for (int rank = 0; rank < copy.length; rank++) {
      for (int neighbour : copy[rank]) {
        if (neighbour < 0 || neighbour >= copy.length) {
          throw Mistakes.of(
              ErrorKind.TOPOLOGY,
              "rank %d has the neighbour %d in a graph of %d"
                  .formatted(rank, neighbour, copy.length));
        }
      }
    }
    return new Graph(copy);
  }

  /** How many ranks it has. */
  public int size() {
    return neighbours.length;
  }

  @Override
  public int[] sources(int rank) {
    if (rank < 0 || rank >= size()) {
      throw Mistakes.of(ErrorKind.RANK, rank + " is not a rank of " + this);
    }
    return neighbours[rank].clone();
  }

  @Override
  public int[] destinations(int rank) {
    return sources(rank);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Graph graph && Arrays.deepEquals(neighbours, graph.neighbours);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(neighbours);
  }

  @Override
  public String toString() {
    return "a graph of " + size();
  }
}
