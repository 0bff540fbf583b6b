package mpi;

/** A handle that needs no freeing here, and stays usable after it. Any thread may call. */
public interface Freeable {
  void free() throws MPIException;
}
