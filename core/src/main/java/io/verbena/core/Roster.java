package io.verbena.core;

import io.verbena.Group;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How to reach some ranks of a communicator: each one's rank in the job, or beyond that its peer
 * number (see {@link Circles}), and its context there.
 */
final class Roster {
  /** Filled on first use. */
  final @Nullable Peer[] peers;

  final char[] contexts;

  private final Engine engine;
  private final int[] jobRanks;
  private @Nullable Group index;
  private @Nullable Group group;

  Roster(Engine engine, int[] jobRanks, char[] contexts) {
    this.engine = engine;
    this.jobRanks = jobRanks;
    this.contexts = contexts;
    peers = new Peer[jobRanks.length];
  }

  static Roster ofJob(Engine engine) {
    int[] all = new int[engine.size];
    for (int rank = 0; rank < all.length; rank++) {
      all[rank] = rank;
    }
    return new Roster(engine, all, new char[all.length]);
  }

  Engine engine() {
    return engine;
  }

  int size() {
    return jobRanks.length;
  }

  /** A wildcard or the null rank stays what it is. */
  int jobRank(int rank) {
    return rank < 0 ? rank : jobRanks[rank];
  }

  /** The reverse of {@link #jobRank}. */
  int rankOf(int jobRank) {
    return jobRank < 0 || (jobRank < jobRanks.length && jobRanks[jobRank] == jobRank)
        ? jobRank
        : index().rankOf(jobRank);
  }

  boolean hasStrangers() {
    for (int jobRank : jobRanks) {
      if (jobRank >= engine.size) {
        return true;
      }
    }
    return false;
  }

  private Group index() {
    Group known = index;
    if (known == null) {
      known = Group.ofJobRanks(jobRanks, engine.rank);
      index = known;
    }
    return known;
  }

  Peer peer(int rank) {
    Peer peer = peers[rank];
    if (peer == null) {
      peer = engine.peer(jobRanks[rank]);
      peers[rank] = peer;
    }
    return peer;
  }

  /** Needs no lock: a race only makes an equal group twice. */
  Group group() {
    Group known = group;
    if (known == null) {
      known =
          hasStrangers()
              ? Group.ofJobRanks(
                  Arrays.stream(jobRanks).map(engine.circles::processOf).toArray(), engine.rank)
              : index();
      group = known;
    }
    return known;
  }

  /** Some of its ranks, each with the context that a function gives for its rank here. */
  Roster select(int[] ranks, IntUnaryOperator contextOf) {
    char[] chosen = new char[ranks.length];
    for (int index = 0; index < ranks.length; index++) {
      chosen[index] = (char) contextOf.applyAsInt(ranks[index]);
    }
    return new Roster(engine, Arrays.stream(ranks).map(this::jobRank).toArray(), chosen);
  }

  Roster followedBy(Roster more) {
    int[] ranks = Arrays.copyOf(jobRanks, size() + more.size());
    char[] all = Arrays.copyOf(contexts, ranks.length);
    System.arraycopy(more.jobRanks, 0, ranks, size(), more.size());
    System.arraycopy(more.contexts, 0, all, size(), more.size());
    return new Roster(engine, ranks, all);
  }
}
