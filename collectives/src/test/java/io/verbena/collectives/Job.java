package io.verbena.collectives;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * One collective call on all ranks. Here they are numbered through both groups, the root included.
 *
 * @param bytes what the ranks choose by. The simulated data is of another size.
 */
record Job(Kind kind, List<Team> teams, int root, boolean commutative, long bytes) {
  /** How ranks lie on hosts. */
  enum Layout {
    SHARED,
    CROWDED,
    ONE_HOST_WITHOUT_MEMORY,
    APART,
    FOUR_EACH,
    UNEVEN_RANGES,
    CYCLIC,
    SCATTERED;

    int host(int rank) {
      return switch (this) {
        case SHARED, CROWDED, ONE_HOST_WITHOUT_MEMORY -> 7;
        case APART -> -rank;
        case FOUR_EACH -> rank / 4;
        case UNEVEN_RANGES -> 100 - (int) Math.sqrt(rank);
        case CYCLIC -> rank % 3;
        case SCATTERED -> (int) (Cells.mix(rank) >>> 40) % 7;
      };
    }

    int[] hosts(int size) {
      return IntStream.range(0, size).map(this::host).toArray();
    }

    List<Team> teams(int size) {
      return teams(size, 0);
    }

    List<Team> teams(int size, int remoteSize) {
      int[] hosts = hosts(size);
      boolean shares = remoteSize == 0 && (this == SHARED || this == CROWDED);
      int[] none = {};
      return IntStream.range(0, size)
          .mapToObj(
              rank ->
                  new Team(
                      rank, size, remoteSize, hosts, shares, this == CROWDED, none, none, false))
          .toList();
    }
  }

  int ranks() {
    return teams.size();
  }

  boolean hasTwoGroups() {
    return teams.getFirst().remoteSize() > 0;
  }

  int firstOfGroup(int rank) {
    return rank - teams.get(rank).rank();
  }

  /** The first of the ranks whose blocks this one has, and how many they are. */
  int firstOfOthers(int rank) {
    return hasTwoGroups() && firstOfGroup(rank) == 0 ? teams.get(rank).size() : 0;
  }

  int others(int rank) {
    return hasTwoGroups() ? teams.get(rank).remoteSize() : ranks();
  }

  int peer(int rank, int named) {
    int size = teams.get(rank).size();
    Simulator.require(named >= 0 && named < ranks(), "no such peer");
    return named < size ? firstOfGroup(rank) + named : firstOfOthers(rank) + named - size;
  }

  /** Whether a rank gives or takes one block of a collective that has a root. */
  boolean servesRoot(int rank) {
    return !hasTwoGroups() || firstOfGroup(rank) != firstOfGroup(root);
  }

  int rootAsNamedBy(int rank) {
    if (!hasRoot(kind)) {
      return 0;
    }
    if (servesRoot(rank)) {
      return teams.get(root).rank();
    }
    return rank == root ? Plans.IS_ROOT : Plans.BESIDE_ROOT;
  }

  List<Plan> plans(Choices choices) {
    return each(
        rank ->
            new Plans(teams.get(rank), choices)
                .plan(kind, bytes, rootAsNamedBy(rank), commutative, true));
  }

  List<Plan> plansOfWholes(Choices choices) {
    return each(
        rank ->
            new Plans(teams.get(rank), choices)
                .planOfWholes(kind, rootAsNamedBy(rank), commutative));
  }

  List<Plan> each(IntFunction<Plan> plan) {
    return IntStream.range(0, ranks()).mapToObj(plan).toList();
  }

  static boolean hasRoot(Kind kind) {
    return switch (kind) {
      case BROADCAST, REDUCE, GATHER, SCATTER, GATHER_V, SCATTER_V -> true;
      default -> false;
    };
  }

  static boolean reduces(Kind kind) {
    return kind == Kind.REDUCE_SCATTER || (Recipe.isVector(kind) && kind != Kind.BROADCAST);
  }

  static boolean hasUnknownSizes(Kind kind) {
    return kind.compareTo(Kind.GATHER_V) >= 0;
  }

  @Override
  public String toString() {
    return "%s of %d bytes on %d + %d ranks, root %d, commutative %b"
        .formatted(
            kind, bytes, teams.getFirst().size(), teams.getFirst().remoteSize(), root, commutative);
  }
}
