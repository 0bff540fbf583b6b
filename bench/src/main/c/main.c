/*
 * The C twin of Verbena's benchmarks, for any MPI library. Twin.java builds and starts it, and has
 * checked the rows against the catalogue.
 *
 *   twin version                                   names the library
 *   twin RANKS whole ROW                           is a job that is timed from outside
 *   twin RANKS SECONDS,ITERATIONS,DISTANCE ROW...  prints a figure for each row
 *
 * A row is NAME,BYTES,WINDOW,THREADS,DEPTH,OFFSET,FRESH. A name that starts with "i" is the rest of
 * it with overlap, and one that starts with "cold" is the rest of it as a whole job.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stopwatch.h"

enum { FIRST_ROW = 3, SOLUTIONS = 20 };

static _Noreturn void refuse(const char *problem, const char *word) {
  fprintf(stderr, "twin: %s: %s\n", problem, word);
  exit(2);
}

static Row read_row(const char *word) {
  Row read;
  if (sscanf(word, "%31[a-z],%zu,%d,%d,%d,%d,%d", read.name, &read.bytes, &read.window,
             &read.threads, &read.depth, &read.offset, &read.fresh) != 7) {
    refuse("not a row", word);
  }
  return read;
}

static const Benchmark *find(const char *name) {
  const Benchmark *lists[] = {message_benchmarks, thread_benchmarks, one_sided_benchmarks,
                              file_benchmarks,    jacobi_benchmarks, gradient_benchmarks};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
    for (const Benchmark *benchmark = lists[i]; benchmark->name != NULL; benchmark++) {
      if (strcmp(name, benchmark->name) == 0) {
        return benchmark;
      }
    }
  }
  const Benchmark *collective = choose_collective(name);
  if (collective == NULL) {
    refuse("no such benchmark", name);
  }
  return collective;
}

/* Threads slow every call of most libraries, so a job asks for them only if its rows have them. */
static void join_job(const char *wanted_ranks, bool has_threads) {
  int wanted = has_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, provided;
  MPI_Init_thread(NULL, NULL, wanted, &provided);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &ranks);
  if (provided < wanted) {
    refuse("the library lacks", "MPI_THREAD_MULTIPLE");
  }
  if (ranks != atoi(wanted_ranks)) {
    refuse("the launcher may be another library's, since the job's size is not", wanted_ranks);
  }
}

/* The twin of Hello.java. */
static void say_hello(void) {
  long counted = 1;
  MPI_Allreduce(MPI_IN_PLACE, &counted, 1, MPI_LONG, MPI_SUM, WORLD);
  if (counted != ranks) {
    fail("wrong data: the ranks counted", counted);
  }
}

/* The twin of Application.runWhole. */
static void run_application(Row chosen) {
  const Benchmark *application = find(chosen.name + strlen("cold"));
  open_row(application, chosen);
  application->prepare(1);
  for (int solution = 0; solution < SOLUTIONS; solution++) {
    application->step();
  }
  application->verify(1);
  close_row(application);
}

static void time_row(const char *word, Timing timing) {
  Row chosen = read_row(word);
  bool nonblocking = chosen.name[0] == 'i';
  const Benchmark *benchmark = find(chosen.name + nonblocking);
  if (rank == 0) {
    printf("twin-row %s begins\n", word);
    fflush(stdout);
  }
  open_row(benchmark, chosen);
  Measurement result = (nonblocking ? measure_overlap : measure)(benchmark, timing);
  close_row(benchmark);
  if (rank == 0) {
    printf("twin-row %s took %.6g %.1f %s\n", word, result.micros, result.line_nanos,
           result.steady ? "steady" : "unsteady");
    fflush(stdout);
  }
}

static void time_rows(const char *settings, char **words) {
  Timing timing;
  int distance;
  if (sscanf(settings, "%lf,%ld,%d", &timing.batch_seconds, &timing.iterations, &distance) != 3) {
    refuse("not a timing", settings);
  }
  /* MPICH has taken the buffer away, and its launcher may put a tag between two writes. */
  static char lines[BUFSIZ];
  setvbuf(stdout, lines, _IOFBF, sizeof lines);
  if (distance) {
    open_distance(timing.batch_seconds);
  }
  while (*words != NULL) {
    time_row(*words++, timing);
  }
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "version") == 0) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    printf("twin-library %s\n", version);
    return 0;
  }
  if (argc <= FIRST_ROW) {
    refuse("too few arguments; see the top of", __FILE__);
  }
  Row first = read_row(argv[FIRST_ROW]);
  join_job(argv[1], first.threads > 0);
  if (strcmp(argv[2], "whole") != 0) {
    time_rows(argv[2], argv + FIRST_ROW);
  } else if (strcmp(first.name, "startup") == 0) {
    say_hello();
  } else {
    run_application(first);
  }
  MPI_Finalize();
  return 0;
}
