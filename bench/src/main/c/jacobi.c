/* The twin of Jacobi.java, with the same arithmetic in the same order. */
#include <math.h>
#include <string.h>

#include "strip.h"

static Strip strip;
static double *initial, *expected, *plates[2], *arch_across;
static Halo halos[2];
static double level, residual;

static void open_plates(void) {
  operations = ITERATIONS;
  strip = strip_of(bytes);
  initial = new_array(&strip);
  expected = new_array(&strip);
  for (int i = 0; i < 2; i++) {
    plates[i] = new_array(&strip);
    open_halo(&halos[i], &strip, plates[i]);
  }
  arch_across = allocate(strip.side * sizeof(double));
  for (int column = 0; column < strip.side; column++) {
    arch_across[column] = sin(M_PI * column / (strip.side - 1));
  }
}

static void fill_plate(double *cells, double height) {
  for (int line = 0; line < strip.rows + 2; line++) {
    double down = (strip.rows_above + line) / (strip.side + 1.0);
    double arch = height * sin(M_PI * down);
    for (int column = 0; column < strip.side; column++) {
      cells[line * strip.side + column] = level + down + arch * arch_across[column];
    }
  }
}

static void pose(int seed) {
  level = seed % 16;
  fill_plate(initial, 1);
  memcpy(plates[1], initial, strip.cells * sizeof(double));
}

static double relax(const double *restrict old, double *restrict next, int line, int side) {
  double squares = 0;
  for (int at = line + 1; at < line + side - 1; at++) {
    double mean = (old[at - side] + old[at + side] + old[at - 1] + old[at + 1]) * 0.25;
    double change = mean - old[at];
    squares += change * change;
    next[at] = mean;
  }
  return squares;
}

static void solve(void) {
  memcpy(plates[0], initial, strip.cells * sizeof(double));
  for (int iteration = 0; iteration < ITERATIONS; iteration++) {
    int from = iteration % 2;
    exchange(&halos[from]);
    double squares = 0;
    for (int line = strip.start; line < strip.end; line += strip.side) {
      squares += relax(plates[from], plates[1 - from], line, strip.side);
    }
    residual = sqrt(sum_over_ranks(squares));
  }
}

static void check_plate(int seed) {
  (void)seed;
  int side = strip.side;
  double factor = (cos(M_PI / (side - 1)) + cos(M_PI / (side + 1))) / 2;
  fill_plate(expected, pow(factor, ITERATIONS));
  for (int at = strip.start; at < strip.end; at++) {
    if (!(fabs(plates[ITERATIONS % 2][at] - expected[at]) < 1e-11)) {
      fail("wrong data in cell", at);
    }
  }
  double arch_norm = sqrt((side - 1.0) * (side + 1.0)) / 2;
  double last_change = pow(factor, ITERATIONS - 1) * (1 - factor) * arch_norm;
  if (!(fabs(residual / last_change - 1) < 1e-6)) {
    fail("a wrong residual after iteration", ITERATIONS);
  }
}

static void close_plates(void) {
  close_halo(&halos[0]);
  close_halo(&halos[1]);
}

const Benchmark jacobi_benchmarks[] = {
    {"jacobi", open_plates, pose, solve, check_plate, .close = close_plates},
    {0},
};
