package io.verbena.collectives;

/**
 * The collectives, by what their parts are. For a <i>vector</i>, {@link Area#DATA} and {@link
 * Area#RESULT} are cut alike into {@link Plan#parts}. Otherwise each part is one rank's block, and
 * an area that has a single block has it at 0.
 *
 * <p>Between two groups, the blocks of many are those of the other group.
 */
public enum Kind {
  BARRIER,
  /** A vector, in RESULT alone. */
  BROADCAST,
  /** A vector. Only the root has a RESULT. */
  REDUCE,
  /** A vector. */
  ALL_REDUCE,
  /** A vector. */
  SCAN,
  /** A vector. Rank 0 leaves its RESULT alone. */
  EXCLUSIVE_SCAN,
  /** In place, the root's DATA is its own block of RESULT. */
  GATHER,
  /** In place, the root's RESULT is its own block of DATA. */
  SCATTER,
  /** In place, DATA is the rank's own block of RESULT. */
  ALL_GATHER,
  ALL_TO_ALL,
  /**
   * Each send takes a copy as it starts, so a block may be received once its send has started. The
   * blocks may differ in size, and a message has only one.
   */
  ALL_TO_ALL_IN_PLACE,
  /**
   * DATA has a block for each rank of this group, and RESULT one. The blocks may differ in size. In
   * place, RESULT is the start of DATA's memory.
   */
  REDUCE_SCATTER,
  /** Blocks differ in size, which all ranks know. RESULT is back to back; there is no scratch. */
  ALL_GATHER_V,
  /**
   * In this and the following, sizes differ and are known only to the two ends, or to the sender
   * alone. A step has one block, and there is no scratch. All sends start first; then the blocks of
   * RESULT are filled in rising order, so that each may begin where the last one ended.
   */
  GATHER_V,
  SCATTER_V,
  ALL_GATHER_UNKNOWN,
  ALL_TO_ALL_V,
  /** DATA has one block, and RESULT one for each source. */
  NEIGHBOUR_ALL_GATHER,
  /** DATA has a block for each destination, and RESULT one for each source. */
  NEIGHBOUR_ALL_TO_ALL
}
