/* The twin of CoreDistance.java, for two ranks on one host that have a core each. */
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stopwatch.h"

enum { MOST_TRIPS = 200, PATIENT_SPINS = 1000 };
static const double SECONDS_FOR_A_TRIP = 20e-6;

static _Atomic long *line;
static long turn;
static int trips;

void open_distance(double batch_seconds) {
  trips = (int)fmax(1, fmin(batch_seconds / SECONDS_FOR_A_TRIP, MOST_TRIPS));
  char path[] = P_tmpdir "/twin-line-XXXXXX";
  int file = rank == 0 ? mkstemp(path) : -1;
  MPI_Bcast(path, sizeof path, MPI_CHAR, 0, WORLD);
  file = rank == 0 ? file : open(path, O_RDWR);
  line = mmap(NULL, sizeof *line, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (line == MAP_FAILED || ftruncate(file, sizeof *line) != 0) {
    perror(path);
    exit(1);
  }
  close(file);
  MPI_Barrier(WORLD);
  unlink(path);
}

static void trip(void) {
  long mine = 2 * turn++ + rank;
  for (long spins = 0; atomic_load_explicit(line, memory_order_acquire) != mine; spins++) {
    if (spins >= PATIENT_SPINS) {
      sched_yield();
    }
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
  for (int i = 0; i < trips; i++) {
    trip();
  }
  return (MPI_Wtime() - start) * 1e9 / (2 * trips);
}
