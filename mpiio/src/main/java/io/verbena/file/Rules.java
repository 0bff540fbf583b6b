package io.verbena.file;

/**
 * What the ranks have last set together. Immutable.
 *
 * @param anyGaps whether some rank's view has gaps, so that it may sieve
 * @param anyOverlap whether some rank's view shows a byte twice
 */
record Rules(Tiling tiling, Hints hints, boolean atomic, boolean anyGaps, boolean anyOverlap) {
  Rules with(Hints others) {
    return new Rules(tiling, others, atomic, anyGaps, anyOverlap);
  }

  Rules withAtomic(boolean wanted) {
    return new Rules(tiling, hints, wanted, anyGaps, anyOverlap);
  }
}
