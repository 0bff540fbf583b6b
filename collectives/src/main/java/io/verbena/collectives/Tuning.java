package io.verbena.collectives;

import static io.verbena.collectives.Algorithm.BINARY_TREE;
import static io.verbena.collectives.Algorithm.BINOMIAL;
import static io.verbena.collectives.Algorithm.BRUCK;
import static io.verbena.collectives.Algorithm.CHAIN;
import static io.verbena.collectives.Algorithm.DIRECT;
import static io.verbena.collectives.Algorithm.DISSEMINATION;
import static io.verbena.collectives.Algorithm.K_NOMIAL;
import static io.verbena.collectives.Algorithm.LINEAR;
import static io.verbena.collectives.Algorithm.PAIRWISE;
import static io.verbena.collectives.Algorithm.RABENSEIFNER;
import static io.verbena.collectives.Algorithm.RECURSIVE_DOUBLING;
import static io.verbena.collectives.Algorithm.RECURSIVE_HALVING;
import static io.verbena.collectives.Algorithm.RING;
import static io.verbena.collectives.Algorithm.SCATTER_ALLGATHER;
import static io.verbena.collectives.Algorithm.TWO_LEVEL;

/** The default algorithms, and all thresholds. It uses only what all ranks agree on. */
final class Tuning {
  /** How much of a vector one pass covers. This bounds the scratch of reductions. */
  static final long PASS_BYTES = 512 << 10;

  static final long DIRECT_BROADCAST_PASS_BYTES = 256 << 10;

  /** Meetings cost two ranks so little that their passes may be short enough to stay in cache. */
  static final long PAIRS_PART_BYTES = 128 << 10;

  static final int PIPELINE_PIECES = 8;
  static final int RADIX = 4;

  static final int MOST_RANKS_MEETING = 128;

  /** Up to so many ranks, a reduce's slices cost more in traffic than they share out in work. */
  static final int MOST_RANKS_FOLDED_BY_ROOT = 3;

  static final long MOST_BYTES_SHOWN = 1 << 20;

  /** Below this a broadcast or reduce sends messages, so that no rank waits for all others. */
  private static final long DIRECT_ROOTED_BYTES = 8 << 10;

  private static final long CROWDED_DIRECT_ROOTED_BYTES = 32 << 10;

  private static final long PAIRS_CELL_BYTES = 8;
  private static final long PAIRS_MESSAGE_BYTES = 4 << 10;

  /** Up to this much from all ranks together, each folds all of it to save a meeting. */
  private static final long FOLD_ALL_BYTES = 8 << 10;

  private static final long CROWDED_FOLD_ALL_BYTES = 32 << 10;

  /** The last rank of a direct scan folds all data, which beyond few ranks must be little. */
  private static final long DIRECT_SCAN_BYTES = 256 << 10;

  private static final int DIRECT_SCAN_RANKS = 3;

  /** Up to this a message costs no more than an empty one. */
  private static final long TINY_BYTES = 256;

  /** From this on, a vector is worth more rounds for less traffic. */
  private static final long LONG_VECTOR_BYTES = 64 << 10;

  /** From this on, the extra rounds of a ring cost little, and its traffic stays near. */
  private static final long RING_BLOCK_BYTES = 64 << 10;

  /** A chain takes a round for each rank to fill, which only so much data makes up for. */
  private static final long CHAIN_BYTES_PER_RANK = 16 << 10;

  /** The most of all blocks together that ranks hold on behalf of others. */
  private static final long FORWARDED_BYTES = 256 << 10;

  /** Up to so many ranks, messages straight to each beat forwarding. */
  private static final int FEW_RANKS = 8;

  /** The most that an alltoall has in flight. */
  private static final long IN_FLIGHT_BYTES = 1 << 20;

  private final int size;
  private final boolean oneHost;
  private final boolean crowded;
  private final boolean twoLevels;
  private final boolean hostsAreRanges;

  Tuning(Team team, Hosts hosts) {
    size = team.size();
    oneHost = hosts.count == 1;
    crowded = oneHost && team.crowded();
    twoLevels = !oneHost && hosts.count < size;
    hostsAreRanges = hosts.areRanges;
  }

  /** For one group. It may count on a meeting if {@code mayMeet}. */
  Algorithm choose(Kind kind, long bytes, boolean commutative, boolean mayMeet) {
    boolean meets = mayMeet && !isForPairsMessages(kind, bytes);
    return switch (kind) {
      case BARRIER -> meets ? DIRECT : barrier();
      case BROADCAST -> meets && suitsDirectBroadcast(bytes) ? DIRECT : broadcast(bytes);
      case REDUCE -> meets && bytes >= directRootedBytes() ? DIRECT : reduce(bytes, commutative);
      case ALL_REDUCE -> meets ? DIRECT : allReduce(bytes, commutative);
      case SCAN, EXCLUSIVE_SCAN -> scan(bytes, meets);
      case GATHER, SCATTER -> gather(bytes);
      case ALL_GATHER -> meets ? DIRECT : allGather(bytes * size, true);
      case ALL_GATHER_V -> meets ? DIRECT : allGather(bytes, hostsAreRanges);
      case ALL_TO_ALL -> meets ? DIRECT : allToAll(bytes);
      case ALL_TO_ALL_IN_PLACE -> meets ? DIRECT : straight(bytes);
      case REDUCE_SCATTER -> meets ? DIRECT : reduceScatter(bytes, commutative);
      default -> LINEAR;
    };
  }

  /** Data that outgrows a cell is found by a second read, which a message saves two ranks. */
  private boolean isForPairsMessages(Kind kind, long bytes) {
    long block = kind == Kind.ALL_GATHER_V || kind == Kind.REDUCE_SCATTER ? bytes / 2 : bytes;
    return size == 2 && !crowded && block > PAIRS_CELL_BYTES && block <= PAIRS_MESSAGE_BYTES;
  }

  /** Objects are reduced on one rank: each hop encodes them, and all must get the same. */
  Algorithm chooseForWholes(Kind kind) {
    return switch (kind) {
      case BROADCAST, REDUCE, ALL_REDUCE -> BINOMIAL;
      case SCAN, EXCLUSIVE_SCAN -> RECURSIVE_DOUBLING;
      default -> LINEAR;
    };
  }

  /** For algorithms that have both forms, whether a vector is shared out in parts. */
  boolean slices(Algorithm algorithm, long bytes, boolean commutative) {
    return algorithm == DIRECT
        ? bytes * size > (crowded ? CROWDED_FOLD_ALL_BYTES : FOLD_ALL_BYTES)
        : commutative && bytes >= LONG_VECTOR_BYTES;
  }

  /** Beyond one pass, two ranks are better served by a message, whose copies overlap. */
  private boolean suitsDirectBroadcast(long bytes) {
    return bytes >= directRootedBytes() && (size > 2 || bytes <= PAIRS_PART_BYTES);
  }

  private long directRootedBytes() {
    return crowded ? CROWDED_DIRECT_ROOTED_BYTES : DIRECT_ROOTED_BYTES;
  }

  private Algorithm barrier() {
    return twoLevels ? TWO_LEVEL : crowded && size > 2 ? LINEAR : DISSEMINATION;
  }

  private Algorithm broadcast(long bytes) {
    if (twoLevels) {
      return TWO_LEVEL;
    }
    return bytes < LONG_VECTOR_BYTES || size <= 2 || crowded ? tree(bytes) : SCATTER_ALLGATHER;
  }

  private Algorithm reduce(long bytes, boolean commutative) {
    if (twoLevels && (commutative || hostsAreRanges)) {
      return TWO_LEVEL;
    }
    if (bytes < LONG_VECTOR_BYTES || size <= 2 || crowded) {
      return tree(bytes);
    }
    return commutative ? RABENSEIFNER : BINARY_TREE;
  }

  private Algorithm tree(long bytes) {
    return crowded ? LINEAR : bytes <= TINY_BYTES ? K_NOMIAL : BINOMIAL;
  }

  private Algorithm allReduce(long bytes, boolean commutative) {
    if (twoLevels && (commutative || hostsAreRanges)) {
      return TWO_LEVEL;
    }
    if (bytes < LONG_VECTOR_BYTES) {
      return crowded && size > 2 ? LINEAR : RECURSIVE_DOUBLING;
    }
    if (!commutative) {
      return size <= FEW_RANKS ? RECURSIVE_DOUBLING : BINARY_TREE;
    }
    return Math.min(bytes, PASS_BYTES) >= RING_BLOCK_BYTES * size ? RING : RABENSEIFNER;
  }

  private Algorithm scan(long bytes, boolean meets) {
    if (meets && (size <= DIRECT_SCAN_RANKS || bytes * size <= DIRECT_SCAN_BYTES)) {
      return DIRECT;
    }
    boolean fills = bytes >= CHAIN_BYTES_PER_RANK * size;
    return bytes >= LONG_VECTOR_BYTES && fills ? CHAIN : RECURSIVE_DOUBLING;
  }

  private Algorithm gather(long block) {
    return oneHost || size <= FEW_RANKS || block * size > FORWARDED_BYTES ? LINEAR : BINOMIAL;
  }

  private Algorithm allGather(long total, boolean mayRegroup) {
    if (total >= RING_BLOCK_BYTES * size) {
      return RING;
    }
    if (twoLevels && mayRegroup && total <= FORWARDED_BYTES) {
      return TWO_LEVEL;
    }
    return crowded && size <= FEW_RANKS ? LINEAR : BRUCK;
  }

  private Algorithm allToAll(long block) {
    boolean forwards = size > FEW_RANKS && block <= TINY_BYTES && block * size <= FORWARDED_BYTES;
    return forwards ? BRUCK : straight(block);
  }

  private Algorithm straight(long block) {
    return block >= 0 && block * size <= IN_FLIGHT_BYTES ? LINEAR : PAIRWISE;
  }

  private Algorithm reduceScatter(long total, boolean commutative) {
    if (total > FORWARDED_BYTES || size <= 3) {
      return PAIRWISE;
    }
    return commutative ? RECURSIVE_HALVING : size <= FEW_RANKS ? PAIRWISE : BINOMIAL;
  }
}
