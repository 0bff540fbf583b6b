#include "workbench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE = 4096 };

int rank, ranks, peer, count, operations;
Row row;
bool leads;
size_t bytes;
MPI_Datatype type;

static void **blocks;
static int block_count;

void open_row(const Benchmark *benchmark, Row chosen) {
  row = chosen;
  leads = rank < ranks / 2;
  peer = (rank + ranks / 2) % ranks;
  bytes = row.bytes;
  type = bytes % 8 == 0 ? MPI_DOUBLE : MPI_BYTE;
  count = (int)(bytes % 8 == 0 ? bytes / 8 : bytes);
  operations = 1;
  benchmark->open();
}

void close_row(const Benchmark *benchmark) {
  if (benchmark->close != NULL) {
    benchmark->close();
  }
  while (block_count > 0) {
    free(blocks[--block_count]);
  }
}

/* The launcher ends the other ranks. After MPI_Abort, Hydra may lose what was printed. */
void fail(const char *problem, size_t number) {
  fprintf(stderr, "rank %d: %s of %zu bytes: %s %zu\n", rank, row.name, bytes, problem, number);
  exit(1);
}

void *allocate(size_t size) {
  blocks = realloc(blocks, (block_count + 1) * sizeof *blocks);
  void *memory = aligned_alloc(PAGE, (size / PAGE + 1) * PAGE);
  if (blocks == NULL || memory == NULL) {
    fail("out of memory for a buffer of size", size);
  }
  blocks[block_count++] = memory;
  return memset(memory, 0, size);
}

char *buffer_for(size_t messages) {
  return (char *)allocate(row.offset + messages * bytes) + row.offset;
}

/* GCC takes MPICH's MPI_STATUSES_IGNORE, which is the address 1, for an array with no room. */
#if defined __GNUC__ && !defined __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif
void wait_all(int request_count, MPI_Request *requests) {
  MPI_Waitall(request_count, requests, MPI_STATUSES_IGNORE);
}
