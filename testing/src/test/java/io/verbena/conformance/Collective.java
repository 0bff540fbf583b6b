package io.verbena.conformance;

import io.verbena.Communicator;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/** The collectives that move data. */
enum Collective {
  BROADCAST,
  GATHER,
  GATHERV,
  SCATTER,
  SCATTERV,
  ALL_GATHER,
  ALL_GATHERV,
  ALL_TO_ALL,
  ALL_TO_ALLV,
  REDUCE,
  ALL_REDUCE,
  REDUCE_SCATTER,
  REDUCE_SCATTERV,
  SCAN,
  EXCLUSIVE_SCAN,
  NEIGHBOUR_ALL_GATHER,
  NEIGHBOUR_ALL_GATHERV,
  NEIGHBOUR_ALL_TO_ALL,
  NEIGHBOUR_ALL_TO_ALLV;

  static final List<Collective> NEIGHBOURLY =
      Stream.of(values()).filter(Collective::isNeighbourly).toList();

  /** Those that its kind allows, less the neighbourhood ones. */
  static List<Collective> of(Communicator communicator) {
    return List.copyOf(
        EnumSet.range(BROADCAST, communicator.isInter() ? REDUCE_SCATTERV : EXCLUSIVE_SCAN));
  }

  boolean isNeighbourly() {
    return name().startsWith("NEIGHBOUR");
  }

  /** Whether its blocks may differ in length. */
  boolean varies() {
    return name().endsWith("V");
  }

  boolean reduces() {
    return EnumSet.range(REDUCE, EXCLUSIVE_SCAN).contains(this);
  }
}
