#include "workbench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PAGE = 4096 };

static const char *name;
int rank, ranks, peer;
size_t bytes;
int count;
MPI_Datatype type;
bool derived;
char *out, *in;
MPI_Win window = MPI_WIN_NULL;
MPI_Comm reversed = MPI_COMM_NULL;
MPI_File file = MPI_FILE_NULL;
int descriptor;

void fail(const char *problem, size_t number) {
  fprintf(stderr, "rank %d: %s of %zu bytes: %s %zu\n", rank, name, bytes, problem, number);
  MPI_Abort(WORLD, 1);
}

char *allocate(size_t size) {
  char *memory = aligned_alloc(PAGE, (size / PAGE + 1) * PAGE);
  if (memory == NULL) {
    fail("out of memory for a buffer of size", size);
  }
  return memset(memory, 0, size);
}

/* The pattern of a seed: whole numbers as doubles, so that sums are exact, then odd bytes. */
double word_of(int seed, size_t index) { return seed * 1000003.0 + index; }

static char byte_of(int seed, size_t offset) { return (char)(seed + offset); }

void fill(char *buffer, size_t size, int seed) {
  for (size_t i = 0; i < size / 8; i++) {
    double word = word_of(seed, i);
    memcpy(buffer + 8 * i, &word, 8);
  }
  for (size_t i = size / 8 * 8; i < size; i++) {
    buffer[i] = byte_of(seed, i);
  }
}

void check_word(const char *buffer, size_t index, double expected) {
  if (memcmp(buffer + 8 * index, &expected, 8) != 0) {
    fail("wrong data at byte", 8 * index);
  }
}

void check(const char *buffer, size_t size, int seed) {
  for (size_t i = 0; i < size / 8; i++) {
    check_word(buffer, i, word_of(seed, i));
  }
  for (size_t i = size / 8 * 8; i < size; i++) {
    if (buffer[i] != byte_of(seed, i)) {
      fail("wrong data at byte", i);
    }
  }
}

void open_exercise(const Benchmark *benchmark, size_t message_bytes) {
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &ranks);
  peer = rank ^ 1;
  name = benchmark->name;
  bytes = message_bytes;
  type = bytes % 8 == 0 ? MPI_DOUBLE : MPI_BYTE;
  count = (int)(bytes % 8 == 0 ? bytes / 8 : bytes);
  benchmark->open();
}

void close_exercise(void) {
  if (window != MPI_WIN_NULL) {
    MPI_Win_free(&window);
  }
  if (reversed != MPI_COMM_NULL) {
    MPI_Comm_free(&reversed);
  }
  if (file != MPI_FILE_NULL) {
    close(descriptor);
    MPI_File_close(&file);
  }
  if (derived) {
    MPI_Type_free(&type);
    derived = false;
  }
  free(out);
  free(in);
  out = in = NULL;
}
