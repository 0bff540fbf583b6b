package io.verbena.stalls;

import static io.verbena.stalls.RankState.Flag.CHECKED;
import static io.verbena.stalls.RankState.Flag.FINISHING;
import static io.verbena.stalls.RankState.Flag.STALLED;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.stalls.RankState.Flag;
import io.verbena.stalls.RankState.Wait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Verdicts on scripted answers. */
class StallWatchTest {
  private final List<String> said = new ArrayList<>();

  private StallWatch watch(IntFunction<List<String>> answersInRound) {
    StallWatch.Job job =
        new StallWatch.Job() {
          private int round;

          @Override
          public List<String> describeAll() {
            return answersInRound.apply(round++);
          }

          @Override
          public void warn(String report) {
            said.add("warn " + report);
          }

          @Override
          public void end(String report) {
            said.add("end " + report);
          }
        };
    return new StallWatch(job, 0);
  }

  private static String state(long moves, long pauses, int peer, String hope, Flag... flags) {
    Wait wait = new Wait("receive(source=" + peer + ", tag=0)", List.of(peer));
    List<String> hopes = hope.isEmpty() ? List.of() : List.of(hope);
    return new RankState(moves, pauses, Set.of(flags), List.of(wait), hopes, List.of()).toText();
  }

  private static String stuck(int peer) {
    return state(0, 0, peer, "", STALLED, CHECKED);
  }

  /** The first word of what is said when rank 0 is stuck, and rank 1 answers so. */
  private String verdict(IntFunction<String> rankOne) {
    said.clear();
    watch(round -> Arrays.asList(stuck(1), rankOne.apply(round))).look();
    return said.isEmpty() ? "nothing" : said.getFirst().split(" ", 2)[0];
  }

  @Test
  void onlyAProvenDeadlockIsEnded() {
    assertThat(verdict(_ -> stuck(0))).isEqualTo("end");
    assertThat(verdict(_ -> StallWatch.ENDED)).isEqualTo("end");
    assertThat(verdict(_ -> state(0, 0, 0, "", STALLED)))
        .as("a link never clears")
        .isEqualTo("warn");
    for (int odd = 0; odd <= 3; odd++) {
      int when = odd;
      assertThat(verdict(round -> round == when ? null : stuck(0))).isEqualTo("nothing");
      assertThat(
              verdict(
                  round -> round == when ? state(0, 0, 0, "a timer", STALLED, CHECKED) : stuck(0)))
          .isEqualTo("warn");
      assertThat(verdict(round -> round == when ? state(1, 0, 0, "", STALLED, CHECKED) : stuck(0)))
          .isEqualTo("nothing");
      assertThat(verdict(round -> round == when ? state(0, 1, 0, "", STALLED, CHECKED) : stuck(0)))
          .isEqualTo("nothing");
    }
  }

  @Test
  void dataOnASlowLinkIsWaitedFor() {
    assertThat(verdict(round -> state(round < 15 ? 0 : 1, 0, 0, "", STALLED))).isEqualTo("nothing");
  }

  @Test
  void ranksThatAllFinishAreLetGo() {
    String finishing = state(0, 0, 0, "", STALLED, CHECKED, FINISHING);
    watch(_ -> List.of(finishing, finishing, StallWatch.ENDED)).look();
    assertThat(said).isEmpty();
  }

  @Test
  void aStallIsReportedOnceUntilItsHopeIsGone() {
    String hopeful = state(0, 0, 0, "thread \"a\tb\nc\" sleeps", STALLED, CHECKED);
    StallWatch watch = watch(round -> List.of(stuck(1), round < 8 ? hopeful : stuck(0)));
    assertThat(List.of(watch.look(), watch.look(), watch.look()))
        .containsExactly(false, false, true);
    assertThat(said).hasSize(2);
    assertThat(said.getFirst().lines().skip(1))
        .containsExactly(
            "  rank 0: receive(source=1, tag=0)",
            "  rank 1: receive(source=0, tag=0)",
            "cycle: rank 0 waits for 1, which waits for 0",
            "what may yet wake a rank:",
            "  rank 1: thread \"a b c\" sleeps");
  }

  @Test
  void theReportOfAHugeJobIsShort() {
    int ranks = 20_000;
    List<String> ring =
        IntStream.range(0, ranks)
            .mapToObj(rank -> rank == 3 ? null : stuck(rank == ranks - 1 ? 4 : rank + 1))
            .toList();
    assertThat(watch(_ -> ring).report().lines().skip(1))
        .satisfiesExactly(
            line ->
                assertThat(line).startsWith("  ranks 0-2, 4-19999: ").endsWith("(19991 more), 4"),
            line -> assertThat(line).startsWith("  rank 3: no answer"),
            line -> assertThat(line).startsWith("cycle: rank 4 waits for 5").hasSizeLessThan(300));
  }
}
