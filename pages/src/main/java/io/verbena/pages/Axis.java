package io.verbena.pages;

/** One side of a plot. A linear axis starts at zero. Immutable. */
public record Axis(String label, Unit unit, boolean logarithmic) {
  public static Axis linear(String label, Unit unit) {
    return new Axis(label, unit, false);
  }

  public static Axis log(String label, Unit unit) {
    return new Axis(label, unit, true);
  }

  boolean canShow(double value) {
    return Double.isFinite(value) && (logarithmic ? value > 0 : value >= 0);
  }
}
