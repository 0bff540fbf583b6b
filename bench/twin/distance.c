/* The twin of CoreDistance.java. */
#include <fcntl.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "twin.h"

enum { TRIPS = 200 };

static _Atomic long *line;
static long turn;
static int rank;

void open_distance(void) {
  int ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks != 2 || sysconf(_SC_NPROCESSORS_ONLN) < 2) {
    return;
  }
  char path[] = P_tmpdir "/twin-line-XXXXXX";
  int file = rank == 0 ? mkstemp(path) : -1;
  MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
  file = rank == 0 ? file : open(path, O_RDWR);
  if (file < 0 || ftruncate(file, sizeof *line) != 0 ||
      (line = mmap(NULL, sizeof *line, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) == MAP_FAILED) {
    perror(path);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  close(file);
  MPI_Barrier(MPI_COMM_WORLD);
  unlink(path);
}

static void trip(void) {
  long mine = 2 * turn++ + rank;
  while (atomic_load_explicit(line, memory_order_acquire) != mine) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  atomic_store_explicit(line, mine + 1, memory_order_release);
}

double measure_distance(void) {
  if (line == NULL) {
    return 0;
  }
  trip();
  trip();
  double start = MPI_Wtime();
  for (int i = 0; i < TRIPS; i++) {
    trip();
  }
  return (MPI_Wtime() - start) * 1e9 / (2 * TRIPS);
}
