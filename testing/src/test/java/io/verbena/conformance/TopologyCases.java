package io.verbena.conformance;

import static io.verbena.conformance.BadCollectiveCases.refused;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectUsable;
import static io.verbena.conformance.CommunicatorCases.jobRanks;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Cartesian;
import io.verbena.Communicator;
import io.verbena.DistributedGraph;
import io.verbena.DistributedGraph.Edge;
import io.verbena.ErrorKind;
import io.verbena.Graph;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Topology;
import java.util.List;
import java.util.stream.IntStream;

/** Communicators with topologies, and the collectives among neighbours. */
final class TopologyCases {
  private TopologyCases() {}

  private static void sweep(Communicator world, Topology topology) {
    try (Communicator made = world.withTopology(topology)) {
      if (made != null) {
        assertThat(made.rank()).isEqualTo(world.rank());
        CollectiveTrial.sweep(
            made, Collective.NEIGHBOURLY, 10 * made.size(), 0, 8, 61, 1000, 70_000);
      }
    }
  }

  /** Where a dimension that wraps has length 1 or 2, both sides are the same rank. */
  @Case(ranks = 4)
  static void neighboursInGrids(Communicator world) {
    sweep(world, Cartesian.of(4));
    sweep(world, Cartesian.of(new int[] {3}, new boolean[] {true}));
    sweep(world, Cartesian.of(new int[] {2, 1, 2}, new boolean[] {true, true, false}));
    sweep(world, Cartesian.of(1, 1));
    sweep(world, Cartesian.of());
  }

  @Case
  static void whatLeavesByOneSideArrivesByTheOther(Communicator world) {
    try (Communicator grid =
        world.withTopology(Cartesian.of(new int[] {2, 1, 1}, new boolean[] {true, true, false}))) {
      int own = 10 * grid.rank();
      int other = 10 - own;
      int[] result = {-1, -1, -1, -1, -1, -1};
      grid.neighbourAllToAll(Span.of(IntStream.range(own, own + 6).toArray()), Span.of(result));
      assertThat(result).containsExactly(other + 1, other, own + 3, own + 2, -1, -1);
    }
  }

  /** With repeated edges, loops, and ranks that only send, only receive or do neither. */
  @Case(ranks = 5)
  static void neighboursInGraphs(Communicator world) {
    sweep(world, Graph.of(new int[][] {{1, 2, 1, 0}, {0, 2, 0}, {1, 0}, {}}));
    int[][] sources = {{}, {0, 2, 0, 1}, {1, 0}, {}, {2, 1, 2, 2}};
    int[][] destinations = {{1, 2, 1}, {4, 1, 2}, {4, 4, 1, 4}, {}, {}};
    sweep(world, DistributedGraph.of(sources[world.rank()], destinations[world.rank()]));
  }

  @Case(ranks = 3)
  static void anyRankMayNameAnEdge(Communicator world) {
    List<List<Edge>> named =
        List.of(
            List.of(new Edge(1, 2, 12), new Edge(2, 2, 22)),
            List.of(),
            List.of(new Edge(1, 2, 12), new Edge(0, 1), new Edge(2, 0, 0)));
    try (Communicator reversed = world.split(0, -world.rank());
        Communicator made = reversed.withEdges(named.get(reversed.rank()))) {
      int rank = made.rank();
      DistributedGraph graph = (DistributedGraph) made.topology();
      assertThat(edges(graph.sources(rank), graph.sourceWeights()))
          .isEqualTo(List.of("[2:0]", "[0:1]", "[1:12, 1:12, 2:22]").get(rank));
      assertThat(edges(graph.destinations(rank), graph.destinationWeights()))
          .isEqualTo(List.of("[1:1]", "[2:12, 2:12]", "[0:0, 2:22]").get(rank));
      CollectiveTrial.sweep(made, Collective.NEIGHBOURLY, 0, 8);
    }
  }

  private static String edges(int[] ranks, int[] weights) {
    return IntStream.range(0, ranks.length)
        .mapToObj(edge -> ranks[edge] + ":" + weights[edge])
        .sorted()
        .toList()
        .toString();
  }

  @Case(ranks = 8)
  static void gridsCutIntoRowsAndColumns(Communicator world) {
    Cartesian shape = Cartesian.of(new int[] {2, 3}, new boolean[] {false, true});
    try (Communicator grid = world.withTopology(shape)) {
      assertThat(grid == null).isEqualTo(world.rank() >= 6);
      if (grid == null) {
        return;
      }
      try (Communicator row = grid.subGrid(false, true);
          Communicator column = grid.subGrid(true, false);
          Communicator point = grid.subGrid(false, false);
          Communicator copy = grid.duplicate();
          Communicator part = grid.split(0, 0)) {
        int first = world.rank() / 3 * 3;
        assertThat(jobRanks(row.group())).containsExactly(first, first + 1, first + 2);
        assertThat(row.topology()).isEqualTo(Cartesian.of(new int[] {3}, new boolean[] {true}));
        assertThat(column.allReduceLong(world.rank(), Op.SUM)).isEqualTo(world.rank() % 3 * 2 + 3);
        assertThat(point.size()).isEqualTo(1);
        assertThat(point.topology()).isEqualTo(Cartesian.of());
        assertThat(copy.topology()).isEqualTo(shape);
        assertThat(part.topology()).isNull();
      }
    }
  }

  @Case(ranks = 3)
  static void mistakes(Communicator world) {
    ErrorKind kind = ErrorKind.TOPOLOGY;
    int[] none = {};
    expectRefusal(kind, () -> world.withTopology(Cartesian.of(2, 2)), 3);
    expectRefusal(kind, () -> world.withTopology(Graph.of(new int[4][0])), 4, 3);
    expectRefusal(
        ErrorKind.RANK, () -> world.withTopology(DistributedGraph.of(new int[] {7}, none)), 7);
    expectRefusal(ErrorKind.RANK, () -> world.withEdges(List.of(new Edge(0, 7))), 7);
    expectRefusal(kind, () -> world.withEdges(List.of(new Edge(0, 1, -7))), -7);
    expectRefusal(kind, () -> world.subGrid(true));
    Span two = Span.of(new int[2]);
    try (Communicator line = world.withTopology(Cartesian.of(3));
        Communicator lopsided = world.withTopology(Graph.of(new int[][] {{1}, {0, 2}, {}}))) {
      expectRefusal(kind, () -> line.subGrid(true, false), 2);
      Span odd = Span.of(new int[5]);
      refused(
          line, ErrorKind.COUNT, "neighbourAllGather", on -> on.neighbourAllGather(two, odd), 5);
      refused(line, ErrorKind.BUFFER, "neighbourAllToAll", on -> on.neighbourAllToAll(two, two));
      refused(
          lopsided,
          kind,
          "neighbourAllToAll",
          on -> on.neighbourAllToAll(two, Span.of(new int[2])));
      expectUsable(line);
    }
  }
}
