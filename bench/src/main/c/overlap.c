/* The twin of Overlap.java: a nonblocking call, with computing that takes as long as it alone. */
#include <math.h>

#include "patterns.h"
#include "stopwatch.h"

enum { TRIAL_LINKS = 1000 };

bool overlapping;
static long links;
static volatile double value;

void compute(void) {
  double chain = value;
  for (long link = 0; link < links; link++) {
    chain = chain * 0.999 + 1;
  }
  value = chain;
}

static double micros_of_a_link(Timing timing) {
  static const Benchmark work = {.prepare = no_data, .step = compute, .verify = no_data};
  links = TRIAL_LINKS;
  return measure(&work, timing).micros * operations / TRIAL_LINKS;
}

Measurement measure_overlap(const Benchmark *benchmark, Timing timing) {
  overlapping = true;
  links = 0;
  Measurement pure = measure(benchmark, timing);
  links = (long)ceil(pure.micros / micros_of_a_link(timing));
  Measurement both = measure(benchmark, timing);
  both.steady &= pure.steady;
  overlapping = false;
  return both;
}
