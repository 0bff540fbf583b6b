package io.verbena.collectives;

import java.util.Locale;

/** The algorithms, as a setting names them. */
enum Algorithm {
  BINOMIAL,
  K_NOMIAL,
  LINEAR,
  CHAIN,
  BINARY_TREE,
  DISSEMINATION,
  RECURSIVE_DOUBLING,
  RECURSIVE_HALVING,
  RABENSEIFNER,
  SCATTER_ALLGATHER,
  RING,
  BRUCK,
  PAIRWISE,
  TWO_LEVEL,
  DIRECT,
  TWO_GROUPS;

  final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

  @Override
  public String toString() {
    return label;
  }
}
