/* The one-sided benchmarks. Each mirrors the Java class that defines it; see OneSided.java. */
#include <stdint.h>
#include <string.h>

#include "workbench.h"

enum { ADDED_SEED = 1 };

/* The origin's buffer on rank 0, and the window's memory on rank 1. */
static char *mine;
static int slots;
static bool locks_in_each_step;
static int64_t steps;

static void open_window(int slot_count, bool locking) {
  slots = slot_count;
  locks_in_each_step = locking;
  steps = 0;
  MPI_Win_allocate(slots * bytes, 1, MPI_INFO_NULL, WORLD, &mine, &window);
  memset(mine, 0, slots * bytes);
  if (rank == 0) {
    mine = in = allocate(bytes);
  }
}

static void one_slot(void) { open_window(1, false); }

static void many_slots(void) { open_window(STREAM_WINDOW, false); }

static void one_slot_unlocked(void) { open_window(1, true); }

/* Gives one rank's memory a seed's pattern, or nobody's if that rank is MPI_PROC_NULL. */
static void begin_batch(int filler, int seed) {
  MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window);
  if (rank == filler) {
    fill(mine, bytes, seed);
  }
  MPI_Win_unlock(rank, window);
  MPI_Barrier(WORLD);
  if (rank == 0 && !locks_in_each_step) {
    MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, window);
  }
}

static void end_batch(void (*check_mine)(int seed), int seed) {
  MPI_Barrier(WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window);
  check_mine(seed);
  MPI_Win_unlock(rank, window);
  MPI_Barrier(WORLD);
  if (rank == 0 && !locks_in_each_step) {
    MPI_Win_unlock(peer, window);
  }
  /* Some libraries serve an unlock only while its target is in a call. */
  MPI_Barrier(WORLD);
}

static void check_slots(int seed) {
  for (int slot = 0; slot < (rank == 0 ? 1 : slots); slot++) {
    check(mine + slot * bytes, bytes, seed);
  }
}

static void copy_verify(int seed) { end_batch(check_slots, seed); }

static void put_prepare(int seed) { begin_batch(0, seed); }

static void put_step(void) {
  if (rank == 0) {
    MPI_Put(mine, count, type, peer, 0, count, type, window);
    MPI_Win_flush(peer, window);
  }
}

static void put_stream_step(void) {
  if (rank == 0) {
    for (int slot = 0; slot < STREAM_WINDOW; slot++) {
      MPI_Put(mine, count, type, peer, slot * bytes, count, type, window);
    }
    MPI_Win_flush(peer, window);
  }
}

static void lock_put_step(void) {
  if (rank == 0) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, peer, 0, window);
    MPI_Put(mine, count, type, peer, 0, count, type, window);
    MPI_Win_unlock(peer, window);
  }
}

static void get_prepare(int seed) { begin_batch(1, seed); }

static void get_step(void) {
  if (rank == 0) {
    MPI_Get(mine, count, type, peer, 0, count, type, window);
    MPI_Win_flush(peer, window);
  }
}

static void accumulate_prepare(int seed) {
  steps = 0;
  begin_batch(rank, rank == 0 ? ADDED_SEED : seed);
}

static void accumulate_step(void) {
  steps++;
  if (rank == 0) {
    MPI_Accumulate(mine, count, type, peer, 0, count, type, MPI_SUM, window);
    MPI_Win_flush(peer, window);
  }
}

static void check_sums(int seed) {
  for (size_t i = 0; rank == 1 && i < bytes / 8; i++) {
    check_word(mine, i, word_of(seed, i) + steps * word_of(ADDED_SEED, i));
  }
}

static void accumulate_verify(int seed) { end_batch(check_sums, seed); }

static void fetch_prepare(int seed) { begin_batch(MPI_PROC_NULL, seed); }

static void fetch_step(void) {
  static const int64_t one = 1;
  steps++;
  if (rank == 0) {
    MPI_Fetch_and_op(&one, mine, MPI_INT64_T, peer, 0, MPI_SUM, window);
    MPI_Win_flush(peer, window);
  }
}

/* Rank 0 holds what the last step found, which is one less than it left. */
static void check_count(int seed) {
  (void)seed;
  if (*(const int64_t *)mine + (rank == 0) != steps) {
    fail("wrong data after step", steps);
  }
}

static void fetch_verify(int seed) { end_batch(check_count, seed); }

/* C has one way to fetch and add, which stands beside both of Java's. */
const Benchmark one_sided_benchmarks[] = {
    {"put", "8,1k,64k,1m", ANY_BYTES, 1, 1, true, one_slot, put_prepare, put_step, copy_verify},
    {"get", "8,1k,64k,1m", ANY_BYTES, 1, 1, true, one_slot, get_prepare, get_step, copy_verify},
    {"fetchadd", "8", FIXED, 1, 1, true, one_slot, fetch_prepare, fetch_step, fetch_verify},
    {"fetchop", "8", FIXED, 1, 1, true, one_slot, fetch_prepare, fetch_step, fetch_verify},
    {"accumulate", "8,1m", WHOLE_DOUBLES, 1, 1, true, one_slot, accumulate_prepare, accumulate_step,
     accumulate_verify},
    {"putstream", "8", ANY_BYTES, STREAM_WINDOW, STREAM_WINDOW, true, many_slots, put_prepare,
     put_stream_step, copy_verify},
    {"lockput", "8", ANY_BYTES, 1, 1, true, one_slot_unlocked, put_prepare, lock_put_step,
     copy_verify},
    {0},
};
