package mpi;

/** {@link MPI#ERRORS_RETURN} or {@link MPI#ERRORS_ARE_FATAL}. Any thread may use them. */
public class Errhandler {
  Errhandler() {}
}
