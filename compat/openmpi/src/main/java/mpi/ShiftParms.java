package mpi;

import io.verbena.Cartesian;

/** The two partners of a shift. Immutable: any thread may use it. */
public final class ShiftParms {
  private final Cartesian.Shift shift;

  ShiftParms(Cartesian.Shift shift) {
    this.shift = shift;
  }

  public int getRankSource() {
    return shift.source();
  }

  public int getRankDest() {
    return shift.destination();
  }
}
