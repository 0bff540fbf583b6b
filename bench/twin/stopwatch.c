/* Times an exercise by the rules of Stopwatch.java, less the watch on the JIT. */
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "twin.h"

enum { WINDOW = 15, PATIENCE = 200, GROWTH = 8 };
static const double TOLERANCE = 0.05;

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(const double *values, int count) {
  double sorted[WINDOW];
  memcpy(sorted, values, count * sizeof *values);
  qsort(sorted, count, sizeof *sorted, ascending);
  return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

static bool is_steady(const double *window) {
  double early = median(window, WINDOW / 2);
  double late = median(window + WINDOW / 2, WINDOW - WINDOW / 2);
  return fabs(early - late) <= TOLERANCE * late;
}

Measurement measure(const Benchmark *benchmark, double batch_seconds) {
  double per_operation[WINDOW] = {0}, started[WINDOW] = {0}, distance[WINDOW] = {0};
  double origin = MPI_Wtime(), busy = 0;
  long steps = 1;
  for (int seed = 1, kept = 0;; seed++) {
    benchmark->prepare(seed);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (long i = 0; i < steps; i++) {
      benchmark->step();
    }
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    benchmark->verify(seed);

    busy += seconds;
    if (seconds >= batch_seconds / 2) {
      memmove(per_operation, per_operation + 1, (WINDOW - 1) * sizeof(double));
      memmove(started, started + 1, (WINDOW - 1) * sizeof(double));
      memmove(distance, distance + 1, (WINDOW - 1) * sizeof(double));
      distance[WINDOW - 1] = measure_distance();
      per_operation[WINDOW - 1] = seconds / steps / times(benchmark->operations);
      started[WINDOW - 1] = start - origin;
      if (++kept >= WINDOW) {
        bool steady = is_steady(per_operation);
        if (steady || busy > PATIENCE * batch_seconds) {
          return (Measurement){median(per_operation, WINDOW), started[0],
                               median(distance, WINDOW), steady};
        }
      }
    }
    steps = (long)ceil(steps * fmin(GROWTH, batch_seconds / seconds));
  }
}
