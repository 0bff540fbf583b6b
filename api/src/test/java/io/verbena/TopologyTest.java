package io.verbena;

import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.ErrorKind.TOPOLOGY;
import static io.verbena.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Cartesian.Shift;
import org.junit.jupiter.api.Test;

class TopologyTest {
  /** Two rows of three, each of which is a ring. */
  private static final Cartesian TUBE = Cartesian.of(new int[] {2, 3}, new boolean[] {false, true});

  @Test
  void theLastCoordinateChangesFastest() {
    for (int rank = 0; rank < 6; rank++) {
      assertThat(TUBE.coordinates(rank)).containsExactly(rank / 3, rank % 3);
      assertThat(TUBE.rank(rank / 3, rank % 3 - 6)).isEqualTo(rank);
    }
    assertThat(Cartesian.of().size()).isEqualTo(1);
    assertThat(Cartesian.of().rank()).isZero();
  }

  @Test
  void shiftsWrapOrEndAtTheNullRank() {
    assertThat(TUBE.shift(3, 1, 1)).isEqualTo(new Shift(5, 4));
    assertThat(TUBE.shift(3, 1, -4)).isEqualTo(new Shift(4, 5));
    assertThat(TUBE.shift(3, 1, Integer.MIN_VALUE)).isEqualTo(new Shift(5, 4));
    assertThat(TUBE.shift(3, 0, 1)).isEqualTo(new Shift(0, NULL_RANK));
    assertThat(TUBE.shift(3, 0, 0)).isEqualTo(new Shift(3, 3));
    assertThat(TUBE.sources(3)).containsExactly(0, NULL_RANK, 5, 4);
    assertThat(TUBE.destinations(2)).containsExactly(NULL_RANK, 5, 1, 0);
  }

  @Test
  void keepsDimensionsWithTheirWrapping() {
    assertThat(TUBE.keep(true, false)).isEqualTo(Cartesian.of(2));
    assertThat(TUBE.keep(false, true)).isNotEqualTo(Cartesian.of(3));
    assertThat(TUBE.keep(true, true)).isEqualTo(TUBE).hasSameHashCodeAs(TUBE);
  }

  @Test
  void dimensionsAreAsCloseAsCanBe() {
    assertThat(Cartesian.dimensionsFor(6, 0, 3, 0)).containsExactly(2, 3, 1);
    assertThat(Cartesian.dimensionsFor(72, 0, 0)).containsExactly(9, 8);
    assertThat(Cartesian.dimensionsFor(1)).isEmpty();
    assertThat(Cartesian.dimensionsFor(Integer.MAX_VALUE, 0, 0)).endsWith(1);
    assertThat(Cartesian.dimensionsFor(1 << 30, new int[30])).containsOnly(2);
    for (int ranks = 1; ranks <= 400; ranks++) {
      int[] found = Cartesian.dimensionsFor(ranks, 0, 0, 0);
      assertThat(found[0] * found[1] * found[2]).isEqualTo(ranks);
      assertThat(found[1]).isBetween(found[2], found[0]);
      assertThat(found[0] - found[2]).as("the gap for %d", ranks).isEqualTo(leastGap(ranks));
    }
  }

  private static int leastGap(int ranks) {
    int least = ranks;
    for (int small = 1; small * small * small <= ranks; small++) {
      for (int middle = small; small * middle * middle <= ranks; middle++) {
        if (ranks % (small * middle) == 0) {
          least = Math.min(least, ranks / (small * middle) - small);
        }
      }
    }
    return least;
  }

  @Test
  void refusesGridsAndPlacesThatCannotBe() {
    assertRefused(() -> Cartesian.of(2, 0), TOPOLOGY, "[2, 0]");
    assertRefused(() -> Cartesian.of(-2, -2), TOPOLOGY, "[-2, -2]");
    assertRefused(() -> Cartesian.of(65_536, 65_536), TOPOLOGY, "65536");
    assertRefused(() -> Cartesian.of(new int[] {2}, new boolean[3]), TOPOLOGY, "1", "3");
    assertRefused(() -> Cartesian.dimensionsFor(7, 0, 3, 0), TOPOLOGY, "7", "[0, 3, 0]");
    assertRefused(() -> Cartesian.dimensionsFor(12, 2, 3), TOPOLOGY, "12");
    assertRefused(() -> Cartesian.dimensionsFor(0, 0), TOPOLOGY, "0 ranks");
    assertRefused(() -> Cartesian.dimensionsFor(4, -2, 0), TOPOLOGY, "-2");
    assertRefused(() -> TUBE.rank(2, 0), TOPOLOGY, "[2, 0]");
    assertRefused(() -> TUBE.rank(1), TOPOLOGY, "[1]");
    assertRefused(() -> TUBE.shift(0, 2, 1), TOPOLOGY, "dimension 2");
    assertRefused(() -> TUBE.keep(true), TOPOLOGY, "not 1");
    assertRefused(() -> TUBE.coordinates(6), ErrorKind.RANK, "6");
  }

  @Test
  void aGraphKeepsOrderAndRepeatsButNoArray() {
    int[][] rows = {{1, 0, 1}, {0, 0}};
    Graph graph = Graph.of(rows);
    rows[0][0] = 0;
    graph.sources(0)[1] = 1;

    assertThat(graph.destinations(0)).containsExactly(1, 0, 1);
    assertThat(graph)
        .isNotEqualTo(Graph.of(rows))
        .isEqualTo(Graph.of(new int[][] {{1, 0, 1}, {0, 0}}));
    assertRefused(() -> graph.sources(2), ErrorKind.RANK, "2");
    assertRefused(() -> Graph.of(new int[] {0}, new int[] {7}), TOPOLOGY, "rank 1", "7");
  }

  @Test
  void aDistributedGraphHasAWeightForEachEdge() {
    int[] two = {4, 2};
    DistributedGraph graph = DistributedGraph.of(two, new int[] {3});

    assertThat(graph.sources(0)).containsExactly(4, 2);
    assertThat(graph.destinations(0)).containsExactly(3);
    assertThat(graph.sourceWeights()).containsExactly(1, 1);
    assertRefused(() -> DistributedGraph.of(two, new int[1], two, two), TOPOLOGY, "2 edges");
    assertRefused(() -> DistributedGraph.of(two, two, two, new int[] {0, -1}), TOPOLOGY, "-1");
  }
}
