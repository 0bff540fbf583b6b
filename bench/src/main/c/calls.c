/* Each collective, blocking or with computing between its start and its wait. */
#include "collective.h"
#include "stopwatch.h"

#define CALL(blocking, nonblocking, ...)                                                           \
  do {                                                                                             \
    if (overlapping) {                                                                             \
      MPI_Request request;                                                                         \
      nonblocking(__VA_ARGS__, &request);                                                          \
      compute();                                                                                   \
      MPI_Wait(&request, MPI_STATUS_IGNORE);                                                       \
    } else {                                                                                       \
      blocking(__VA_ARGS__);                                                                       \
    }                                                                                              \
  } while (false)

/* The turn is the root, or a scan's direction. The other calls have one turn. */
#define DEFINE(name, ...)                                                                          \
  static void name(const Arguments *with, int turn) {                                              \
    (void)with, (void)turn;                                                                        \
    CALL(__VA_ARGS__);                                                                             \
  }

#define OUT with->out, count, type
#define IN with->in, count, type
#define BLOCKS_OUT with->out, with->counts, with->places, type
#define BLOCKS_IN with->in, with->counts, with->places, type
#define SUMS with->out, with->in, count, type, MPI_SUM

DEFINE(barrier, MPI_Barrier, MPI_Ibarrier, WORLD)
DEFINE(broadcast, MPI_Bcast, MPI_Ibcast, turn == rank ? with->out : with->in, count, type, turn,
       WORLD)
DEFINE(gather, MPI_Gather, MPI_Igather, OUT, IN, turn, WORLD)
DEFINE(gatherv, MPI_Gatherv, MPI_Igatherv, OUT, BLOCKS_IN, turn, WORLD)
DEFINE(scatter, MPI_Scatter, MPI_Iscatter, OUT, IN, turn, WORLD)
DEFINE(scatterv, MPI_Scatterv, MPI_Iscatterv, BLOCKS_OUT, IN, turn, WORLD)
DEFINE(allgather, MPI_Allgather, MPI_Iallgather, OUT, IN, WORLD)
DEFINE(allgatherv, MPI_Allgatherv, MPI_Iallgatherv, OUT, BLOCKS_IN, WORLD)
DEFINE(alltoall, MPI_Alltoall, MPI_Ialltoall, OUT, IN, WORLD)
DEFINE(alltoallv, MPI_Alltoallv, MPI_Ialltoallv, BLOCKS_OUT, BLOCKS_IN, WORLD)
DEFINE(alltoallw, MPI_Alltoallw, MPI_Ialltoallw, with->out, with->counts, with->byte_places,
       with->types, with->in, with->counts, with->byte_places, with->types, WORLD)
DEFINE(reduce, MPI_Reduce, MPI_Ireduce, SUMS, turn, WORLD)
DEFINE(allreduce, MPI_Allreduce, MPI_Iallreduce, SUMS, WORLD)
DEFINE(reduce_scatter, MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, SUMS, WORLD)
DEFINE(reduce_scatterv, MPI_Reduce_scatter, MPI_Ireduce_scatter, with->out, with->in, with->counts,
       type, MPI_SUM, WORLD)
DEFINE(scan, MPI_Scan, MPI_Iscan, SUMS, turn == 0 ? WORLD : with->other)
DEFINE(exscan, MPI_Exscan, MPI_Iexscan, SUMS, turn == 0 ? WORLD : with->other)
DEFINE(near_allgather, MPI_Neighbor_allgather, MPI_Ineighbor_allgather, OUT, IN, with->other)
DEFINE(near_allgatherv, MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, OUT, BLOCKS_IN,
       with->other)
DEFINE(near_alltoall, MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, OUT, IN, with->other)
DEFINE(near_alltoallv, MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, BLOCKS_OUT, BLOCKS_IN,
       with->other)

const Collective collectives[] = {
    {"barrier", AMONG_ALL, ONE, ONE, barrier},
    {"broadcast", FROM_ROOT, ONE, ONE, broadcast},
    {"gather", TO_ROOT, ONE, EACH, gather},
    {"gatherv", TO_ROOT, ONE, EACH, gatherv},
    {"scatter", FROM_ROOT, EACH, ONE, scatter},
    {"scatterv", FROM_ROOT, EACH, ONE, scatterv},
    {"allgather", AMONG_ALL, ONE, EACH, allgather},
    {"allgatherv", AMONG_ALL, ONE, EACH, allgatherv},
    {"alltoall", AMONG_ALL, EACH, EACH, alltoall},
    {"alltoallv", AMONG_ALL, EACH, EACH, alltoallv},
    {"alltoallw", AMONG_ALL, EACH, EACH, alltoallw},
    {"reduce", TO_ROOT, ONE, SUM, reduce},
    {"allreduce", AMONG_ALL, ONE, SUM, allreduce},
    {"reducescatter", AMONG_ALL, EACH, SUM, reduce_scatter},
    {"reducescatterv", AMONG_ALL, EACH, SUM, reduce_scatterv},
    {"scan", ALONG, ONE, SUM, scan},
    {"exscan", ALONG, ONE, SUM, exscan},
    {"neighbourallgather", AROUND, ONE, SIDES, near_allgather},
    {"neighbourallgatherv", AROUND, ONE, SIDES, near_allgatherv},
    {"neighbouralltoall", AROUND, SIDES, SIDES, near_alltoall},
    {"neighbouralltoallv", AROUND, SIDES, SIDES, near_alltoallv},
    {0},
};
