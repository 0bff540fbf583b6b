/* Times an exercise by the rules of Stopwatch.java, less the watch on the JIT. */
#include "stopwatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 15, PATIENCE = 300, GROWTH = 8 };
static const double TOLERANCE = 0.05;

static int seed;

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(const double *values, int length) {
  double sorted[WINDOW];
  memcpy(sorted, values, length * sizeof *values);
  qsort(sorted, length, sizeof *sorted, ascending);
  return (sorted[(length - 1) / 2] + sorted[length / 2]) / 2;
}

static bool is_steady(const double *window) {
  double early = median(window, WINDOW / 2);
  double late = median(window + WINDOW / 2, WINDOW - WINDOW / 2);
  return fabs(early - late) <= TOLERANCE * late;
}

static void push(double *window, double value) {
  memmove(window, window + 1, (WINDOW - 1) * sizeof *window);
  window[WINDOW - 1] = value;
}

/* Gives the slowest rank's seconds. */
static double time_batch(const Benchmark *benchmark, long steps, double *line_nanos) {
  benchmark->prepare(++seed);
  MPI_Barrier(WORLD);
  double start = MPI_Wtime();
  if (benchmark->repeat != NULL) {
    benchmark->repeat(steps);
  } else {
    for (long i = 0; i < steps; i++) {
      benchmark->step();
    }
  }
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, WORLD);
  *line_nanos = measure_distance();
  benchmark->verify(seed);
  return seconds;
}

static Measurement settle(const Benchmark *benchmark, double batch_seconds) {
  double micros[WINDOW] = {0}, distances[WINDOW] = {0}, busy = 0;
  for (long steps = 1, kept = 0;;) {
    double line_nanos, seconds = time_batch(benchmark, steps, &line_nanos);
    busy += seconds;
    if (seconds >= batch_seconds / 2) {
      push(micros, seconds * 1e6 / steps / operations);
      push(distances, line_nanos);
      kept++;
    }
    if (kept >= WINDOW && (is_steady(micros) || busy > PATIENCE * batch_seconds)) {
      return (Measurement){median(micros, WINDOW), median(distances, WINDOW), is_steady(micros)};
    }
    steps = (long)ceil(steps * fmin(GROWTH, batch_seconds / seconds));
  }
}

Measurement measure(const Benchmark *benchmark, Timing timing) {
  seed = 0;
  Measurement result = settle(benchmark, timing.batch_seconds);
  if (timing.iterations > 0) {
    double seconds = time_batch(benchmark, timing.iterations, &result.line_nanos);
    result.micros = seconds * 1e6 / timing.iterations / operations;
  }
  return result;
}
