package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Span;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A ping-pong between every two ranks, one pair at a time so that none disturbs another. Its steps
 * only warm the ranks up, each with its two neighbours.
 */
final class AllPairs implements Exercise {
  /** Of a pair. The first is not counted, since it opens the link. */
  private static final int BATCHES = 8;

  private static final long BYTES_IN_BATCH = 2 << 20;
  private static final int MOST_TRIPS = 100;

  private final Communicator world;
  private final Calls<Object, Object> calls;
  private final int rank;
  private final int ranks;
  private final int trips;
  private final Buffer out;
  private final Buffer in;
  private final Object outgoing;
  private final Object incoming;

  private AllPairs(Workbench bench) {
    world = bench.world();
    calls = bench.calls();
    rank = world.rank();
    ranks = world.size();
    trips = Math.clamp(BYTES_IN_BATCH / Math.max(1, bench.row().bytes()), 1, MOST_TRIPS);
    out = bench.buffer(1);
    in = bench.buffer(1);
    outgoing = calls.message(out.message(0));
    incoming = calls.message(in.message(0));
  }

  static Measurement measure(Workbench bench, Stopwatch stopwatch) {
    AllPairs pairs = new AllPairs(bench);
    Measurement warmUp = stopwatch.measure(pairs);
    return warmUp.betweenPairs(pairs.timeAll());
  }

  @Override
  public void prepare(int seed) {
    out.fill(seed + rank);
  }

  @Override
  public void step() {
    if (rank % 2 == 0) {
      lead(above());
      follow(below());
    } else {
      follow(below());
      lead(above());
    }
  }

  @Override
  public void verify(int seed) {
    in.check(seed + (rank % 2 == 0 ? below() : above()));
  }

  private int above() {
    return (rank + 1) % ranks;
  }

  private int below() {
    return (rank + ranks - 1) % ranks;
  }

  private void lead(int peer) {
    calls.send(outgoing, peer, PairExercise.DATA);
    calls.receive(incoming, peer, PairExercise.DATA);
  }

  private void follow(int peer) {
    calls.receive(incoming, peer, PairExercise.DATA);
    calls.send(outgoing, peer, PairExercise.DATA);
  }

  /** The upper triangle, in microseconds one way. Only rank 0 gets it. */
  private List<List<Double>> timeAll() {
    double[] own = new double[ranks];
    for (int leader = 0; leader < ranks - 1; leader++) {
      if (rank == leader) {
        for (int peer = rank + 1; peer < ranks; peer++) {
          own[peer] = time(peer);
        }
      } else if (rank > leader) {
        time(leader);
      }
      world.barrier();
    }
    double[] all = new double[rank == 0 ? ranks * ranks : 0];
    world.gather(Span.of(own), Span.of(all), 0);
    return IntStream.range(0, all.length / ranks)
        .mapToObj(from -> Arrays.stream(all, from * ranks, (from + 1) * ranks).boxed().toList())
        .toList();
  }

  private double time(int peer) {
    // No two pairs send the same data, and none the warm-up's.
    int seed = -(1 + Math.min(rank, peer) * ranks + Math.max(rank, peer)) * ranks;
    prepare(seed);
    double[] micros = new double[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
      long start = System.nanoTime();
      for (int trip = 0; trip < trips; trip++) {
        if (rank < peer) {
          lead(peer);
        } else {
          follow(peer);
        }
      }
      micros[batch] = (double) (System.nanoTime() - start) / 2e3 / trips;
    }
    in.check(seed + peer);
    return Statistics.median(Arrays.stream(micros).skip(1));
  }
}
