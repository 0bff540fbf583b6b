package io.verbena.collectives;

import static io.verbena.collectives.Area.DATA;
import static io.verbena.collectives.Area.RESULT;
import static io.verbena.collectives.Area.SPARE;
import static io.verbena.collectives.Area.WORK;

/**
 * Alltoall in ⌈log p⌉ rounds. Part i of WORK has i ranks to go, and makes one hop for each bit of
 * i, so a rank sends about (p/2) log p blocks. Scratch is twice the data.
 */
final class BruckAllToAll {
  private BruckAllToAll() {}

  static void add(Builder plan) {
    int size = plan.size;
    plan.copy(Slice.of(DATA, plan.rank, size), Slice.of(WORK, 0, size - plan.rank));
    if (plan.rank > 0) {
      plan.copy(Slice.of(DATA, 0, plan.rank), Slice.of(WORK, size - plan.rank, size));
    }
    for (int bit = 1; bit < size; bit *= 2) {
      int count = 0;
      for (int first = bit; first < size; first += 2 * bit) {
        int length = Math.min(bit, size - first);
        plan.copy(Slice.of(WORK, first, first + length), Slice.of(SPARE, count, count + length));
        count += length;
      }
      plan.send(plan.ahead(bit), Slice.of(SPARE, 0, count));
      plan.receive(plan.ahead(-bit), Slice.of(SPARE, count, 2 * count));
      plan.await();
      for (int first = bit; first < size; first += 2 * bit) {
        int length = Math.min(bit, size - first);
        plan.copy(Slice.of(SPARE, count, count + length), Slice.of(WORK, first, first + length));
        count += length;
      }
    }
    for (int distance = 0; distance < size; distance++) {
      plan.copy(Slice.part(WORK, distance), Slice.part(RESULT, plan.ahead(-distance)));
    }
  }
}
