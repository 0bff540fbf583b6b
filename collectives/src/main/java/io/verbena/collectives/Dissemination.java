package io.verbena.collectives;

/** A barrier in ⌈log p⌉ rounds. In each, a rank hears of twice as many others. */
final class Dissemination {
  private Dissemination() {}

  static void barrier(Builder plan) {
    for (int distance = 1; distance < plan.size; distance *= 2) {
      plan.send(plan.ahead(distance), Slice.NONE);
      plan.receive(plan.ahead(-distance), Slice.NONE);
      plan.await();
    }
  }
}
