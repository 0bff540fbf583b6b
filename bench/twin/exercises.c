/* The benchmarks of messages. Each mirrors the Java class that defines it. */
#include <stdint.h>

#include "workbench.h"

enum { LINE_WORDS = 8, DATA = 0, SIGNAL = MATCHING_RECEIVES };

static MPI_Request requests[MATCHING_RECEIVES];
static uint64_t round_number;
static char signal_byte;

static void send_data(const char *buffer) { MPI_Send(buffer, count, type, peer, DATA, WORLD); }

static void receive_data(char *buffer) {
  MPI_Recv(buffer, count, type, peer, DATA, WORLD, MPI_STATUS_IGNORE);
}

static void send_signal(void) { MPI_Send(&signal_byte, 1, MPI_BYTE, peer, SIGNAL, WORLD); }

static void receive_signal(void) {
  MPI_Recv(&signal_byte, 1, MPI_BYTE, peer, SIGNAL, WORLD, MPI_STATUS_IGNORE);
}

static void ping_pong(const char *from, char *to) {
  if (rank == 0) {
    send_data(from);
    receive_data(to);
  } else {
    receive_data(to);
    send_data(from);
  }
}

static void open_one(void) { in = allocate(bytes); }

static void open_two(void) {
  out = allocate(bytes);
  in = allocate(bytes);
}

static void fill_out(int seed) { fill(out, bytes, seed + rank); }

static void fill_root(int seed) {
  if (rank == 0) {
    fill(in, bytes, seed);
  }
}

static void latency_step(void) { ping_pong(out, in); }

static void latency_verify(int seed) { check(in, bytes, seed + peer); }

static void stamp_and_send(void) {
  uint64_t *words = (uint64_t *)out, stamp = round_number;
  for (size_t i = 0, end = bytes / 8; i < end; i += LINE_WORDS) {
    words[i] = stamp;
  }
  send_data(out);
}

static void receive_and_read(void) {
  receive_data(in);
  const uint64_t *words = (const uint64_t *)in;
  uint64_t stamp = round_number, difference = 0;
  for (size_t i = 0, end = bytes / 8; i < end; i += LINE_WORDS) {
    difference |= words[i] ^ stamp;
  }
  if (difference != 0) {
    fail("wrong data in round", stamp);
  }
}

static void fresh_step(void) {
  round_number++;
  if (rank == 0) {
    stamp_and_send();
    receive_and_read();
  } else {
    receive_and_read();
    stamp_and_send();
  }
}

static void fresh_verify(int seed) {
  fill_out(seed);
  latency_step();
  latency_verify(seed);
}

static void echo_step(void) { ping_pong(in, in); }

/* Rank 0 began with the right data, so only a trip into a spoilt buffer proves the way back. */
static void return_again(size_t size) {
  if (rank == 0) {
    fill(in, size, 0);
    receive_data(in);
  } else {
    send_data(in);
  }
}

static void echo_verify(int seed) {
  check(in, bytes, seed);
  return_again(bytes);
  check(in, bytes, seed);
}

static void strided_open(void) {
  in = allocate(STRIDE * bytes);
  MPI_Type_vector(count, 1, STRIDE, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  derived = true;
  count = 1;
}

static void strided_prepare(int seed) { fill(in, STRIDE * bytes, rank == 0 ? seed : 0); }

static void strided_verify(int seed) {
  return_again(STRIDE * bytes);
  for (size_t i = 0; i < STRIDE * bytes / 8; i++) {
    check_word(in, i, word_of(i % STRIDE == 0 ? seed : 0, i));
  }
}

static void stream_open(void) {
  out = allocate(bytes);
  in = allocate(STREAM_WINDOW * bytes);
}

static void stream_step(void) {
  if (rank == 0) {
    for (int i = 0; i < STREAM_WINDOW; i++) {
      MPI_Isend(out, count, type, peer, DATA, WORLD, &requests[i]);
    }
    MPI_Waitall(STREAM_WINDOW, requests, MPI_STATUSES_IGNORE);
    receive_signal();
  } else {
    for (int i = 0; i < STREAM_WINDOW; i++) {
      MPI_Irecv(in + i * bytes, count, type, peer, DATA, WORLD, &requests[i]);
    }
    MPI_Waitall(STREAM_WINDOW, requests, MPI_STATUSES_IGNORE);
    send_signal();
  }
}

static void stream_verify(int seed) {
  for (int i = 0; rank == 1 && i < STREAM_WINDOW; i++) {
    check(in + i * bytes, bytes, seed);
  }
}

static void matching_open(void) { in = allocate(MATCHING_RECEIVES * bytes); }

static void matching_prepare(int seed) {
  if (rank == 0) {
    fill(in, MATCHING_RECEIVES * bytes, seed);
  }
}

static void matching_step(void) {
  if (rank == 0) {
    receive_signal();
    for (int tag = MATCHING_RECEIVES - 1; tag >= 0; tag--) {
      MPI_Send(in + tag * bytes, count, type, peer, tag, WORLD);
    }
  } else {
    for (int tag = 0; tag < MATCHING_RECEIVES; tag++) {
      MPI_Irecv(in + tag * bytes, count, type, peer, tag, WORLD, &requests[tag]);
    }
    send_signal();
    MPI_Waitall(MATCHING_RECEIVES, requests, MPI_STATUSES_IGNORE);
  }
}

static void matching_verify(int seed) { check(in, MATCHING_RECEIVES * bytes, seed); }

static void no_data(int seed) { (void)seed; }

const Benchmark message_benchmarks[] = {
    {"latency", "8,1k", ANY_BYTES, 1, 2, true, open_two, fill_out, latency_step, latency_verify},
    {"fresh", "16k,256k,4m", ANY_BYTES, 1, 2, true, open_two, no_data, fresh_step, fresh_verify},
    {"echo", "256k,4m", ANY_BYTES, 1, 2, true, open_one, fill_root, echo_step, echo_verify},
    {"stream", "8,64k", ANY_BYTES, STREAM_WINDOW, STREAM_WINDOW, true, stream_open, fill_out,
     stream_step, stream_verify},
    {"strided", "256k", WHOLE_DOUBLES, STRIDE, 2, true, strided_open, strided_prepare, echo_step,
     strided_verify},
    {"matching", "8", FIXED, MATCHING_RECEIVES, MATCHING_RECEIVES, true, matching_open,
     matching_prepare, matching_step, matching_verify},
    {0},
};
