package mpi;

/** See {@link Datatype#Vector} and {@link Datatype#Hvector}. Any thread may use it. */
public class Vector extends Datatype {
  public Vector(int count, int blocklength, int stride, Datatype oldtype, boolean inElements)
      throws MPIException {
    super(
        Errors.call(
            inElements ? "Hvector" : "Vector",
            () -> Layout.vector(count, blocklength, stride, oldtype, inElements)));
  }
}
