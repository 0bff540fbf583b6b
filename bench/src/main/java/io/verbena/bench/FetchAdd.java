package io.verbena.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.Datatype;

/** Adds one to a counter in the window, by the call that waits and returns what was there. */
class FetchAdd extends OneSided {
  /** What the counter should hold. */
  long steps;

  private final Row row;
  private long fetched;

  FetchAdd(Workbench bench) {
    super(bench, bench.window(Datatype.LONG, 1));
    row = bench.row();
  }

  /** What the last step found in the counter. */
  long fetched() {
    return fetched;
  }

  @Override
  final void fill(int seed) {}

  @Override
  public void step() {
    steps++;
    if (leads) {
      fetched = window.fetchAndAdd(peer, 0, 1);
    }
  }

  @Override
  final void check(int seed) {
    long counted = leads ? fetched() + 1 : window.memory().get(JAVA_LONG, 0);
    if (counted != steps) {
      throw row.wrongData("after " + steps + " steps: the count is " + counted);
    }
  }
}
