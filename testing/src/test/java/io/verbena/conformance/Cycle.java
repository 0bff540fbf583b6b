package io.verbena.conformance;

/** Varies a choice from turn to turn, where trying every combination would take too long. */
final class Cycle {
  private Cycle() {}

  static <T> T pick(T[] choices, int turn) {
    return choices[turn % choices.length];
  }
}
