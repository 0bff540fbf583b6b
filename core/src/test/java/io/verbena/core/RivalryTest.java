package io.verbena.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RivalryTest {
  private static final long MILLISECOND = 1_000_000;

  private final Rivalry rivalry = new Rivalry();
  private long now = System.nanoTime();

  private void yieldFor(int times, long nanosEach) {
    for (int turn = 0; turn < times; turn++) {
      rivalry.onYield(now, now + nanosEach);
      now += nanosEach;
    }
  }

  @Test
  void quickYieldsAndShortSpellsAreNoRivalry() {
    yieldFor(10_000, MILLISECOND / 2);
    for (int spell = 0; spell < 5; spell++) {
      yieldFor(500, 3 * MILLISECOND);
      assertThat(rivalry.isOn(now)).isFalse();
      now += 1000 * MILLISECOND;
    }
  }

  @Test
  void aLastingRivalIsTriedAgainAndKnownAtOnce() {
    yieldFor(700, 3 * MILLISECOND);
    assertThat(rivalry.isOn(now)).isTrue();
    now += 250 * MILLISECOND;
    assertThat(rivalry.isOn(now)).isFalse();
    yieldFor(1, 3 * MILLISECOND);
    assertThat(rivalry.isOn(now)).isTrue();
  }
}
