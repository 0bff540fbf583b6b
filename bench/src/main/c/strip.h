/* The twin of Strip.java: one rank's rows of a square grid, between two rows of halo. */
#ifndef STRIP_H
#define STRIP_H

#include "workbench.h"

enum { ITERATIONS = 50, HALO_REQUESTS = 4 };

typedef struct {
  int side, rows_above, rows;
  int start, end; /* of its own cells */
  int cells;      /* with the halos */
} Strip;

typedef struct {
  MPI_Request requests[HALO_REQUESTS];
} Halo;

Strip strip_of(size_t grid_bytes);
double *new_array(const Strip *strip);
void open_halo(Halo *halo, const Strip *strip, double *cells);
void exchange(Halo *halo);
void close_halo(Halo *halo);
double sum_over_ranks(double own);

#endif
