package mpi;

import io.verbena.MpiException;
import org.jspecify.annotations.Nullable;

/** A communicator of two groups. Any thread may call, and buffers are lent, as on {@link Comm}. */
public final class Intercomm extends Comm {
  private static @Nullable Intercomm parent;

  Intercomm(Errhandler handler) {
    super(handler);
  }

  @Override
  Intercomm blank() {
    return new Intercomm(errors.handler);
  }

  @Override
  public Intercomm dup() throws MPIException {
    return (Intercomm) super.dup();
  }

  @Override
  public Intercomm dupWithInfo(Info info) throws MPIException {
    return (Intercomm) super.dupWithInfo(info);
  }

  @Override
  public Intercomm iDup() throws MPIException {
    return (Intercomm) super.iDup();
  }

  @Override
  public Intercomm clone() {
    return (Intercomm) super.clone();
  }

  /** The same handle at each call: a null one if no job has spawned this, or once it is freed. */
  public static synchronized Intercomm getParent() throws MPIException {
    try {
      if (parent == null) {
        parent = standingFor(new Intercomm(MPI.ERRORS_ARE_FATAL), Session.job().parent());
        parent.labels.setName("MPI_COMM_PARENT");
      }
      return parent;
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public int getRemoteSize() throws MPIException {
    try {
      return open().remoteGroup().size();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Group getRemoteGroup() throws MPIException {
    try {
      return new Group(open().remoteGroup());
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Intracomm merge(boolean high) throws MPIException {
    try {
      return standingFor(new Intracomm(errors.handler), open().merge(high));
    } catch (MpiException e) {
      throw raise(e);
    }
  }
}
