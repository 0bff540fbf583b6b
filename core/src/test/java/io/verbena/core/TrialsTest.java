package io.verbena.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The clock is a model's: each message takes as long as its way is said to. */
class TrialsTest {
  private static final long BYTES = 1 << 20;

  private final Trials trials = new Trials();
  private long now = -1_000_000;
  private long messages;

  /** Gives the share of the messages that were copied twice. */
  private double run(int count, long onceNanos, long twiceNanos, int pauseEvery) {
    int copiedTwice = 0;
    for (int index = 0; index < count; index++) {
      boolean isTwice = trials.onStart(BYTES, now);
      now += (isTwice ? twiceNanos : onceNanos) + (++messages % pauseEvery == 0 ? 5_000_000 : 0);
      trials.onEnd();
      copiedTwice += isTwice ? 1 : 0;
    }
    return (double) copiedTwice / count;
  }

  private double run(int count, long onceNanos, long twiceNanos) {
    return run(count, onceNanos, twiceNanos, Integer.MAX_VALUE);
  }

  @Test
  void theFirstMessagesAreCopiedOnce() {
    assertThat(run(12, 100_000, 1_000)).isZero();
  }

  @Test
  void aSlowerWayCostsLittleOfTheTime() {
    double share = run(100_000, 10_000, 50_000);
    assertThat(share).isPositive();
    assertThat(share * (50_000 - 10_000) / 10_000).isLessThan(0.02);
  }

  @Test
  void itFollowsAProgramThatChanges() {
    assertThat(run(20_000, 40_000, 15_000)).isGreaterThan(0.95);
    assertThat(run(20_000, 2_000, 12_000)).isLessThan(0.1);
    assertThat(run(20_000, 40_000, 15_000)).isGreaterThan(0.95);
  }

  @Test
  void pausesDoNotMisleadIt() {
    assertThat(run(20_000, 40_000, 15_000, 13)).isGreaterThan(0.6);
    run(1_000, 2_000, 12_000, 13);
    assertThat(run(20_000, 2_000, 12_000, 13)).isLessThan(0.4);
  }

  @Test
  void twoCopiesMustBeClearlyFaster() {
    run(1_000, 40_000, 15_000);
    run(2_000, 40_000, 38_000);
    assertThat(run(20_000, 40_000, 38_000)).isLessThan(0.4);
  }

  @Test
  void theWayDoesNotChangeWhileAMessageIsInFlight() {
    trials.onStart(BYTES, now);
    assertThat(run(1_000, 40_000, 15_000)).isZero();
  }
}
