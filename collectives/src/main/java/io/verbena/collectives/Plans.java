package io.verbena.collectives;

import org.jspecify.annotations.Nullable;

/**
 * Chooses one rank's algorithms, from values that all ranks agree on, and keeps their plans. One
 * thread at a time may call.
 */
public final class Plans {
  /** Between two groups, what the root passes as the root. */
  public static final int IS_ROOT = -3;

  /** Between two groups, what the others of the root's group pass. */
  public static final int BESIDE_ROOT = -2;

  /** The cache holds this many steps, and more in a large team, where single plans are long. */
  private static final long CACHED_STEPS = 1 << 15;

  private static final long CACHED_STEPS_PER_RANK = 32;

  /** Larger sizes all choose alike, and this one can be multiplied by a team's size. */
  private static final long HUGE_BYTES = 1L << 31;

  private final Team team;
  private final Choices choices;
  private final PlanCache cache;
  private final boolean canMeet;
  private @Nullable Hosts hosts;
  private @Nullable Tuning tuning;

  public Plans(Team team, Choices choices) {
    this.team = team;
    this.choices = choices;
    cache = new PlanCache(CACHED_STEPS + CACHED_STEPS_PER_RANK * (team.size() + team.remoteSize()));
    canMeet = team.sharesMemory() && team.size() > 1 && team.size() <= Tuning.MOST_RANKS_MEETING;
  }

  /**
   * Allocates nothing for what was asked before.
   *
   * @param bytes the vector's length; one block if all are alike; all blocks together for {@link
   *     Kind#ALL_GATHER_V} and {@link Kind#REDUCE_SCATTER}; otherwise -1
   * @param root 0 if there is none
   * @param commutative matters only to reductions
   */
  public Plan plan(Kind kind, long bytes, int root, boolean commutative, boolean mayMeet) {
    long length = Math.min(bytes, HUGE_BYTES);
    if (team.remoteSize() > 0) {
      boolean sliced =
          kind == Kind.BROADCAST && tuning().slices(Algorithm.TWO_GROUPS, length, true);
      return find(kind, Algorithm.TWO_GROUPS, root, false, false, sliced && team.size() > 2);
    }
    boolean meets = mayMeet && canMeet && fitsMeeting(kind, length);
    Algorithm algorithm = choices.forced(kind);
    if (algorithm == null || !applies(algorithm, kind, commutative, meets)) {
      algorithm = tuning().choose(kind, length, commutative, meets);
    }
    return find(
        kind, algorithm, root, commutative, false, isSliced(kind, algorithm, length, commutative));
  }

  /**
   * A plan for messages of objects. It has no meetings and no passes, a vector has one part, and a
   * step names a single part of any size.
   */
  public Plan planOfWholes(Kind kind, int root, boolean commutative) {
    Algorithm algorithm = choices.forced(kind);
    if (team.remoteSize() > 0) {
      algorithm = Algorithm.TWO_GROUPS;
    } else if (algorithm == null
        || cuts(algorithm)
        || !applies(algorithm, kind, commutative, false)) {
      algorithm = tuning().chooseForWholes(kind);
    }
    return find(kind, algorithm, root, commutative, true, false);
  }

  private boolean fitsMeeting(Kind kind, long bytes) {
    return switch (kind) {
      case ALL_GATHER, ALL_GATHER_V, REDUCE_SCATTER -> bytes <= Tuning.MOST_BYTES_SHOWN;
      case ALL_TO_ALL, ALL_TO_ALL_IN_PLACE ->
          bytes >= 0 && bytes * team.size() <= Tuning.MOST_BYTES_SHOWN;
      default -> true;
    };
  }

  private boolean applies(Algorithm algorithm, Kind kind, boolean commutative, boolean meets) {
    boolean anyOrder =
        commutative
            || (kind != Kind.REDUCE && kind != Kind.ALL_REDUCE && kind != Kind.REDUCE_SCATTER);
    return switch (algorithm) {
      case DIRECT -> meets;
      case RABENSEIFNER, RECURSIVE_HALVING, RING -> anyOrder;
      case BRUCK -> kind != Kind.ALL_TO_ALL_IN_PLACE;
      case TWO_LEVEL -> (anyOrder && kind != Kind.ALL_GATHER_V) || hosts().areRanges;
      default -> true;
    };
  }

  private static boolean cuts(Algorithm algorithm) {
    return algorithm == Algorithm.RABENSEIFNER
        || algorithm == Algorithm.RING
        || algorithm == Algorithm.SCATTER_ALLGATHER;
  }

  private boolean isSliced(Kind kind, Algorithm algorithm, long bytes, boolean commutative) {
    if (algorithm == Algorithm.DIRECT) {
      return (kind == Kind.REDUCE && team.size() > Tuning.MOST_RANKS_FOLDED_BY_ROOT)
          || (kind == Kind.ALL_REDUCE && tuning().slices(algorithm, bytes, commutative));
    }
    // Two hosts gain nothing by scattering what one of them has.
    return algorithm == Algorithm.TWO_LEVEL
        && (kind == Kind.ALL_REDUCE || hosts().count > 2)
        && tuning().slices(algorithm, bytes, commutative || kind == Kind.BROADCAST);
  }

  @SuppressWarnings("EnumOrdinal")
  private Plan find(
      Kind kind,
      Algorithm algorithm,
      int root,
      boolean commutative,
      boolean wholes,
      boolean sliced) {
    int flags = (commutative ? 1 : 0) | (wholes ? 2 : 0) | (sliced ? 4 : 0);
    long key = (long) root << 16 | kind.ordinal() << 8 | algorithm.ordinal() << 3 | flags;
    Plan plan = cache.get(key);
    if (plan == null) {
      plan = new Recipe(team, hosts(), algorithm, commutative, wholes, sliced).build(kind, root);
      cache.put(key, plan);
    }
    return plan;
  }

  private Hosts hosts() {
    if (hosts == null) {
      hosts = new Hosts(team);
    }
    return hosts;
  }

  private Tuning tuning() {
    if (tuning == null) {
      tuning = new Tuning(team, hosts());
    }
    return tuning;
  }
}
