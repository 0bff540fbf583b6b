package mpi;

import io.verbena.MpiException;

/** What a completed operation or a probe has found. One thread at a time may use it. */
public final class Status {
  private final int source;
  private final int tag;
  private final int index;
  private long bytes;
  private boolean cancelled;

  Status(io.verbena.Status found) {
    this(found, 0);
  }

  Status(io.verbena.Status found, int index) {
    source = found.source();
    tag = found.tag();
    bytes = found.bytes();
    cancelled = found.isCancelled();
    this.index = index;
  }

  /** Of a request that is null or inactive. */
  static Status empty(int index) {
    return new Status(new io.verbena.Status(), index);
  }

  public int getSource() {
    return source;
  }

  public int getTag() {
    return tag;
  }

  /** Always {@link MPI#SUCCESS}, since a call that fails gives no status. */
  public int getError() {
    return MPI.SUCCESS;
  }

  /** The place of its request in the array that was waited for or tested. */
  public int getIndex() {
    return index;
  }

  public int getCount(Datatype datatype) throws MPIException {
    try {
      return narrow(
          new io.verbena.Status().set(source, tag, bytes, cancelled).count(Datatype.of(datatype)));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public int getElements(Datatype datatype) throws MPIException {
    return narrow(getElementsX(datatype).getCount());
  }

  public Count getElementsX(Datatype datatype) throws MPIException {
    try {
      io.verbena.Datatype type = Datatype.of(datatype);
      long primitives = type.elementsIn(bytes);
      int each = primitivesInElement(type);
      return new Count(
          primitives < 0 || primitives % each != 0 ? MPI.UNDEFINED : primitives / each);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public void setElements(Datatype datatype, int count) throws MPIException {
    setElementsX(datatype, new Count(count));
  }

  public void setElementsX(Datatype datatype, Count count) throws MPIException {
    try {
      io.verbena.Datatype type = Datatype.of(datatype);
      bytes = io.verbena.Status.bytesOf(type, count.getCount() * primitivesInElement(type));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public boolean isCancelled() throws MPIException {
    return cancelled;
  }

  public void setCancelled(boolean flag) throws MPIException {
    cancelled = flag;
  }

  /** To C a complex number is one element. */
  private static int primitivesInElement(io.verbena.Datatype type) {
    return type.consistsOf(io.verbena.Datatype.FLOAT_COMPLEX)
            || type.consistsOf(io.verbena.Datatype.DOUBLE_COMPLEX)
        ? 2
        : 1;
  }

  private static int narrow(long count) {
    return count < 0 || count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
  }
}
