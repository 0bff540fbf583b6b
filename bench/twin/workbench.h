/* What every benchmark works with: the row being measured, its memory, and the data's patterns. */
#ifndef WORKBENCH_H
#define WORKBENCH_H

#include <mpi.h>

#include "twin.h"

#define WORLD MPI_COMM_WORLD

extern int rank, ranks, peer;

/* One message. */
extern size_t bytes;
extern int count;
extern MPI_Datatype type;

/* A benchmark sets those that it needs, and close_exercise frees them. */
extern bool derived;
extern char *out, *in;
extern MPI_Win window;
extern MPI_Comm reversed;
extern MPI_File file;
extern int descriptor; /* of the same file */

void fail(const char *problem, size_t number);
char *allocate(size_t size);
double word_of(int seed, size_t index);
void fill(char *buffer, size_t size, int seed);
void check_word(const char *buffer, size_t index, double expected);
void check(const char *buffer, size_t size, int seed);

#endif
