package mpi;

import io.verbena.Communicator;

/**
 * A communicator between two groups. Any thread may call, and arrays are lent, as on {@link Comm}.
 */
public class Intercomm extends Comm {
  private final Group remote;

  Intercomm(Communicator communicator) {
    super(communicator);
    remote = new Group(communicator.remoteGroup());
  }

  @Override
  Comm alike(Communicator duplicate) {
    return new Intercomm(duplicate);
  }

  public int Remote_size() throws MPIException {
    return remote.Size();
  }

  public Group Remote_group() throws MPIException {
    return remote;
  }

  /** Collectively makes one group of the two. If only one passes true, its ranks come last. */
  public Intracomm Merge(boolean high) throws MPIException {
    return Errors.call("Merge", () -> new Intracomm(open().merge(high)));
  }
}
