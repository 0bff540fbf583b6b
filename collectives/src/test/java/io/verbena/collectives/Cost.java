package io.verbena.collectives;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The formulas on top of the algorithms' files, for root 0.
 *
 * @param fewestRounds with {@code mostRounds}, which is the same where the formula is exact
 */
record Cost(int fewestRounds, int mostRounds, long cells) {
  private static final int PIECES = Tuning.PIPELINE_PIECES;

  private static Cost exactly(int rounds, long cells) {
    return new Cost(rounds, rounds, cells);
  }

  Cost then(Cost next) {
    return new Cost(
        fewestRounds + next.fewestRounds, mostRounds + next.mostRounds, cells + next.cells);
  }

  /** Two-level algorithms need hosts that have equal ranges of ranks. */
  static Cost of(Algorithm algorithm, Workload workload, int parts) {
    Job job = workload.job;
    int p = job.ranks();
    long n =
        Job.reduces(job.kind()) || job.kind() == Kind.BROADCAST
            ? workload.cells
            : sum(p, workload::block);
    if (p == 1) {
      return exactly(0, 0);
    }
    if (algorithm == Algorithm.DIRECT) {
      return direct(workload, p, n, parts > 1);
    }
    if (algorithm == Algorithm.TWO_LEVEL) {
      return twoLevel(workload, p, n, parts > 1);
    }
    Cost halving = exactly(log(p, 2), (p - 1) * n);
    Cost ring = exactly(p - 1, (p - 1) * n);
    return switch (job.kind()) {
      case BARRIER ->
          algorithm == Algorithm.DISSEMINATION
              ? exactly(log(p, 2), 0)
              : twice(tree(algorithm, p, 0));
      case BROADCAST ->
          algorithm == Algorithm.SCATTER_ALLGATHER
              ? scatterAllGather(p, n, workload::block)
              : tree(algorithm, p, n);
      case REDUCE ->
          algorithm == Algorithm.RABENSEIFNER
              ? halving.then(gather(Algorithm.BINOMIAL, p, workload::block))
              : tree(algorithm, p, n);
      case ALL_REDUCE ->
          switch (algorithm) {
            case RECURSIVE_DOUBLING -> recursiveDoubling(p, n);
            case RABENSEIFNER -> twice(halving);
            case RING -> twice(ring);
            default -> twice(tree(algorithm, p, n));
          };
      case SCAN -> algorithm == Algorithm.CHAIN ? tree(algorithm, p, n) : scan(p, n);
      case EXCLUSIVE_SCAN ->
          algorithm == Algorithm.CHAIN
              ? tree(algorithm, p, n)
              : exactly(1, (p - 1) * n).then(scan(p - 1, n));
      case GATHER, GATHER_V, SCATTER, SCATTER_V -> gather(algorithm, p, workload::block);
      case ALL_GATHER, ALL_GATHER_V, ALL_GATHER_UNKNOWN ->
          algorithm == Algorithm.BRUCK ? halving : ring;
      case ALL_TO_ALL, ALL_TO_ALL_V, ALL_TO_ALL_IN_PLACE -> allToAll(algorithm, workload, p);
      case REDUCE_SCATTER ->
          switch (algorithm) {
            case RECURSIVE_HALVING -> halving;
            case PAIRWISE -> ring;
            default -> tree(algorithm, p, n).then(gather(algorithm, p, workload::block));
          };
      case NEIGHBOUR_ALL_GATHER, NEIGHBOUR_ALL_TO_ALL ->
          throw new IllegalArgumentException("the cost depends on the graph");
    };
  }

  private static Cost tree(Algorithm shape, int p, long n) {
    long cells = (p - 1) * n;
    return switch (shape) {
      case BINOMIAL -> exactly(log(p, 2), cells);
      case K_NOMIAL -> new Cost(log(p, 2), (Tuning.RADIX - 1) * log(p, Tuning.RADIX), cells);
      case LINEAR -> exactly(p - 1, cells);
      case CHAIN -> exactly(p - 2 + PIECES, cells);
      default -> new Cost(PIECES, 2 * (log(p, 2) + PIECES - 1), cells);
    };
  }

  /** A rank is as many levels down as it has digits that are not zero. */
  private static Cost gather(Algorithm shape, int p, IntUnaryOperator block) {
    int radix = shape == Algorithm.BINOMIAL ? 2 : shape == Algorithm.K_NOMIAL ? Tuning.RADIX : p;
    long cells = 0;
    for (int rank = 0; rank < p; rank++) {
      for (int rest = rank; rest > 0; rest /= radix) {
        cells += rest % radix == 0 ? 0 : block.applyAsInt(rank);
      }
    }
    return tree(shape, p, 0).then(exactly(0, cells));
  }

  private static Cost scatterAllGather(int p, long n, IntUnaryOperator block) {
    long savedAtRoot = n - block.applyAsInt(0);
    return gather(Algorithm.BINOMIAL, p, block)
        .then(new Cost(0, log(p, 2), (p - 1) * n - savedAtRoot));
  }

  private static Cost recursiveDoubling(int p, long n) {
    int q = Integer.highestOneBit(p);
    int log = log(q, 2);
    return q == p
        ? exactly(log, (long) q * log * n)
        : new Cost(log + 1, log + 2, ((long) q * log + 2L * (p - q)) * n);
  }

  private static Cost scan(int p, long n) {
    return exactly(log(p, 2), sum(log(p, 2), round -> p - (1 << round)) * n);
  }

  private static Cost allToAll(Algorithm algorithm, Workload workload, int p) {
    if (algorithm == Algorithm.BRUCK) {
      return exactly(log(p, 2), p * sum(p, Integer::bitCount) * workload.block(0, 1));
    }
    boolean swaps =
        algorithm == Algorithm.PAIRWISE && workload.job.kind() == Kind.ALL_TO_ALL_IN_PLACE;
    return new Cost(p - 1, swaps ? p : p - 1, betweenAll(workload, p));
  }

  private static long betweenAll(Workload workload, int p) {
    return sum(p * p, pair -> pair / p == pair % p ? 0 : workload.block(pair / p, pair % p));
  }

  private static Cost direct(Workload workload, int p, long n, boolean sliced) {
    return switch (workload.job.kind()) {
      case BARRIER -> exactly(1, 0);
      case ALL_REDUCE -> sliced ? exactly(2, 2 * n * (p - 1)) : exactly(1, n * p * (p - 1));
      case REDUCE -> sliced ? exactly(2, n * p - workload.block(0)) : exactly(1, n * (p - 1));
      case SCAN, EXCLUSIVE_SCAN -> exactly(1, n * p * (p - 1) / 2);
      case ALL_TO_ALL, ALL_TO_ALL_IN_PLACE -> exactly(1, betweenAll(workload, p));
      default -> exactly(1, n * (p - 1));
    };
  }

  private static Cost twoLevel(Workload workload, int p, long n, boolean sliced) {
    int hosts = new Hosts(workload.job.teams().getFirst()).count;
    int local = p / hosts;
    Cost within = exactly(log(local, 2), (p - hosts) * n);
    Cost among = tree(Algorithm.BINOMIAL, hosts, n);
    IntUnaryOperator part = host -> (int) ((host + 1) * n / hosts - host * n / hosts);
    return switch (workload.job.kind()) {
      case BARRIER -> exactly(2 * log(local, 2) + log(hosts, 2), 0);
      case BROADCAST -> within.then(sliced ? scatterAllGather(hosts, n, part) : among);
      case REDUCE ->
          within.then(sliced ? among.then(gather(Algorithm.BINOMIAL, hosts, part)) : among);
      case ALL_REDUCE -> twice(within).then(sliced ? twice(among) : recursiveDoubling(hosts, n));
      default -> {
        long gathered = sum(p, rank -> Integer.bitCount(rank % local) * workload.block(rank));
        yield exactly(log(local, 2), gathered).then(among).then(within);
      }
    };
  }

  private static Cost twice(Cost cost) {
    return cost.then(cost);
  }

  /** Rounded up. */
  static int log(int value, int base) {
    return value <= 1 ? 0 : 1 + log(Math.ceilDiv(value, base), base);
  }

  private static long sum(int count, IntUnaryOperator term) {
    return IntStream.range(0, count).map(term).asLongStream().sum();
  }
}
