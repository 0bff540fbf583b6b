package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Blocks;
import io.verbena.Cartesian;
import io.verbena.Communicator;
import io.verbena.DistributedGraph;
import io.verbena.ErrorKind;
import io.verbena.Graph;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Topology;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes communicators that have a topology, after checking that all ranks see the same one. */
final class Topologies {
  private static final int EDGE_WORDS = 3;

  private Topologies() {}

  static @Nullable CoreCommunicator impose(
      CoreCommunicator parent, Topology topology, String call) {
    parent.requireGroups(1, call);
    int size = parent.size();
    int needed =
        topology instanceof Cartesian grid
            ? grid.size()
            : topology instanceof Graph graph ? graph.size() : size;
    if (needed > size) {
      throw parent.refuse(
          ErrorKind.TOPOLOGY,
          topology + " needs " + needed + " ranks, but there are " + size,
          call);
    }
    if (!isAgreed(parent, topology, call)) {
      String cause =
          topology instanceof DistributedGraph
              ? "some edge is named by only one of its ends"
              : "the ranks have passed different topologies";
      throw parent.refuse(ErrorKind.TOPOLOGY, cause, call);
    }
    return new Founding(parent, call)
        .split(parent.rank() < needed ? 0 : Communicator.UNDEFINED, 0, topology);
  }

  /** By sums of hashes, which cancel if each edge has both its ends, or all ranks have one hash. */
  private static boolean isAgreed(CoreCommunicator parent, Topology topology, String call) {
    int rank = parent.rank();
    long sum = 0;
    if (topology instanceof DistributedGraph graph) {
      for (int destination : graph.destinations(rank)) {
        sum += hash(rank, checked(parent, destination, call));
      }
      for (int source : graph.sources(rank)) {
        sum -= hash(checked(parent, source, call), rank);
      }
    } else {
      sum = hash(topology.hashCode(), rank) - hash(topology.hashCode(), (rank + 1) % parent.size());
    }
    return parent.allReduceLong(sum, Op.SUM) == 0;
  }

  private static long hash(int first, int second) {
    return new SplittableRandom((long) first << Integer.SIZE | second).nextLong();
  }

  private static int checked(CoreCommunicator parent, int rank, String call) {
    if (!Checks.isRank(rank, parent.size())) {
      throw parent.refuse(Checks.badRank(ErrorKind.RANK, "neighbour", rank, parent.size()), call);
    }
    return rank;
  }

  /**
   * Each edge is sent to both its ends, which keep them in the order of the ranks that named them.
   */
  static CoreCommunicator fromEdges(CoreCommunicator parent, List<DistributedGraph.Edge> edges) {
    String call = "withEdges()";
    parent.requireGroups(1, call);
    List<IntStream.Builder> byEnd =
        Stream.generate(IntStream::builder).limit(parent.size()).toList();
    for (DistributedGraph.Edge edge : edges) {
      if (edge.weight() < 0) {
        throw parent.refuse(ErrorKind.TOPOLOGY, edge + " has a negative weight", call);
      }
      IntStream.of(checked(parent, edge.source(), call), checked(parent, edge.destination(), call))
          .distinct()
          .forEach(
              end -> byEnd.get(end).add(edge.source()).add(edge.destination()).add(edge.weight()));
    }
    List<Span> blocks = byEnd.stream().map(words -> Span.of(words.build().toArray())).toList();
    long[] counts = blocks.stream().mapToLong(Span::count).toArray();
    parent.allToAll(Span.of(counts));
    int[] own = new int[Math.toIntExact(Arrays.stream(counts).sum())];
    parent.allToAllv(Blocks.of(blocks), Blocks.of(Span.of(own), counts));
    int rank = parent.rank();
    DistributedGraph graph =
        DistributedGraph.of(
            column(own, 1, rank, 0),
            column(own, 1, rank, 2),
            column(own, 0, rank, 1),
            column(own, 0, rank, 2));
    return requireNonNull(new Founding(parent, call).split(0, 0, graph));
  }

  /** One word of each edge that has this rank at the given end. */
  private static int[] column(int[] edges, int end, int rank, int word) {
    return IntStream.range(0, edges.length / EDGE_WORDS)
        .filter(edge -> edges[EDGE_WORDS * edge + end] == rank)
        .map(edge -> edges[EDGE_WORDS * edge + word])
        .toArray();
  }

  static CoreCommunicator subGrid(CoreCommunicator parent, boolean[] kept) {
    String call = "subGrid(" + Arrays.toString(kept) + ")";
    if (!(parent.topology() instanceof Cartesian grid)) {
      throw parent.refuse(ErrorKind.TOPOLOGY, "the communicator has no grid", call);
    }
    Cartesian smaller = grid.keep(kept);
    if (!isAgreed(parent, smaller, call)) {
      throw parent.refuse(ErrorKind.TOPOLOGY, "the ranks keep different dimensions", call);
    }
    int[] corner = grid.coordinates(parent.rank());
    Arrays.setAll(corner, dimension -> kept[dimension] ? 0 : corner[dimension]);
    return requireNonNull(new Founding(parent, call).split(grid.rank(corner), 0, smaller));
  }

  /** A graph may have edges that lead only one way, but then no block could answer them. */
  static @Nullable Fault objectionToExchange(Topology topology, int rank) {
    if (topology instanceof Graph graph) {
      int[] neighbours = graph.sources(rank);
      for (int neighbour : neighbours) {
        if (count(graph.sources(neighbour), rank) != count(neighbours, neighbour)) {
          return new Fault(
              ErrorKind.TOPOLOGY,
              "ranks " + rank + " and " + neighbour + " do not list each other equally often");
        }
      }
    }
    return null;
  }

  private static long count(int[] ranks, int wanted) {
    return Arrays.stream(ranks).filter(rank -> rank == wanted).count();
  }
}
