package io.verbena;

/** Who is whose neighbour, for the neighbourhood collectives. Immutable: any thread may use it. */
public sealed interface Topology permits Cartesian, Graph, DistributedGraph {
  /** The ranks from which that one gets blocks, in their order. Some may be the null rank. */
  int[] sources(int rank);

  /** The ranks to which it sends. */
  int[] destinations(int rank);
}
