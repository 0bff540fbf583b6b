package io.verbena.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.collectives.Job.Layout;
import io.verbena.collectives.Simulator.Mode;
import io.verbena.collectives.Simulator.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every plan in the {@link Simulator}, for up to 65 ranks. */
class SimulationTest {
  private static final int MOST_RANKS = 65;
  private static final long SMALL = 8;
  private static final long LARGE = 64 << 10;
  private static final Choices AUTO = Choices.parse("auto");

  private static final Set<Kind> NEIGHBOURLY =
      EnumSet.range(Kind.NEIGHBOUR_ALL_GATHER, Kind.NEIGHBOUR_ALL_TO_ALL);
  private static final Set<Kind> IN_ONE_GROUP_ONLY =
      EnumSet.of(Kind.SCAN, Kind.EXCLUSIVE_SCAN, Kind.ALL_TO_ALL_IN_PLACE);

  /** An algorithm for a kind, and the setting that asks for it. */
  record Forced(Kind kind, Algorithm algorithm, String setting) {}

  private final Random random = new Random(4);

  static List<Forced> everyAlgorithm() {
    List<Forced> all = new ArrayList<>();
    for (Choices.Collective collective : Choices.COLLECTIVES) {
      for (Kind kind : collective.kinds()) {
        for (Algorithm algorithm : collective.algorithms()) {
          if (kind != Kind.ALL_TO_ALL_IN_PLACE || algorithm != Algorithm.BRUCK) {
            all.add(new Forced(kind, algorithm, collective + "=" + algorithm));
          }
        }
      }
    }
    for (Kind kind : EnumSet.range(Kind.GATHER_V, Kind.ALL_TO_ALL_V)) {
      all.add(new Forced(kind, Algorithm.LINEAR, "auto"));
    }
    return all;
  }

  @ParameterizedTest
  @MethodSource
  void everyAlgorithm(Forced forced) {
    Choices choices = Choices.parse(forced.setting);
    boolean isTwoLevel = forced.algorithm == Algorithm.TWO_LEVEL;
    boolean hasTwoForms =
        Recipe.isVector(forced.kind)
            && (isTwoLevel
                || (forced.algorithm == Algorithm.DIRECT && forced.kind == Kind.ALL_REDUCE));
    for (int size = 1; size <= MOST_RANKS; size++) {
      Layout other = List.of(Layout.UNEVEN_RANGES, Layout.CYCLIC, Layout.SCATTERED).get(size % 3);
      for (Layout layout : isTwoLevel ? List.of(Layout.FOUR_EACH, other) : List.of(Layout.SHARED)) {
        for (long bytes : hasTwoForms ? new long[] {SMALL, LARGE} : new long[] {SMALL}) {
          for (Job job : jobs(forced.kind, layout.teams(size), bytes)) {
            Trial trial = new Trial(job, job.plans(choices));
            trial.checkInEveryMode();
            if (size > 1 && job.commutative() && layout != other) {
              assertThat(trial.algorithm()).isEqualTo(forced.algorithm);
            }
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void defaults(Layout layout) {
    for (Kind kind : EnumSet.range(Kind.BARRIER, Kind.ALL_GATHER_V)) {
      for (int size : new int[] {1, 2, 3, 8, 13}) {
        long unknown = kind == Kind.ALL_TO_ALL_IN_PLACE ? -1 : 0;
        for (long bytes : new long[] {unknown, 4 << 10, LARGE, 1 << 20, Long.MAX_VALUE}) {
          Job job = pick(jobs(kind, layout.teams(size), bytes));
          new Trial(job, job.plans(AUTO)).checkInEveryMode();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("everyAlgorithm")
  void wholesAreNeverCut(Forced forced) {
    if (Recipe.isVector(forced.kind) || Job.hasUnknownSizes(forced.kind)) {
      for (Layout layout : List.of(Layout.SHARED, Layout.FOUR_EACH, Layout.CYCLIC)) {
        for (int size : new int[] {1, 2, 7, 12}) {
          for (Job job : jobs(forced.kind, layout.teams(size), -1)) {
            checkWholes(job, Choices.parse(forced.setting));
          }
        }
      }
    }
  }

  private static void checkWholes(Job job, Choices choices) {
    Trial trial = new Trial(job, job.plansOfWholes(choices));
    trial.checkInEveryMode();
    assertThat(trial.algorithm()).isNotEqualTo(Algorithm.DIRECT);
    assertThat(trial.plans())
        .allMatch(plan -> plan.parts() == 1 && plan.passBytes() == Long.MAX_VALUE)
        .allMatch(plan -> plan.steps().stream().allMatch(Trial::namesSingleParts));
  }

  static Stream<Kind> twoGroups() {
    return Arrays.stream(Kind.values())
        .filter(kind -> !NEIGHBOURLY.contains(kind) && !IN_ONE_GROUP_ONLY.contains(kind));
  }

  @ParameterizedTest
  @MethodSource
  void twoGroups(Kind kind) {
    Choices ignored = Choices.parse("allreduce=ring, barrier=direct, gather=binomial");
    for (int size = 1; size <= MOST_RANKS; size++) {
      List<Team> teams = teamsOfTwoGroups(size, 1 + random.nextInt(size % 8 == 0 ? MOST_RANKS : 5));
      for (Job job : jobs(kind, teams, size % 2 == 0 ? SMALL : LARGE)) {
        new Trial(job, job.plans(ignored)).checkInEveryMode();
        if (size < 8 && (Recipe.isVector(kind) || Job.hasUnknownSizes(kind))) {
          checkWholes(job, ignored);
        }
      }
    }
  }

  static List<Team> teamsOfTwoGroups(int first, int second) {
    return Stream.concat(
            Layout.SHARED.teams(first, second).stream(), Layout.APART.teams(second, first).stream())
        .toList();
  }

  @Test
  void aVectorCrossesBetweenTwoGroupsOnce() {
    List<Team> teams = teamsOfTwoGroups(13, 4);
    assertThat(outcome(new Job(Kind.BROADCAST, teams, 16, true, SMALL), AUTO))
        .extracting(Outcome::rounds, Outcome::cells)
        .containsExactly(1 + 4, 13 * 8L);
    assertThat(outcome(new Job(Kind.REDUCE, teams, 5, true, SMALL), AUTO))
        .extracting(Outcome::rounds, Outcome::cells)
        .containsExactly(2 + 1, 4 * 8L);
    assertThat(outcome(new Job(Kind.ALL_REDUCE, teams, 0, true, SMALL), AUTO))
        .extracting(Outcome::rounds, Outcome::cells)
        .containsExactly(4 + 1 + 4, (2 * 12 + 2 + 2 * 3) * 8L);
  }

  @Test
  void aVectorEntersOrLeavesEachHostOnce() {
    for (Kind kind : List.of(Kind.BROADCAST, Kind.REDUCE)) {
      Job job = new Job(kind, Layout.CYCLIC.teams(20), 7, true, SMALL);
      assertThat(outcome(job, AUTO).cellsBetweenHosts()).isEqualTo(2 * 8);
    }
  }

  private static Outcome outcome(Job job, Choices choices) {
    return new Trial(job, job.plans(choices)).run(Mode.APART, 8);
  }

  @Test
  void neighboursInGrids() {
    for (int rows = 1; rows <= 5; rows++) {
      for (int columns = 1; columns <= 13; columns++) {
        checkNeighbours(grid(rows, columns, true));
        checkNeighbours(grid(rows, columns, false));
      }
    }
  }

  static List<Team> grid(int rows, int columns, boolean periodic) {
    int size = rows * columns;
    int[] hosts = new int[size];
    List<Team> teams = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      int[] around = new int[4];
      for (int side = 0; side < 4; side++) {
        int step = side % 2 == 0 ? -1 : 1;
        int row = rank / columns + (side < 2 ? step : 0);
        int column = rank % columns + (side < 2 ? 0 : step);
        boolean isInside = row >= 0 && row < rows && column >= 0 && column < columns;
        around[side] =
            periodic || isInside
                ? Math.floorMod(row, rows) * columns + Math.floorMod(column, columns)
                : -1;
      }
      teams.add(new Team(rank, size, 0, hosts, true, false, around, around, true));
    }
    return teams;
  }

  @Test
  void neighboursInGraphsWithLoopsAndRepeatedEdges() {
    for (int ranks = 1; ranks <= MOST_RANKS; ranks++) {
      int size = ranks;
      int[] from = random.ints(2L * size + 4, 0, size).toArray();
      int[] to = random.ints(from.length, 0, size).toArray();
      checkNeighbours(
          IntStream.range(0, size)
              .mapToObj(
                  rank ->
                      new Team(
                          rank,
                          size,
                          0,
                          new int[size],
                          true,
                          false,
                          ends(to, rank, from),
                          ends(from, rank, to),
                          false))
              .toList());
    }
  }

  /** The far ends of the edges whose near end is a rank. */
  private static int[] ends(int[] near, int rank, int[] far) {
    return IntStream.range(0, near.length)
        .filter(edge -> near[edge] == rank)
        .map(edge -> far[edge])
        .toArray();
  }

  private static void checkNeighbours(List<Team> teams) {
    for (Kind kind : NEIGHBOURLY) {
      Job job = new Job(kind, teams, 0, true, -1);
      new Trial(job, job.plans(AUTO)).checkInEveryMode();
    }
  }

  /** Every root of a small team and three of a large one, with both kinds of operation. */
  private List<Job> jobs(Kind kind, List<Team> teams, long bytes) {
    int ranks = teams.size();
    int[] roots = {0};
    if (Job.hasRoot(kind)) {
      roots =
          ranks <= 9
              ? IntStream.range(0, ranks).toArray()
              : new int[] {0, random.nextInt(ranks), ranks - 1};
    }
    long known = Job.hasUnknownSizes(kind) ? -1 : bytes;
    List<Job> jobs = new ArrayList<>();
    for (int root : roots) {
      jobs.add(new Job(kind, teams, root, true, known));
      if (Job.reduces(kind)) {
        jobs.add(new Job(kind, teams, root, false, known));
      }
    }
    return jobs;
  }

  private Job pick(List<Job> jobs) {
    return jobs.get(random.nextInt(jobs.size()));
  }
}
