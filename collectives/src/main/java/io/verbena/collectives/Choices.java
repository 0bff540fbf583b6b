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

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The algorithms that a setting forces. Immutable: any thread may use it. */
public final class Choices {
  /** A collective as the setting names it. */
  record Collective(String name, List<Kind> kinds, List<Algorithm> algorithms) {
    Collective(String name, List<Kind> kinds, Algorithm... algorithms) {
      this(name, kinds, List.of(algorithms));
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static final List<Collective> COLLECTIVES =
      List.of(
          new Collective(
              "barrier",
              List.of(Kind.BARRIER),
              DISSEMINATION,
              BINOMIAL,
              K_NOMIAL,
              LINEAR,
              TWO_LEVEL,
              DIRECT),
          new Collective(
              "broadcast",
              List.of(Kind.BROADCAST),
              BINOMIAL,
              K_NOMIAL,
              LINEAR,
              CHAIN,
              BINARY_TREE,
              SCATTER_ALLGATHER,
              TWO_LEVEL,
              DIRECT),
          new Collective(
              "reduce",
              List.of(Kind.REDUCE),
              BINOMIAL,
              K_NOMIAL,
              LINEAR,
              CHAIN,
              BINARY_TREE,
              RABENSEIFNER,
              TWO_LEVEL,
              DIRECT),
          new Collective(
              "allreduce",
              List.of(Kind.ALL_REDUCE),
              RECURSIVE_DOUBLING,
              RABENSEIFNER,
              RING,
              BINOMIAL,
              LINEAR,
              BINARY_TREE,
              TWO_LEVEL,
              DIRECT),
          new Collective("scan", List.of(Kind.SCAN), RECURSIVE_DOUBLING, CHAIN, DIRECT),
          new Collective("exscan", List.of(Kind.EXCLUSIVE_SCAN), RECURSIVE_DOUBLING, CHAIN, DIRECT),
          new Collective("gather", List.of(Kind.GATHER), BINOMIAL, K_NOMIAL, LINEAR),
          new Collective("scatter", List.of(Kind.SCATTER), BINOMIAL, K_NOMIAL, LINEAR),
          new Collective(
              "allgather",
              List.of(Kind.ALL_GATHER, Kind.ALL_GATHER_V),
              BRUCK,
              RING,
              LINEAR,
              TWO_LEVEL,
              DIRECT),
          new Collective(
              "alltoall",
              List.of(Kind.ALL_TO_ALL, Kind.ALL_TO_ALL_IN_PLACE),
              BRUCK,
              PAIRWISE,
              LINEAR,
              DIRECT),
          new Collective(
              "reduce-scatter",
              List.of(Kind.REDUCE_SCATTER),
              RECURSIVE_HALVING,
              PAIRWISE,
              BINOMIAL,
              DIRECT));

  private final Map<Kind, Algorithm> forced = new EnumMap<>(Kind.class);

  private Choices() {}

  /**
   * Reads "auto", or a list such as "allreduce=ring, broadcast=binomial", in any case.
   *
   * @throws IllegalArgumentException with the right names, if one is wrong
   */
  public static Choices parse(String setting) {
    Choices choices = new Choices();
    String text = setting.strip().toLowerCase(Locale.ROOT);
    if (!text.equals("auto")) {
      for (String entry : text.split(",", -1)) {
        choices.force(entry);
      }
    }
    return choices;
  }

  @Nullable Algorithm forced(Kind kind) {
    return forced.get(kind);
  }

  private void force(String entry) {
    String[] sides = entry.split("=", -1);
    if (sides.length != 2) {
      throw new IllegalArgumentException(
          "expected auto, or COLLECTIVE=ALGORITHM for some of "
              + COLLECTIVES
              + ", but got '"
              + entry.strip()
              + "'");
    }
    Collective collective = find(sides[0], COLLECTIVES, "collective");
    Algorithm algorithm = find(sides[1], collective.algorithms, "algorithm for " + collective);
    for (Kind kind : collective.kinds) {
      if (forced.put(kind, algorithm) != null) {
        throw new IllegalArgumentException(collective + " is given an algorithm twice");
      }
    }
  }

  private static <T> T find(String name, List<T> known, String what) {
    for (T candidate : known) {
      if (candidate.toString().equals(name.strip())) {
        return candidate;
      }
    }
    throw new IllegalArgumentException(
        "'" + name.strip() + "' is no " + what + ": choose from " + known);
  }
}
