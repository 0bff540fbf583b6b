package io.verbena.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScaleTest {
  @ParameterizedTest
  @CsvSource({
    "SECONDS, 1.234e-7, 123 ns",
    "SECONDS, 9.996e-7, 1 µs",
    "SECONDS, 4321.7, 4322 s",
    "SECONDS, -2e-3, -2 ms",
    "BYTES, 1023, 1023 B",
    "BYTES, 1536, 1.5 KiB",
    "BYTES_PER_SECOND, 12.34e9, 12.3 GB/s",
    "COUNT, 2500000, 2.5 M",
    "RATIO, 0.954, 0.954x",
    "PERCENT, NaN, -"
  })
  void numbersGetThreeDigitsAndAPrefix(Unit unit, double value, String text) {
    assertThat(unit.format(value)).isEqualTo(text);
  }

  @Test
  void ticksAreRound() {
    assertThat(ticks(Axis.log("", Unit.BYTES), 1, 4 << 20))
        .containsExactly("1 B", "16 B", "256 B", "4 KiB", "64 KiB", "1 MiB");
    assertThat(ticks(Axis.log("", Unit.SECONDS), 2e-7, 2e-6))
        .containsExactly("200 ns", "500 ns", "1 µs", "2 µs");
    assertThat(ticks(Axis.linear("", Unit.PERCENT), 3, 100))
        .containsExactly("0%", "20%", "40%", "60%", "80%", "100%");
  }

  @Test
  void everyRangeIsHeldAndHasAFewTicks() {
    Random random = new Random(1);
    for (int trial = 0; trial < 2000; trial++) {
      Axis axis = new Axis("", trial % 2 == 0 ? Unit.BYTES : Unit.SECONDS, trial % 3 != 0);
      double least = Math.exp(random.nextDouble(-20, 20));
      double most = trial % 5 == 0 ? least : least * Math.exp(random.nextDouble(25));
      Scale scale = Scale.of(axis, DoubleStream.of(least, most));
      assertThat(scale.share(least)).isBetween(0.0, 1.0);
      assertThat(scale.share(most)).isBetween(0.0, 1.0);
      assertThat(scale.ticks()).hasSizeBetween(2, 7);
    }
  }

  private static List<String> ticks(Axis axis, double least, double most) {
    return Scale.of(axis, DoubleStream.of(least, most)).ticks().stream()
        .map(axis.unit()::format)
        .toList();
  }
}
