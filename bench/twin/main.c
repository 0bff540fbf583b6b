/* usage: twin [NAME...] [--sizes 8,1k,300001] [--buffer KINDS] [--batch-ms 20] */
#include <ctype.h>
#include <getopt.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "twin.h"

enum { MOST_BENCHMARKS = 64 };
static const size_t LARGEST_BUFFER = 1 << 30;

static int rank, ranks;
static const char *sizes;
static double batch_seconds = 0.02;
static const Benchmark *benchmarks[MOST_BENCHMARKS];
static int benchmark_count;

/* Every rank reads the same arguments, so all of them come here together. */
static _Noreturn void refuse(const char *format, ...) {
  if (rank == 0) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
  }
  MPI_Finalize();
  exit(2);
}

int times(int number) { return number == RANKS ? ranks : number; }

static void enlist(const Benchmark *list) {
  while (list->name != NULL) {
    benchmarks[benchmark_count++] = list++;
  }
}

static const Benchmark *named(const char *name) {
  char known[MOST_BENCHMARKS * 16] = "";
  for (int i = 0; i < benchmark_count; i++) {
    if (strcmp(name, benchmarks[i]->name) == 0) {
      return benchmarks[i];
    }
    strcat(strcat(known, i == 0 ? "" : ", "), benchmarks[i]->name);
  }
  refuse("'%s' is not a benchmark; the benchmarks are %s", name, known);
}

/* Reads one size of a list, and moves past it and its comma. */
static size_t next_size(const char **list, const Benchmark *benchmark) {
  static const char units[] = "kmg";
  char *end;
  size_t number = strtoull(*list, &end, 10);
  const char *unit = *end == '\0' ? NULL : strchr(units, tolower((unsigned char)*end));
  int shift = unit == NULL ? 0 : 10 * (int)(unit - units + 1);
  end += unit != NULL;
  if (!isdigit((unsigned char)**list) || (*end != ',' && *end != '\0')) {
    refuse("'%s' does not start with a size such as 8, 64k or 4m", *list);
  }
  size_t largest = LARGEST_BUFFER / times(benchmark->footprint);
  if (number > largest >> shift) {
    refuse("%s takes sizes up to %zu, not %.*s", benchmark->name, largest, (int)(end - *list), *list);
  }
  *list = end + (*end == ',');
  size_t bytes = number << shift;
  size_t grain = benchmark->sizing;
  return grain <= ANY_BYTES ? bytes : bytes < grain ? grain : bytes / grain * grain;
}

static const char *sizes_of(const Benchmark *benchmark) {
  return sizes == NULL || benchmark->sizing == FIXED ? benchmark->default_sizes : sizes;
}

static void validate(const Benchmark *benchmark) {
  if (benchmark->pair && ranks != 2) {
    refuse("%s needs exactly 2 ranks, but the job has %d", benchmark->name, ranks);
  }
  for (const char *list = sizes_of(benchmark); *list != '\0';) {
    next_size(&list, benchmark);
  }
}

static void run(const Benchmark *benchmark) {
  for (const char *list = sizes_of(benchmark); *list != '\0';) {
    size_t bytes = next_size(&list, benchmark);
    open_exercise(benchmark, bytes);
    Measurement result = measure(benchmark, batch_seconds);
    close_exercise();
    if (rank == 0) {
      printf("%-13s %10zu %-7s %12.4f %10.2f %10s %6.0fns%s\n", benchmark->name, bytes, "malloc",
             result.seconds * 1e6, result.warm_up_seconds, "-", result.line_nanos,
             result.steady ? "" : " unsteady");
      fflush(stdout);
    }
  }
}

static void read_options(int argc, char **argv) {
  static const struct option options[] = {{"sizes", required_argument, NULL, 's'},
                                          {"buffer", required_argument, NULL, 'b'},
                                          {"batch-ms", required_argument, NULL, 'm'},
                                          {0}};
  opterr = rank == 0;
  for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
    switch (option) {
    case 's':
      sizes = optarg;
      break;
    case 'b': /* C has one kind of buffer, which stands beside each of Java's. */
      break;
    case 'm':
      batch_seconds = atof(optarg) / 1e3;
      if (!(batch_seconds > 0 && batch_seconds <= 10)) {
        refuse("--batch-ms is %s, but must be above 0 and at most 10000", optarg);
      }
      break;
    default:
      refuse("usage: %s [NAME...] [--sizes LIST] [--buffer LIST] [--batch-ms MS]", argv[0]);
    }
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  read_options(argc, argv);
  enlist(message_benchmarks);
  enlist(collective_benchmarks);
  enlist(one_sided_benchmarks);
  int count = optind == argc ? benchmark_count : argc - optind;
  enlist(file_benchmarks); /* only by name */
  const Benchmark *chosen[count];
  for (int i = 0; i < count; i++) {
    chosen[i] = optind == argc ? benchmarks[i] : named(argv[optind + i]);
    validate(chosen[i]);
  }
  if (rank == 0) {
    printf("%-13s %10s %-7s %12s %10s %10s %8s\n", "benchmark", "bytes", "buffer", "us/op",
           "warm-up-s", "heap-B/op", "line");
  }
  open_distance();
  for (int i = 0; i < count; i++) {
    run(chosen[i]);
  }
  MPI_Finalize();
  return 0;
}
