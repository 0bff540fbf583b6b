package mpi;

/** See {@link Datatype#Indexed} and {@link Datatype#Hindexed}. Any thread may use it. */
public class Indexed extends Datatype {
  public Indexed(int[] blocklengths, int[] displacements, Datatype oldtype, boolean inElements)
      throws MPIException {
    super(
        Errors.call(
            inElements ? "Hindexed" : "Indexed",
            () -> Layout.indexed(blocklengths, displacements, oldtype, inElements)));
  }
}
