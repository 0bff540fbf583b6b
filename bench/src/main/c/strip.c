#include "strip.h"

#include <math.h>

enum { TAG = 0 };

Strip strip_of(size_t grid_bytes) {
  int side = (int)fmax(sqrt(grid_bytes / 8.0), ranks);
  int rows_above = side * rank / ranks;
  int rows = side * (rank + 1) / ranks - rows_above;
  return (Strip){side, rows_above, rows, side, (rows + 1) * side, (rows + 2) * side};
}

double *new_array(const Strip *strip) { return allocate(strip->cells * sizeof(double)); }

void open_halo(Halo *halo, const Strip *strip, double *cells) {
  int side = strip->side;
  int up = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  int down = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  MPI_Recv_init(cells, side, MPI_DOUBLE, up, TAG, WORLD, &halo->requests[0]);
  MPI_Recv_init(cells + strip->end, side, MPI_DOUBLE, down, TAG, WORLD, &halo->requests[1]);
  MPI_Send_init(cells + strip->start, side, MPI_DOUBLE, up, TAG, WORLD, &halo->requests[2]);
  MPI_Send_init(cells + strip->end - side, side, MPI_DOUBLE, down, TAG, WORLD, &halo->requests[3]);
}

void exchange(Halo *halo) {
  MPI_Startall(HALO_REQUESTS, halo->requests);
  wait_all(HALO_REQUESTS, halo->requests);
}

void close_halo(Halo *halo) {
  for (int i = 0; i < HALO_REQUESTS; i++) {
    MPI_Request_free(&halo->requests[i]);
  }
}

double sum_over_ranks(double own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, WORLD);
  return own;
}
