package io.verbena.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.launcher.job.Referee.Verdict;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The orders of events that real processes cannot be made to keep. */
class RefereeTest {
  private final List<String> rulings = new ArrayList<>();
  private final Referee referee = referee(3, false);

  private Referee referee(int size, boolean survives) {
    return new Referee(
        size,
        survives,
        new Referee.Rulings() {
          @Override
          public void releaseBarrier() {
            rulings.add("release");
          }

          @Override
          public void announceLoss(List<Integer> ranks, String cause) {
            rulings.add("lost " + ranks);
          }

          @Override
          public String whereIs(int rank) {
            return "";
          }
        });
  }

  @Test
  void survivorsHearOfALossBeforeTheBarrierThatSkipsIt() {
    Referee lenient = referee(4, true);
    lenient.arrive(0);
    lenient.arrive(1);
    lenient.exit(1, 137, "");
    lenient.arrive(1);
    assertThat(rulings).containsExactly("lost [1]");
    lenient.loseHost(List.of(1, 2, 3), "lost host b");
    lenient.arrive(0);
    assertThat(rulings).containsExactly("lost [1]", "lost [2, 3]", "release", "release");
    assertThat(lenient.verdict().exitCode()).isZero();
    lenient.exit(0, 5, "");
    assertThat(lenient.verdict())
        .isEqualTo(new Verdict(137, "rank 0 exited with code 5; no rank is left"));
  }

  @Test
  void aHostThatFellSilentIsNamedBeforeTheAbortThatItCaused() throws InterruptedException {
    referee.abort(0, 1, "rank 0: lost rank 1");
    referee.awaitEnd();
    referee.loseHost(List.of(1, 2), "lost host b");
    assertThat(referee.verdict()).isEqualTo(new Verdict(1, "lost host b\nrank 0: lost rank 1"));
  }

  @Test
  void aDeathIsNamedBeforeTheAbortThatItCaused() {
    referee.abort(0, 1, "rank 0: lost rank 1");
    referee.abort(2, 1, "rank 2: lost rank 1");
    referee.exit(1, 137, "");
    assertThat(referee.verdict())
        .isEqualTo(
            new Verdict(137, "rank 1 was killed by signal 9 (SIGKILL)\nrank 0: lost rank 1"));
  }

  @Test
  void aChosenAbortCodeStands() {
    referee.abort(0, 3, "");
    referee.exit(1, 5, "");
    assertThat(referee.verdict()).isEqualTo(new Verdict(3, "rank 0 aborted with code 3"));
  }

  @Test
  void anAbortCodeThatWouldReadAsZeroIsOne() {
    referee.abort(0, 256, "");
    assertThat(referee.verdict().exitCode()).isEqualTo(1);
  }

  @Test
  void ranksThatTheLauncherStopsAreNotBlamed() throws InterruptedException {
    referee.abort(0, 1, "boom");
    referee.awaitEnd();
    referee.exit(1, 143, "");
    assertThat(referee.verdict()).isEqualTo(new Verdict(1, "boom"));
  }

  @Test
  void aBarrierFailsWhetherTheAbsentRankLeftBeforeOrAfter() {
    Referee after = referee(2, false);
    after.arrive(0);
    assertThat(after.hasFailed()).isFalse();
    after.exit(1, 0, "");
    referee.exit(1, 0, "");
    assertThat(referee.hasFailed()).isFalse();
    referee.arrive(0);
    assertThat(referee.verdict()).isEqualTo(after.verdict());
    assertThat(referee.verdict().message()).contains("rank 1 exited without joining");
  }
}
