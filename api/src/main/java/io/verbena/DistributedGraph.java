package io.verbena;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One rank's own edges of a directed graph. It answers for that rank, whichever is asked.
 * Immutable: any thread may use it.
 */
public final class DistributedGraph implements Topology {
  /** A weight is not negative. It is kept for the program, and has no effect. */
  public record Edge(int source, int destination, int weight) {
    public Edge(int source, int destination) {
      this(source, destination, 1);
    }
  }

  private final int[] sources;
  private final int[] sourceWeights;
  private final int[] destinations;
  private final int[] destinationWeights;

  private DistributedGraph(
      int[] sources, int[] sourceWeights, int[] destinations, int[] destinationWeights) {
    this.sources = sources.clone();
    this.sourceWeights = checked(sourceWeights.clone(), sources.length);
    this.destinations = destinations.clone();
    this.destinationWeights = checked(destinationWeights.clone(), destinations.length);
  }

  private static int[] checked(int[] weights, int edges) {
    if (weights.length != edges || Arrays.stream(weights).anyMatch(weight -> weight < 0)) {
      throw Mistakes.of(
          ErrorKind.TOPOLOGY, edges + " edges cannot have the weights " + Arrays.toString(weights));
    }
    return weights;
  }

  /** With every weight 1. Both ends of an edge must name it. */
  public static DistributedGraph of(int[] sources, int[] destinations) {
    return of(sources, ones(sources.length), destinations, ones(destinations.length));
  }

  public static DistributedGraph of(
      int[] sources, int[] sourceWeights, int[] destinations, int[] destinationWeights) {
    return new DistributedGraph(sources, sourceWeights, destinations, destinationWeights);
  }

  private static int[] ones(int length) {
    return IntStream.generate(() -> 1).limit(length).toArray();
  }

  @Override
  public int[] sources(int rank) {
    return sources.clone();
  }

  @Override
  public int[] destinations(int rank) {
    return destinations.clone();
  }

  public int[] sourceWeights() {
    return sourceWeights.clone();
  }

  public int[] destinationWeights() {
    return destinationWeights.clone();
  }

  @Override
  public String toString() {
    return "edges from " + Arrays.toString(sources) + " and to " + Arrays.toString(destinations);
  }
}
