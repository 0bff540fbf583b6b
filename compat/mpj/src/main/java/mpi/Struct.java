package mpi;

/** See {@link Datatype#Struct}. Any thread may use it. */
public class Struct extends Datatype {
  public Struct(int[] blocklengths, int[] displacements, Datatype[] types) throws MPIException {
    super(Errors.call("Struct", () -> Layout.struct(blocklengths, displacements, types)));
  }
}
