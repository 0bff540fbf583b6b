/* What every benchmark works with: the job, the row being measured, and its memory. */
#ifndef WORKBENCH_H
#define WORKBENCH_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WORLD MPI_COMM_WORLD

/* As Row.java and Variant.java have it. C has one kind of buffer. */
typedef struct {
  char name[32];
  size_t bytes;
  int window, threads, depth, offset, fresh;
} Row;

/* As Exercise.java has it. */
typedef struct {
  const char *name;
  void (*open)(void);
  void (*prepare)(int seed); /* before a batch, untimed */
  void (*step)(void);
  void (*verify)(int seed);   /* after a batch, untimed */
  void (*close)(void);        /* or null, if it has only memory */
  void (*repeat)(long steps); /* or null, if a batch is a loop of steps */
} Benchmark;

/* Each list ends with an entry that has no name. */
extern const Benchmark message_benchmarks[], thread_benchmarks[], one_sided_benchmarks[],
    file_benchmarks[], jacobi_benchmarks[], gradient_benchmarks[];

/* The one exercise of all collectives, set to that one. Null if there is none of that name. */
const Benchmark *choose_collective(const char *name);

extern int rank, ranks;
extern Row row;

/* Each rank of the first half leads one of the second. */
extern int peer;
extern bool leads;

/* One message. */
extern size_t bytes;
extern int count;
extern MPI_Datatype type;

/* What a step's time is divided by. It is 1 unless the benchmark's open sets it. */
extern int operations;

void open_row(const Benchmark *benchmark, Row chosen);
void close_row(const Benchmark *benchmark);
_Noreturn void fail(const char *problem, size_t number);

/* Zeroed memory, which lasts until the row is closed. */
void *allocate(size_t size);
char *buffer_for(size_t messages);

void wait_all(int request_count, MPI_Request *requests);

#endif
