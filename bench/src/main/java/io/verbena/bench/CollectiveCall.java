package io.verbena.bench;

import io.verbena.Blocks;
import io.verbena.Communicator;
import java.util.Locale;
import java.util.stream.IntStream;

/** The collectives, by who gives and gets what. */
enum CollectiveCall {
  BARRIER(Flow.AMONG_ALL, Share.ONE, Share.ONE),
  BROADCAST(Flow.FROM_ROOT, Share.ONE, Share.ONE),
  GATHER(Flow.TO_ROOT, Share.ONE, Share.EACH),
  GATHERV(Flow.TO_ROOT, Share.ONE, Share.EACH),
  SCATTER(Flow.FROM_ROOT, Share.EACH, Share.ONE),
  SCATTERV(Flow.FROM_ROOT, Share.EACH, Share.ONE),
  ALLGATHER(Flow.AMONG_ALL, Share.ONE, Share.EACH),
  ALLGATHERV(Flow.AMONG_ALL, Share.ONE, Share.EACH),
  ALLTOALL(Flow.AMONG_ALL, Share.EACH, Share.EACH),
  ALLTOALLV(Flow.AMONG_ALL, Share.EACH, Share.EACH),
  ALLTOALLW(Flow.AMONG_ALL, Share.EACH, Share.EACH),
  REDUCE(Flow.TO_ROOT, Share.ONE, Share.SUM),
  ALLREDUCE(Flow.AMONG_ALL, Share.ONE, Share.SUM),
  REDUCESCATTER(Flow.AMONG_ALL, Share.EACH, Share.SUM),
  REDUCESCATTERV(Flow.AMONG_ALL, Share.EACH, Share.SUM),
  SCAN(Flow.ALONG, Share.ONE, Share.SUM),
  EXSCAN(Flow.ALONG, Share.ONE, Share.SUM),
  NEIGHBOURALLGATHER(Flow.AROUND, Share.ONE, Share.SIDES),
  NEIGHBOURALLGATHERV(Flow.AROUND, Share.ONE, Share.SIDES),
  NEIGHBOURALLTOALL(Flow.AROUND, Share.SIDES, Share.SIDES),
  NEIGHBOURALLTOALLV(Flow.AROUND, Share.SIDES, Share.SIDES);

  /** Which way the data goes. */
  enum Flow {
    AMONG_ALL,
    FROM_ROOT,
    TO_ROOT,
    /** Up the ranks in one turn, and down in the next. */
    ALONG,
    /** Between neighbours on a ring. */
    AROUND
  }

  /** What a buffer holds. */
  enum Share {
    ONE,
    SUM,
    /** A block for each rank. */
    EACH,
    /** A block for the neighbour below, and one for that above. */
    SIDES;

    int blocks(int ranks) {
      return this == EACH ? ranks : this == SIDES ? 2 : 1;
    }
  }

  final Flow flow;
  final Share given;
  final Share gotten;

  CollectiveCall(Flow flow, Share given, Share gotten) {
    this.flow = flow;
    this.given = given;
    this.gotten = gotten;
  }

  boolean sums() {
    return gotten == Share.SUM;
  }

  boolean isInDialects() {
    return flow != Flow.ALONG && flow != Flow.AROUND && this != ALLTOALLW;
  }

  int blocksGiven(int ranks) {
    return given.blocks(ranks);
  }

  int blocksGotten(int ranks) {
    return gotten.blocks(ranks);
  }

  Blocks givenBlocks(Buffer data, int ranks) {
    return divide(data, blocksGiven(ranks));
  }

  Blocks gottenBlocks(Buffer result, int ranks) {
    return divide(result, blocksGotten(ranks));
  }

  private Blocks divide(Buffer buffer, int count) {
    return this == ALLTOALLW
        ? Blocks.of(IntStream.range(0, count).mapToObj(buffer::message).toList())
        : Blocks.even(buffer.whole(), count);
  }

  /** Collectively makes those that it runs on: a scan has one for each turn. */
  Communicator[] communicators(Workbench bench) {
    return switch (flow) {
      case ALONG -> new Communicator[] {bench.world(), bench.reversed()};
      case AROUND -> new Communicator[] {bench.ring()};
      case AMONG_ALL, FROM_ROOT, TO_ROOT -> new Communicator[] {bench.world()};
    };
  }

  int turns(int ranks) {
    return switch (flow) {
      case FROM_ROOT, TO_ROOT -> ranks;
      case ALONG -> 2;
      case AMONG_ALL, AROUND -> 1;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
