/* How a row is timed. All three parts are collective. */
#ifndef STOPWATCH_H
#define STOPWATCH_H

#include "workbench.h"

/* As Timing.java and Measurement.java have them. */
typedef struct {
  double batch_seconds;
  long iterations;
} Timing;

typedef struct {
  double micros, line_nanos;
  bool steady;
} Measurement;

/* stopwatch.c */
Measurement measure(const Benchmark *benchmark, Timing timing);

/* distance.c */
void open_distance(double batch_seconds);
double measure_distance(void);

/* overlap.c. Meanwhile a benchmark makes its nonblocking call, and computes before it waits. */
Measurement measure_overlap(const Benchmark *benchmark, Timing timing);
extern bool overlapping;
void compute(void);

#endif
