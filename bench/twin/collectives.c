/* The twin of Collective.java, which says why the root moves and the scans turn round. */
#include <stdlib.h>

#include "workbench.h"

static int blocks_out, *counts, *displacements;

static void open_blocks(int given, int gotten) {
  blocks_out = given;
  out = allocate(given * bytes);
  in = allocate(gotten * bytes);
  free(counts);
  counts = (int *)allocate(2 * ranks * sizeof(int));
  displacements = counts + ranks;
  for (int block = 0; block < ranks; block++) {
    counts[block] = count;
    displacements[block] = block * count;
  }
}

static void one_to_one(void) { open_blocks(1, 1); }

static void one_to_each(void) { open_blocks(1, ranks); }

static void each_to_one(void) { open_blocks(ranks, 1); }

static void each_to_each(void) { open_blocks(ranks, ranks); }

static void open_scan(void) {
  one_to_one();
  MPI_Comm_split(WORLD, 0, ranks - rank, &reversed);
}

static void prepare(int seed) {
  for (int block = 0; block < blocks_out; block++) {
    fill(out + block * bytes, bytes, seed + block * ranks + rank);
  }
}

static void barrier(void) { MPI_Barrier(WORLD); }

static void broadcast(void) {
  for (int root = 0; root < ranks; root++) {
    MPI_Bcast(root == rank ? out : in, count, type, root, WORLD);
  }
}

static void gather(void) {
  for (int root = 0; root < ranks; root++) {
    MPI_Gather(out, count, type, in, count, type, root, WORLD);
  }
}

static void gatherv(void) {
  for (int root = 0; root < ranks; root++) {
    MPI_Gatherv(out, count, type, in, counts, displacements, type, root, WORLD);
  }
}

static void scatter(void) {
  for (int root = 0; root < ranks; root++) {
    MPI_Scatter(out, count, type, in, count, type, root, WORLD);
  }
}

static void scatterv(void) {
  for (int root = 0; root < ranks; root++) {
    MPI_Scatterv(out, counts, displacements, type, in, count, type, root, WORLD);
  }
}

static void allgather(void) { MPI_Allgather(out, count, type, in, count, type, WORLD); }

static void allgatherv(void) {
  MPI_Allgatherv(out, count, type, in, counts, displacements, type, WORLD);
}

static void alltoall(void) { MPI_Alltoall(out, count, type, in, count, type, WORLD); }

static void alltoallv(void) {
  MPI_Alltoallv(out, counts, displacements, type, in, counts, displacements, type, WORLD);
}

static void reduce(void) {
  for (int root = 0; root < ranks; root++) {
    MPI_Reduce(out, in, count, type, MPI_SUM, root, WORLD);
  }
}

static void allreduce(void) { MPI_Allreduce(out, in, count, type, MPI_SUM, WORLD); }

static void reducescatter(void) { MPI_Reduce_scatter_block(out, in, count, type, MPI_SUM, WORLD); }

static void scan(void) {
  MPI_Scan(out, in, count, type, MPI_SUM, WORLD);
  MPI_Scan(out, in, count, type, MPI_SUM, reversed);
}

static void exscan(void) {
  MPI_Exscan(out, in, count, type, MPI_SUM, WORLD);
  MPI_Exscan(out, in, count, type, MPI_SUM, reversed);
}

/* The seed of rank 0's block for this rank. */
static int from_first(int seed) { return blocks_out > 1 ? seed + rank * ranks : seed; }

static void check_nothing(int seed) { (void)seed; }

static void check_broadcast(int seed) {
  if (ranks > 1) {
    check(in, bytes, seed + (rank == ranks - 1 ? ranks - 2 : ranks - 1));
  }
}

static void check_last(int seed) { check(in, bytes, from_first(seed) + ranks - 1); }

static void check_each(int seed) {
  for (int source = 0; source < ranks; source++) {
    check(in + source * bytes, bytes, from_first(seed) + source);
  }
}

static void check_series(int seed, int terms) {
  for (size_t i = 0; terms > 0 && i < bytes / 8; i++) {
    check_word(in, i, (word_of(seed, i) + word_of(seed + terms - 1, i)) * terms / 2);
  }
}

static void check_sum(int seed) { check_series(from_first(seed), ranks); }

static void check_scan(int seed) { check_series(seed + rank, ranks - rank); }

static void check_exscan(int seed) { check_series(seed + rank + 1, ranks - 1 - rank); }

const Benchmark collective_benchmarks[] = {
    {"barrier", "0", FIXED, 1, 1, false, one_to_one, prepare, barrier, check_nothing},
    {"broadcast", "8,1m", ANY_BYTES, 1, RANKS, false, one_to_one, prepare, broadcast,
     check_broadcast},
    {"gather", "8,64k", ANY_BYTES, RANKS, RANKS, false, one_to_each, prepare, gather, check_each},
    {"gatherv", "8,64k", ANY_BYTES, RANKS, RANKS, false, one_to_each, prepare, gatherv, check_each},
    {"scatter", "8,64k", ANY_BYTES, RANKS, RANKS, false, each_to_one, prepare, scatter, check_last},
    {"scatterv", "8,64k", ANY_BYTES, RANKS, RANKS, false, each_to_one, prepare, scatterv,
     check_last},
    {"allgather", "8,64k", ANY_BYTES, RANKS, 1, false, one_to_each, prepare, allgather, check_each},
    {"allgatherv", "8,64k", ANY_BYTES, RANKS, 1, false, one_to_each, prepare, allgatherv,
     check_each},
    {"alltoall", "1k,64k", ANY_BYTES, RANKS, 1, false, each_to_each, prepare, alltoall, check_each},
    {"alltoallv", "1k,64k", ANY_BYTES, RANKS, 1, false, each_to_each, prepare, alltoallv,
     check_each},
    {"reduce", "8,64k", WHOLE_DOUBLES, 1, RANKS, false, one_to_one, prepare, reduce, check_sum},
    {"allreduce", "8,64k,1m,4m", WHOLE_DOUBLES, 1, 1, false, one_to_one, prepare, allreduce,
     check_sum},
    {"reducescatter", "8,64k", WHOLE_DOUBLES, RANKS, 1, false, each_to_one, prepare, reducescatter,
     check_sum},
    {"scan", "8,64k", WHOLE_DOUBLES, 1, 2, false, open_scan, prepare, scan, check_scan},
    {"exscan", "8,64k", WHOLE_DOUBLES, 1, 2, false, open_scan, prepare, exscan, check_exscan},
    {0},
};
