/* The twin of ThreadLatency.java: a ping-pong on each of several threads, which sleep between. */
#include <pthread.h>

#include "patterns.h"

typedef struct {
  pthread_t thread;
  int tag;
  char *out, *in;
} Lane;

static Lane *lanes;
static pthread_barrier_t gate;

/* Of the batch that the gate lets begin, or none to end the threads. */
static long batch_steps;

static void ping_pong(const Lane *lane) {
  if (leads) {
    MPI_Send(lane->out, count, type, peer, lane->tag, WORLD);
  }
  MPI_Recv(lane->in, count, type, peer, lane->tag, WORLD, MPI_STATUS_IGNORE);
  if (!leads) {
    MPI_Send(lane->out, count, type, peer, lane->tag, WORLD);
  }
}

static void *serve(void *lane) {
  for (pthread_barrier_wait(&gate); batch_steps > 0; pthread_barrier_wait(&gate)) {
    for (long i = 0; i < batch_steps; i++) {
      ping_pong(lane);
    }
    pthread_barrier_wait(&gate);
  }
  return NULL;
}

static void open_lanes(void) {
  operations = 2;
  lanes = allocate(row.threads * sizeof *lanes);
  pthread_barrier_init(&gate, NULL, row.threads + 1);
  for (int tag = 0; tag < row.threads; tag++) {
    lanes[tag] = (Lane){.tag = tag, .out = buffer_for(1), .in = buffer_for(1)};
    if (pthread_create(&lanes[tag].thread, NULL, serve, &lanes[tag]) != 0) {
      fail("the system has refused thread", tag);
    }
  }
}

static void prepare(int seed) {
  for (int tag = 0; tag < row.threads; tag++) {
    fill(lanes[tag].out, bytes, seed + 2 * tag + rank);
  }
}

static void repeat(long steps) {
  batch_steps = steps;
  pthread_barrier_wait(&gate);
  pthread_barrier_wait(&gate);
}

static void verify(int seed) {
  for (int tag = 0; tag < row.threads; tag++) {
    check(lanes[tag].in, bytes, seed + 2 * tag + peer);
  }
}

static void close_lanes(void) {
  batch_steps = 0;
  pthread_barrier_wait(&gate);
  for (int tag = 0; tag < row.threads; tag++) {
    pthread_join(lanes[tag].thread, NULL);
  }
  pthread_barrier_destroy(&gate);
}

const Benchmark thread_benchmarks[] = {
    {"threadlatency", open_lanes, prepare, NULL, verify, close_lanes, repeat},
    {0},
};
