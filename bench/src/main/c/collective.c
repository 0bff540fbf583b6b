/* The twin of Collective.java, which says why the root moves and the scans turn round. */
#include "collective.h"

#include <string.h>

#include "patterns.h"

static const Collective *kind;
static Arguments with;
static int blocks_out, blocks_in;
static bool is_broadcast;
static double round_number;

static int blocks_of(Share share) { return share == EACH ? ranks : share == SIDES ? 2 : 1; }

static void describe_blocks(int blocks) {
  with.counts = allocate(blocks * sizeof(int));
  with.places = allocate(blocks * sizeof(int));
  with.byte_places = allocate(blocks * sizeof(int));
  with.types = allocate(blocks * sizeof(MPI_Datatype));
  for (int block = 0; block < blocks; block++) {
    with.counts[block] = count;
    with.places[block] = block * count;
    with.byte_places[block] = (int)(block * bytes);
    with.types[block] = type;
  }
}

static void open_collective(void) {
  is_broadcast = kind->flow == FROM_ROOT && kind->given == ONE;
  blocks_out = blocks_of(kind->given);
  blocks_in = blocks_of(kind->gotten);
  with = (Arguments){buffer_for(blocks_out), buffer_for(blocks_in), .other = MPI_COMM_NULL};
  describe_blocks(blocks_out > blocks_in ? blocks_out : blocks_in);
  if (kind->flow == ALONG) {
    operations = 2;
    MPI_Comm_split(WORLD, 0, ranks - rank, &with.other);
  } else if (kind->flow == AROUND) {
    MPI_Cart_create(WORLD, 1, &ranks, (int[]){true}, false, &with.other);
  } else if (kind->flow != AMONG_ALL) {
    operations = ranks;
  }
}

static void close_collective(void) {
  if (with.other != MPI_COMM_NULL) {
    MPI_Comm_free(&with.other);
  }
}

static void prepare(int seed) {
  for (int block = 0; block < blocks_out; block++) {
    fill(with.out + block * bytes, bytes, seed + block * ranks + rank);
  }
}

static void call_with_fresh_data(const Arguments *arguments, int turn) {
  uint64_t word;
  round_number++;
  memcpy(&word, &round_number, sizeof word);
  if (kind->flow != FROM_ROOT || turn == rank) {
    stamp(arguments->out, blocks_out * bytes, word);
  }
  kind->call(arguments, turn);
  if (turn == rank ? !is_broadcast : kind->flow != TO_ROOT) {
    volatile bool read = has_stamp(arguments->in, blocks_in * bytes, word);
    (void)read;
  }
}

static void take_turns(void (*call)(const Arguments *, int)) {
  for (int turn = 0; turn < operations; turn++) {
    call(&with, turn);
  }
}

static void step(void) { take_turns(row.fresh ? call_with_fresh_data : kind->call); }

/* The root of a broadcast gets nothing. */
static void check_last_root(int from_first) {
  int root = is_broadcast && rank == ranks - 1 ? ranks - 2 : ranks - 1;
  if (root >= 0) {
    check(with.in, bytes, from_first + root);
  }
}

/* The words of consecutive seeds are an arithmetic series. A scan's last turn ran downwards. */
static void check_sum(int from_first) {
  int lowest = kind->flow != ALONG ? 0 : strcmp(kind->name, "scan") == 0 ? rank : rank + 1;
  int terms = ranks - lowest;
  for (size_t i = 0; terms > 0 && i < bytes / 8; i++) {
    double ends = word_of(from_first + lowest, i) + word_of(from_first + ranks - 1, i);
    check_word(with.in, i, ends * terms / 2);
  }
}

static void check_sides(int seed) {
  int below = seed + (kind->given == SIDES ? ranks : 0) + (rank + ranks - 1) % ranks;
  int above = seed + (rank + 1) % ranks;
  /* Libraries differ in which block is which when both neighbours are one rank. */
  char start[8];
  size_t length = bytes < sizeof start ? bytes : sizeof start;
  fill(start, length, above);
  bool swapped = ranks <= 2 && memcmp(with.in, start, length) == 0;
  check(with.in, bytes, swapped ? above : below);
  check(with.in + bytes, bytes, swapped ? below : above);
}

static void verify(int seed) {
  if (row.fresh) {
    prepare(seed);
    take_turns(kind->call);
  }
  int from_first = kind->given == EACH ? seed + rank * ranks : seed;
  switch (kind->gotten) {
  case ONE:
    check_last_root(from_first);
    break;
  case SUM:
    check_sum(from_first);
    break;
  case EACH:
    for (int source = 0; source < ranks; source++) {
      check(with.in + source * bytes, bytes, from_first + source);
    }
    break;
  case SIDES:
    check_sides(seed);
    break;
  }
}

const Benchmark *choose_collective(const char *name) {
  static const Benchmark any = {"", open_collective, prepare, step, verify, close_collective, NULL};
  for (kind = collectives; kind->name != NULL; kind++) {
    if (strcmp(name, kind->name) == 0) {
      return &any;
    }
  }
  return NULL;
}
