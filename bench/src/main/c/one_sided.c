/* The one-sided benchmarks. Each mirrors the Java class that defines it; see OneSided.java. */
#include <string.h>

#include "patterns.h"

enum { ADDED_SEED = 1, LINE = 64 };

static MPI_Win window;

/* The origin's buffer on the leader, and the window's memory on its peer. */
static char *mine;
static int slots;

static char *fetched;
static bool locks_in_each_step;
static int64_t steps;

static void open_window(int window_slots, int origin_slots) {
  operations = window_slots;
  locks_in_each_step = false;
  steps = 0;
  /* Whole cache lines: at other sizes MPICH 4.0 gives a rank a wrong address for its part. */
  size_t size = (window_slots * bytes + LINE - 1) / LINE * LINE;
  MPI_Win_allocate(size, 1, MPI_INFO_NULL, WORLD, &mine, &window);
  memset(mine, 0, size);
  slots = leads ? origin_slots : window_slots;
  if (leads) {
    mine = buffer_for(slots);
  }
}

static void one_slot(void) { open_window(1, 1); }

static void one_to_many(void) { open_window(row.window, 1); }

static void many_to_many(void) { open_window(row.window, row.window); }

static void one_slot_unlocked(void) {
  one_slot();
  locks_in_each_step = true;
}

static void one_slot_and_result(void) {
  one_slot();
  fetched = buffer_for(1);
}

static void close_window(void) { MPI_Win_free(&window); }

static void begin_batch(bool fills, int seed) {
  MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window);
  if (fills) {
    fill_slots(mine, slots, seed);
  }
  MPI_Win_unlock(rank, window);
  MPI_Barrier(WORLD);
  if (leads && !locks_in_each_step) {
    MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, window);
  }
}

static void end_batch(void (*check_mine)(int seed), int seed) {
  MPI_Barrier(WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window);
  check_mine(seed);
  MPI_Win_unlock(rank, window);
  MPI_Barrier(WORLD);
  if (leads && !locks_in_each_step) {
    MPI_Win_unlock(peer, window);
  }
  /* Some libraries serve an unlock only while its target is in a call. */
  MPI_Barrier(WORLD);
}

static void check_copies(int seed) { check_slots(mine, slots, seed); }

static void copy_verify(int seed) { end_batch(check_copies, seed); }

static void put_prepare(int seed) { begin_batch(leads, seed); }

static void put_step(void) {
  if (leads) {
    for (int slot = 0; slot < operations; slot++) {
      MPI_Put(mine, count, type, peer, slot * bytes, count, type, window);
    }
    MPI_Win_flush(peer, window);
  }
}

static void lock_put_step(void) {
  if (leads) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, peer, 0, window);
    MPI_Put(mine, count, type, peer, 0, count, type, window);
    MPI_Win_unlock(peer, window);
  }
}

static void get_prepare(int seed) { begin_batch(!leads, seed); }

static void get_step(void) {
  if (leads) {
    for (int slot = 0; slot < operations; slot++) {
      MPI_Get(mine + slot * bytes, count, type, peer, slot * bytes, count, type, window);
    }
    MPI_Win_flush(peer, window);
  }
}

static void sum_prepare(int seed) {
  steps = 0;
  begin_batch(true, leads ? ADDED_SEED : seed);
}

static void accumulate_step(void) {
  steps++;
  if (leads) {
    MPI_Accumulate(mine, count, type, peer, 0, count, type, MPI_SUM, window);
    MPI_Win_flush(peer, window);
  }
}

static void get_accumulate_step(void) {
  steps++;
  if (leads) {
    MPI_Get_accumulate(mine, count, type, fetched, count, type, peer, 0, count, type, MPI_SUM,
                       window);
    MPI_Win_flush(peer, window);
  }
}

static void check_sums(const char *sums, int seed, int64_t additions) {
  for (size_t i = 0; i < bytes / 8; i++) {
    check_word(sums, i, word_of(seed, i) + additions * word_of(ADDED_SEED, i));
  }
}

static void check_target(int seed) {
  if (!leads) {
    check_sums(mine, seed, steps);
  }
}

static void accumulate_verify(int seed) { end_batch(check_target, seed); }

static void get_accumulate_verify(int seed) {
  accumulate_verify(seed);
  if (leads) {
    check_sums(fetched, seed, steps - 1);
  }
}

static void count_prepare(int seed) { begin_batch(false, seed); }

static void fetch_step(void) {
  static const int64_t one = 1;
  steps++;
  if (leads) {
    MPI_Fetch_and_op(&one, mine, MPI_INT64_T, peer, 0, MPI_SUM, window);
    MPI_Win_flush(peer, window);
  }
}

static void swap_step(void) {
  int64_t expected = steps++, replacement = steps;
  if (leads) {
    MPI_Compare_and_swap(&replacement, &expected, mine, MPI_INT64_T, peer, 0, window);
    MPI_Win_flush(peer, window);
  }
}

/* The leader holds what the last step found, which is one less than it left. */
static void check_count(int seed) {
  (void)seed;
  if (*(const int64_t *)mine + leads != steps) {
    fail("wrong data after step", steps);
  }
}

static void count_verify(int seed) { end_batch(check_count, seed); }

#define ACCESS(...) {__VA_ARGS__, .close = close_window}

/* C has one way to fetch and add, which stands beside both of Java's. */
const Benchmark one_sided_benchmarks[] = {
    ACCESS("put", one_slot, put_prepare, put_step, copy_verify),
    ACCESS("get", one_slot, get_prepare, get_step, copy_verify),
    ACCESS("putbandwidth", one_to_many, put_prepare, put_step, copy_verify),
    ACCESS("getbandwidth", many_to_many, get_prepare, get_step, copy_verify),
    ACCESS("lockput", one_slot_unlocked, put_prepare, lock_put_step, copy_verify),
    ACCESS("accumulate", one_slot, sum_prepare, accumulate_step, accumulate_verify),
    ACCESS("getaccumulate", one_slot_and_result, sum_prepare, get_accumulate_step,
           get_accumulate_verify),
    ACCESS("fetchadd", one_slot, count_prepare, fetch_step, count_verify),
    ACCESS("fetchop", one_slot, count_prepare, fetch_step, count_verify),
    ACCESS("compareswap", one_slot, count_prepare, swap_step, count_verify),
    {0},
};
