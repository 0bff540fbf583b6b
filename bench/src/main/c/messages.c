/* The benchmarks of messages. Each mirrors the Java class that defines it. */
#include "patterns.h"
#include "stopwatch.h"

enum { DATA = 0, SIGNAL = 1, STRIDE = 4 };

static char *out, *in, signal_byte;
static MPI_Request *requests;
static uint64_t round_number;

static void send_data(const char *buffer) { MPI_Send(buffer, count, type, peer, DATA, WORLD); }

static void receive_data(char *buffer) {
  MPI_Recv(buffer, count, type, peer, DATA, WORLD, MPI_STATUS_IGNORE);
}

static void send_signal(void) { MPI_Send(&signal_byte, 1, MPI_BYTE, peer, SIGNAL, WORLD); }

static void receive_signal(void) {
  MPI_Recv(&signal_byte, 1, MPI_BYTE, peer, SIGNAL, WORLD, MPI_STATUS_IGNORE);
}

static void ping_pong(const char *from, char *to) {
  if (leads) {
    send_data(from);
    receive_data(to);
  } else {
    receive_data(to);
    send_data(from);
  }
}

/* Latency.java and Fresh.java */

static void latency_open(void) {
  out = buffer_for(1);
  in = buffer_for(1);
  operations = 2;
}

static void latency_prepare(int seed) { fill(out, bytes, seed + rank); }

static void stamp_and_send(void) {
  stamp(out, bytes, round_number);
  send_data(out);
}

static void receive_and_read(void) {
  receive_data(in);
  check_stamp(in, bytes, round_number);
}

static void latency_step(void) {
  round_number++;
  if (!row.fresh) {
    ping_pong(out, in);
  } else if (leads) {
    stamp_and_send();
    receive_and_read();
  } else {
    receive_and_read();
    stamp_and_send();
  }
}

static void latency_verify(int seed) {
  if (row.fresh) {
    latency_prepare(seed);
    ping_pong(out, in);
  }
  check(in, bytes, seed + peer);
}

/* Exchange.java */

static void exchange_open(void) {
  latency_open();
  operations = 1;
}

static void exchange_step(void) {
  MPI_Request both[2];
  MPI_Irecv(in, count, type, peer, DATA, WORLD, &both[0]);
  MPI_Isend(out, count, type, peer, DATA, WORLD, &both[1]);
  compute();
  wait_all(2, both);
}

/* Echo.java and Strided.java */

static void echo_open(void) {
  in = buffer_for(1);
  operations = 2;
}

static void echo_prepare(int seed) {
  if (leads) {
    fill(in, bytes, seed);
  }
}

static void echo_step(void) { ping_pong(in, in); }

/* The leader began with the right data, so only a trip into a spoilt buffer proves the way back. */
static void return_again(size_t size) {
  if (leads) {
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
  in = buffer_for(STRIDE);
  operations = 2;
  MPI_Type_vector(count, 1, STRIDE, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  count = 1;
}

static void strided_prepare(int seed) { fill(in, STRIDE * bytes, leads ? seed : 0); }

static void strided_verify(int seed) {
  return_again(STRIDE * bytes);
  for (size_t i = 0; i < STRIDE * bytes / 8; i++) {
    check_word(in, i, word_of(i % STRIDE == 0 ? seed : 0, i));
  }
}

static void strided_close(void) { MPI_Type_free(&type); }

/* Flood.java */

static int sent, received, slots_out;

static void open_flood(bool both_ways) {
  sent = leads || both_ways ? row.window : 0;
  received = !leads || both_ways ? row.window : 0;
  slots_out = row.fresh ? sent : sent > 0;
  out = buffer_for(slots_out);
  in = buffer_for(received);
  requests = allocate((sent + received) * sizeof *requests);
  operations = (sent + received) * (ranks / 2);
}

static void open_one_way(void) { open_flood(false); }

static void open_both_ways(void) { open_flood(true); }

static void flood_prepare(int seed) { fill_slots(out, slots_out, seed + rank); }

static void move_window(void) {
  for (int slot = 0; slot < received; slot++) {
    MPI_Irecv(in + slot * bytes, count, type, peer, DATA, WORLD, &requests[slot]);
  }
  size_t pitch = row.fresh ? bytes : 0;
  for (int slot = 0; slot < sent; slot++) {
    MPI_Isend(out + slot * pitch, count, type, peer, DATA, WORLD, &requests[received + slot]);
  }
  wait_all(sent + received, requests);
}

static void flood_step(void) {
  if (row.fresh) {
    stamp(out, sent * bytes, ++round_number);
    move_window();
    check_stamp(in, received * bytes, round_number);
  } else {
    move_window();
  }
  if (received == 0) {
    receive_signal();
  } else if (sent == 0) {
    send_signal();
  }
}

static void flood_verify(int seed) {
  if (row.fresh) {
    flood_prepare(seed);
    move_window();
  }
  check_slots(in, received, seed + peer);
}

/* Matching.java */

static void matching_open(void) {
  in = buffer_for(row.depth);
  requests = allocate(row.depth * sizeof *requests);
  operations = row.depth;
}

static void matching_prepare(int seed) {
  if (leads) {
    fill(in, row.depth * bytes, seed);
  }
}

static void matching_step(void) {
  if (leads) {
    receive_signal();
    for (int tag = row.depth - 1; tag >= 0; tag--) {
      MPI_Send(in + tag * bytes, count, type, peer, tag, WORLD);
    }
  } else {
    for (int tag = 0; tag < row.depth; tag++) {
      MPI_Irecv(in + tag * bytes, count, type, peer, tag, WORLD, &requests[tag]);
    }
    send_signal();
    wait_all(row.depth, requests);
  }
}

static void matching_verify(int seed) { check(in, row.depth * bytes, seed); }

const Benchmark message_benchmarks[] = {
    {"latency", latency_open, latency_prepare, latency_step, .verify = latency_verify},
    {"multilatency", latency_open, latency_prepare, latency_step, .verify = latency_verify},
    {"send", exchange_open, latency_prepare, exchange_step, .verify = latency_verify},
    {"echo", echo_open, echo_prepare, echo_step, .verify = echo_verify},
    {"strided", strided_open, strided_prepare, echo_step, strided_verify, .close = strided_close},
    {"bandwidth", open_one_way, flood_prepare, flood_step, .verify = flood_verify},
    {"bibandwidth", open_both_ways, flood_prepare, flood_step, .verify = flood_verify},
    {"messagerate", open_one_way, flood_prepare, flood_step, .verify = flood_verify},
    {"matching", matching_open, matching_prepare, matching_step, .verify = matching_verify},
    {0},
};
