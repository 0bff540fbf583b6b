package mpi;

/**
 * A reduction that the program writes. It may run on any thread, and must not communicate. Its
 * arrays serve only during the call.
 */
public abstract class User_function {
  public User_function() {}

  /**
   * Sets each item of {@code inoutvec} to {@code invec op inoutvec}, where {@code invec} stands for
   * the lower ranks. It always gets the whole count of the call.
   */
  public abstract void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
      throws MPIException;
}
