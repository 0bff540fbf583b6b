package io.verbena.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.launcher.Referee.Verdict;
import org.junit.jupiter.api.Test;

/** The orders of events that real processes cannot be made to keep. */
class RefereeTest {
  private final Referee referee = new Referee(3);

  @Test
  void aDeathIsNamedBeforeTheAbortThatItCaused() {
    referee.abort(0, 1, "rank 0: lost rank 1");
    referee.abort(2, 1, "rank 2: lost rank 1");
    referee.exit(1, 137);
    assertThat(referee.verdict())
        .isEqualTo(
            new Verdict(137, "rank 1 was killed by signal 9 (SIGKILL)\nrank 0: lost rank 1"));
  }

  @Test
  void aChosenAbortCodeStands() {
    referee.abort(0, 3, "");
    referee.exit(1, 5);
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
    referee.exit(1, 143);
    assertThat(referee.verdict()).isEqualTo(new Verdict(1, "boom"));
  }

  @Test
  void aBarrierFailsWhetherTheAbsentRankLeftBeforeOrAfter() {
    Referee after = new Referee(2);
    after.arrive(0);
    assertThat(after.hasFailed()).isFalse();
    after.exit(1, 0);
    referee.exit(1, 0);
    assertThat(referee.hasFailed()).isFalse();
    referee.arrive(0);
    assertThat(referee.verdict()).isEqualTo(after.verdict());
    assertThat(referee.verdict().message()).contains("rank 1 exited without joining");
  }
}
