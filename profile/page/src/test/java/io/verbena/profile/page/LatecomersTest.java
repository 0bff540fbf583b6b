package io.verbena.profile.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.profile.page.Latecomers.Block;
import io.verbena.profile.page.Latecomers.Series;
import io.verbena.profile.page.Matrix.Cell;
import org.junit.jupiter.api.Test;

class LatecomersTest {
  private static final Series THREE = new Series(1, 3);
  private static final Series TWO = new Series(2, 2);

  private final Latecomers latecomers = new Latecomers();
  private final Matrix waits = new Matrix(3);

  private void add(Series series, int rank, long first, long count, long arrival, long time) {
    latecomers.add(series, new Block(rank, first, count, arrival * 1e-9, time));
  }

  @Test
  void eachCollectiveHasItsOwnLastRank() {
    add(THREE, 0, 0, 1, -100, 100);
    add(THREE, 1, 0, 1, -60, 60);
    add(THREE, 2, 0, 1, -10, 10);
    add(THREE, 0, 1, 1, -5, 5);
    add(THREE, 1, 1, 1, -35, 35);
    add(THREE, 2, 1, 1, -25, 25);
    assertThat(latecomers.charge(waits)).isZero();
    assertThat(waits.largest(9))
        .containsExactly(
            new Cell(0, 2, 90), new Cell(1, 2, 50), new Cell(1, 0, 30), new Cell(2, 0, 20));
    assertThat(waits.largest(2)).containsExactly(new Cell(0, 2, 90), new Cell(1, 2, 50));
  }

  @Test
  void aRankThatLeavesEarlyHasNotWaited() {
    add(THREE, 0, 0, 1, 100, 905);
    add(THREE, 1, 0, 1, 200, 3);
    add(THREE, 2, 0, 1, 1000, 2);
    latecomers.charge(waits);
    assertThat(waits.largest(9)).containsExactly(new Cell(0, 2, 900), new Cell(1, 2, 3));
  }

  @Test
  void ranksThatGotUnequallyFarAreComparedAsFarAsAllGot() {
    add(TWO, 0, 0, 2, -80, 80);
    add(TWO, 0, 2, 2, -500, 500);
    add(TWO, 1, 0, 1, -10, 10);
    add(TWO, 1, 1, 1, -20, 20);
    add(TWO, 1, 2, 1, -7, 7);
    assertThat(latecomers.charge(waits)).isEqualTo(507);
    assertThat(waits.largest(9)).containsExactly(new Cell(0, 1, 50));
  }

  @Test
  void nobodyIsBlamedIfAMemberHasNoRecording() {
    add(THREE, 0, 0, 1, -100, 100);
    add(THREE, 1, 0, 1, -60, 60);
    assertThat(latecomers.charge(waits)).isEqualTo(160);
    assertThat(waits.sum()).isZero();
  }
}
