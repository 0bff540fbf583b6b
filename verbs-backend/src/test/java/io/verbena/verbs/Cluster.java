package io.verbena.verbs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Transports without an engine, all driven by the test's thread. */
final class Cluster implements AutoCloseable {
  private static final int FABRIC_ROUNDS = 200_000;
  private static final long REAL_PATIENCE_NANOS = 60_000_000_000L;

  final int size;
  final Device.Driver driver;
  final Map<String, String> table = new HashMap<>();
  final List<Rank> ranks = new ArrayList<>();

  /** On a fabric, time passes only by a test's or a round's doing. */
  long nanos;

  /** Whether the ranks that are added get real ones, which keep real time. */
  boolean hasLifelines;

  /** Ranks are {@link #add}ed later. */
  Cluster(int size, Device.Driver driver) {
    this.size = size;
    this.driver = driver;
  }

  static Cluster of(Device.Driver driver, int size) {
    Cluster cluster = new Cluster(size, driver);
    while (cluster.ranks.size() < size) {
      cluster.add();
    }
    return cluster;
  }

  Rank add() {
    try {
      ranks.add(new Rank(this, ranks.size()));
      return ranks.getLast();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Rank rank(int number) {
    return ranks.get(number);
  }

  long now() {
    return driver instanceof Fabric ? nanos : System.nanoTime();
  }

  /** Every rank that is not paused polls, and the fabric moves. */
  void round() {
    for (Rank rank : ranks) {
      if (!rank.isPaused) {
        rank.poll(8);
      }
    }
    if (driver instanceof Fabric fabric) {
      nanos += 100_000;
      for (int steps = 0; fabric.random != null && steps < 8 * size; steps++) {
        fabric.step();
      }
    }
  }

  void runUntil(BooleanSupplier condition) {
    long start = System.nanoTime();
    for (int rounds = 0; !condition.getAsBoolean(); rounds++) {
      if (driver instanceof Fabric
          ? rounds > FABRIC_ROUNDS
          : System.nanoTime() - start > REAL_PATIENCE_NANOS) {
        throw new AssertionError("stalled; lost peers: " + losses());
      }
      round();
    }
  }

  void runFor(long duration) {
    long end = now() + duration;
    runUntil(() -> now() - end >= 0);
  }

  /** Until every frame that was asked for has arrived. */
  void settle() {
    runUntil(() -> ranks.stream().allMatch(Rank::isSettled));
  }

  List<String> losses() {
    return ranks.stream().flatMap(rank -> rank.losses.stream()).toList();
  }

  @Override
  public void close() {
    ranks.forEach(Rank::close);
  }
}
