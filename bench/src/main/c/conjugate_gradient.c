/* The twin of ConjugateGradient.java, with the same arithmetic in the same order. */
#include <math.h>
#include <string.h>

#include "strip.h"

enum { MOST_IN_A_ROW = 5 };
static const double DIAGONAL = 4.5;

static Strip strip;
static int *row_starts, *columns, entries;
static double *values, *known, *right_side, *solution, *residual, *direction, *product;
static Halo halo;

static void add_if(bool inside, int column, double value) {
  if (inside) {
    columns[entries] = column;
    values[entries++] = value;
  }
}

static void assemble(int side) {
  entries = 0;
  for (int at = strip.start; at < strip.end; at++) {
    int line = strip.rows_above + at / side;
    add_if(line > 1, at - side, -1);
    add_if(at % side > 0, at - 1, -1);
    add_if(true, at, DIAGONAL);
    add_if(at % side < side - 1, at + 1, -1);
    add_if(line < side, at + side, -1);
    row_starts[at + 1] = entries;
  }
}

static void open_system(void) {
  operations = ITERATIONS;
  strip = strip_of(bytes);
  size_t most_entries = MOST_IN_A_ROW * (size_t)(strip.end - strip.start);
  row_starts = allocate((strip.end + 1) * sizeof *row_starts);
  columns = allocate(most_entries * sizeof *columns);
  values = allocate(most_entries * sizeof *values);
  known = new_array(&strip);
  right_side = new_array(&strip);
  solution = new_array(&strip);
  residual = new_array(&strip);
  direction = new_array(&strip);
  product = new_array(&strip);
  open_halo(&halo, &strip, direction);
  assemble(strip.side);
}

static void multiply(const double *restrict vector, double *restrict result) {
  for (int at = strip.start; at < strip.end; at++) {
    double sum = 0;
    for (int entry = row_starts[at]; entry < row_starts[at + 1]; entry++) {
      sum += values[entry] * vector[columns[entry]];
    }
    result[at] = sum;
  }
}

static double dot(const double *left, const double *right) {
  double sum = 0;
  for (int at = strip.start; at < strip.end; at++) {
    sum += left[at] * right[at];
  }
  return sum_over_ranks(sum);
}

static void combine(const double *base, double scale, const double *scaled, double *result) {
  for (int at = strip.start; at < strip.end; at++) {
    result[at] = base[at] + scale * scaled[at];
  }
}

static void pose(int seed) {
  long cells_above = (long)strip.rows_above * strip.side;
  for (int at = 0; at < strip.cells; at++) {
    known[at] = (double)((cells_above + at + seed) * 7919 % 1009) / 1009;
  }
  multiply(known, right_side);
}

static void solve(void) {
  size_t size = strip.cells * sizeof(double);
  memset(solution, 0, size);
  memcpy(residual, right_side, size);
  memcpy(direction, right_side, size);
  double squares = dot(residual, residual);
  for (int iteration = 0; iteration < ITERATIONS; iteration++) {
    exchange(&halo);
    multiply(direction, product);
    double length = squares / dot(direction, product);
    combine(solution, length, direction, solution);
    combine(residual, -length, product, residual);
    double before = squares;
    squares = dot(residual, residual);
    combine(residual, squares / before, direction, direction);
  }
}

static void check_solution(int seed) {
  (void)seed;
  for (int at = strip.start; at < strip.end; at++) {
    if (!(fabs(solution[at] - known[at]) < 1e-8)) {
      fail("wrong data in cell", at);
    }
  }
}

static void close_system(void) { close_halo(&halo); }

const Benchmark gradient_benchmarks[] = {
    {"cg", open_system, pose, solve, check_solution, .close = close_system},
    {0},
};
