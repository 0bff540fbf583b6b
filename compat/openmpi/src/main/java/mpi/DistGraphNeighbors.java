package mpi;

import io.verbena.DistributedGraph;

/** One rank's edges in a distributed graph. Immutable: any thread may use it. */
public final class DistGraphNeighbors {
  private final int[] sources;
  private final int[] sourceWeights;
  private final int[] destinations;
  private final int[] destinationWeights;
  private final boolean isWeighted;

  DistGraphNeighbors(DistributedGraph graph, int rank, boolean isWeighted) {
    sources = graph.sources(rank);
    sourceWeights = graph.sourceWeights();
    destinations = graph.destinations(rank);
    destinationWeights = graph.destinationWeights();
    this.isWeighted = isWeighted;
  }

  public int getInDegree() {
    return sources.length;
  }

  public int getOutDegree() {
    return destinations.length;
  }

  public boolean isWeighted() {
    return isWeighted;
  }

  public int getSource(int i) {
    return sources[i];
  }

  public int getSourceWeight(int i) {
    return sourceWeights[i];
  }

  public int getDestination(int i) {
    return destinations[i];
  }

  public int getDestinationWeight(int i) {
    return destinationWeights[i];
  }
}
