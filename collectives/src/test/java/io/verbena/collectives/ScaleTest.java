package io.verbena.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.collectives.Job.Layout;
import io.verbena.collectives.SimulationTest.Forced;
import io.verbena.collectives.Simulator.Mode;
import io.verbena.collectives.Step.Action;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plans for 4,096 ranks. Those in which every rank has steps for every other would take gigabytes,
 * so they run for fewer, and at full size only some ranks' are compared.
 */
class ScaleTest {
  private static final int RANKS = 4096;
  private static final int FEWER_RANKS = 257;

  static Stream<Forced> all() {
    return SimulationTest.everyAlgorithm().stream();
  }

  private static boolean isQuadratic(Forced forced) {
    return switch (forced.algorithm()) {
      case RING, PAIRWISE -> true;
      case BRUCK -> forced.kind() == Kind.ALL_TO_ALL;
      case LINEAR ->
          !Job.hasRoot(forced.kind())
              && forced.kind() != Kind.BARRIER
              && forced.kind() != Kind.ALL_REDUCE;
      default -> false;
    };
  }

  @ParameterizedTest
  @MethodSource("all")
  void runs(Forced forced) {
    boolean meets = forced.algorithm() == Algorithm.DIRECT;
    int size = meets ? Tuning.MOST_RANKS_MEETING : isQuadratic(forced) ? FEWER_RANKS : RANKS;
    List<Team> teams = (meets ? Layout.SHARED : Layout.FOUR_EACH).teams(size);
    boolean commutative =
        List.of(Algorithm.RING, Algorithm.RABENSEIFNER, Algorithm.RECURSIVE_HALVING)
            .contains(forced.algorithm());
    Job job =
        new Job(forced.kind(), teams, 0, commutative, Job.hasUnknownSizes(forced.kind()) ? -1 : 8);
    check(job, forced.algorithm(), meets && forced.kind() == Kind.REDUCE);
    if (forced.algorithm() == Algorithm.TWO_LEVEL && Recipe.isVector(forced.kind())) {
      check(new Job(forced.kind(), teams, 0, true, 8), Algorithm.TWO_LEVEL, true);
    }
  }

  @ParameterizedTest
  @MethodSource("io.verbena.collectives.SimulationTest#twoGroups")
  void runsBetweenTwoGroups(Kind kind) {
    List<Team> teams = SimulationTest.teamsOfTwoGroups(RANKS - 3, 3);
    check(
        new Job(kind, teams, RANKS - 1, false, Job.hasUnknownSizes(kind) ? -1 : 8),
        Algorithm.TWO_GROUPS,
        false);
  }

  @Test
  void runsInAGrid() {
    check(
        new Job(Kind.NEIGHBOUR_ALL_TO_ALL, SimulationTest.grid(64, 64, true), 0, true, -1),
        Algorithm.LINEAR,
        false);
  }

  /** It goes past {@link Plans}, so that ranks can share the table of hosts. */
  private static void check(Job job, Algorithm algorithm, boolean sliced) {
    Hosts hosts = new Hosts(job.teams().getFirst());
    List<Plan> plans =
        job.each(
            rank ->
                new Recipe(
                        job.teams().get(rank), hosts, algorithm, job.commutative(), false, sliced)
                    .build(job.kind(), job.rootAsNamedBy(rank)));
    Trial trial = new Trial(job, plans);
    trial.checkForm();
    trial.check(Mode.SHARING, 16);
  }

  static Stream<Forced> quadratic() {
    return all().filter(ScaleTest::isQuadratic);
  }

  @ParameterizedTest
  @MethodSource("quadratic")
  void sampledRanksAgreeAndKeepTheFormula(Forced forced) {
    List<Team> teams = Layout.APART.teams(RANKS);
    int[] sample = {0, 1, 2, 2047, 2048, 4094, 4095};
    List<Plan> plans =
        IntStream.of(sample)
            .mapToObj(
                rank ->
                    new Plans(teams.get(rank), Choices.parse(forced.setting()))
                        .plan(forced.kind(), 8, 0, true, true))
            .toList();
    boolean isBruck = forced.algorithm() == Algorithm.BRUCK;
    int messages =
        isBruck ? Cost.log(RANKS, 2) : (forced.kind() == Kind.ALL_REDUCE ? 2 : 1) * (RANKS - 1);
    for (int from = 0; from < sample.length; from++) {
      Plan plan = plans.get(from);
      List<Step> sends =
          plan.steps().stream().filter(step -> step.action() == Action.SEND).toList();
      assertThat(sends.size()).isEqualTo(messages);
      assertThat(sends.stream().mapToInt(ScaleTest::parts).sum())
          .isEqualTo(isBruck ? messages * RANKS / 2 : messages);
      for (int to = 0; to < sample.length; to++) {
        assertThat(messages(plan, Action.SEND, sample[to]))
            .isEqualTo(messages(plans.get(to), Action.RECEIVE, sample[from]));
      }
    }
  }

  private static List<Integer> messages(Plan plan, Action action, int peer) {
    return plan.steps().stream()
        .filter(step -> step.action() == action && step.peer() == peer)
        .map(ScaleTest::parts)
        .toList();
  }

  private static int parts(Step step) {
    Slice slice = step.action() == Action.SEND ? step.from() : step.to();
    return slice.end() - slice.first();
  }
}
