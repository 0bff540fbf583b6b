package io.verbena.pages;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** What a number counts, and so how it is written: to three digits, with a prefix. Immutable. */
public enum Unit {
  SECONDS(1e-9, 1000, " ns", " µs", " ms", " s"),
  BYTES(1, 1024, " B", " KiB", " MiB", " GiB", " TiB"),
  BYTES_PER_SECOND(1, 1000, " B/s", " kB/s", " MB/s", " GB/s", " TB/s"),
  COUNT(1, 1000, "", " k", " M", " G"),
  /** A hundred is the whole. */
  PERCENT(1, 1, "%"),
  RATIO(1, 1, "x");

  private final double smallest;
  private final int step;

  @SuppressWarnings("ImmutableEnumChecker") // It comes from List.of.
  private final List<String> suffixes;

  Unit(double smallest, int step, String... suffixes) {
    this.smallest = smallest;
    this.step = step;
    this.suffixes = List.of(suffixes);
  }

  /** A value that is not finite gives a dash. */
  public String format(double value) {
    if (!Double.isFinite(value)) {
      return "-";
    }
    double scaled = value / smallest;
    int prefix = 0;
    for (; prefix < suffixes.size() - 1 && Math.abs(scaled) >= step - 0.5; prefix++) {
      scaled /= step;
    }
    // Else 1,023 bytes would pass for 1,020.
    MathContext digits = new MathContext(Math.abs(scaled) >= 1000 ? 4 : 3);
    BigDecimal rounded = new BigDecimal(scaled, digits).stripTrailingZeros();
    return (Math.abs(rounded.scale()) > 6 ? rounded.toString() : rounded.toPlainString())
        + (value == 0 && this == SECONDS ? "" : suffixes.get(prefix));
  }
}
