/* The C twin of io.verbena.bench: the same benchmarks and the same clock, for any MPI library. */
#ifndef TWIN_H
#define TWIN_H

#include <stdbool.h>
#include <stddef.h>

enum { STREAM_WINDOW = 64, MATCHING_RECEIVES = 2048, STRIDE = 4 };
enum { FILE_BLOCK = 64, BOX_EDGE = 64, BOX_PLANE = BOX_EDGE * BOX_EDGE * 8 };

/* As a footprint or a number of operations: as many as the job has ranks. */
enum { RANKS = 0 };

/* What a size on the command line means to a benchmark; above 1, what it is a multiple of. */
typedef enum {
  FIXED,
  ANY_BYTES,
  WHOLE_DOUBLES = 8,
  WHOLE_BLOCKS = FILE_BLOCK,
  WHOLE_PLANES = BOX_PLANE
} Sizing;

typedef struct {
  const char *name;
  const char *default_sizes;
  Sizing sizing;
  int footprint;  /* its largest buffer, in messages */
  int operations; /* in one step */
  bool pair;      /* runs on exactly two ranks */
  void (*open)(void);
  void (*prepare)(int seed); /* before a batch, untimed */
  void (*step)(void);
  void (*verify)(int seed); /* after a batch, untimed */
} Benchmark;

typedef struct {
  double seconds; /* for one operation */
  double warm_up_seconds;
  double line_nanos;
  bool steady;
} Measurement;

/* Each list ends with an entry that has no name. */
extern const Benchmark message_benchmarks[], collective_benchmarks[], one_sided_benchmarks[],
    file_benchmarks[];

int times(int number);
void open_exercise(const Benchmark *benchmark, size_t message_bytes);
void close_exercise(void);
void open_distance(void);
double measure_distance(void);
Measurement measure(const Benchmark *benchmark, double batch_seconds);

#endif
