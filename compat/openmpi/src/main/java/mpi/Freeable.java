package mpi;

/** A handle that can be made null. Any thread may free it, once no other is using it. */
public interface Freeable {
  void free() throws MPIException;
}
