package mpi;

/**
 * The partners of a shift: past an edge, {@link MPI#PROC_NULL}. One thread at a time may use it.
 */
public class ShiftParms {
  public int rank_source;
  public int rank_dest;

  ShiftParms(int source, int destination) {
    rank_source = source;
    rank_dest = destination;
  }
}
