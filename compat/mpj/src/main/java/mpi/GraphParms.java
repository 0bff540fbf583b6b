package mpi;

/** A graph, as {@link Intracomm#Create_graph} takes it. One thread at a time may use it. */
public class GraphParms {
  public int[] index = {};
  public int[] edges = {};

  public GraphParms() {}
}
