package mpi;

import io.verbena.Element;
import mpjbuf.Type;

/** What a receive or a probe found. One thread at a time may use it. */
public class Status extends mpjdev.Status implements Freeable {
  private boolean cancelled;

  public Status() {}

  Status(int source, int tag) {
    super(source, tag, MPI.UNDEFINED);
  }

  static Status empty() {
    return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG);
  }

  static Status ofProbe(io.verbena.Status found) {
    Status status = new Status().setEnvelope(found);
    if (found.arrayLength() >= 0) {
      return status.setElements(found.arrayLength(), MPI.OBJECT);
    }
    Element element = found.element();
    return status.set(found, element == null ? MPI.BYTE : Base.of(element).datatype());
  }

  Status setEnvelope(io.verbena.Status found) {
    source = Ranks.outward(found.source());
    tag = found.tag() < 0 ? MPI.ANY_TAG : found.tag();
    index = MPI.UNDEFINED;
    countInBytes = (int) Math.min(found.bytes(), Integer.MAX_VALUE);
    cancelled = found.isCancelled();
    return this;
  }

  Status set(io.verbena.Status found, Datatype datatype) {
    return setEnvelope(found).setElements((int) (found.bytes() >> datatype.shift), datatype);
  }

  Status setElements(int elements, Datatype datatype) {
    numEls = elements;
    count = datatype.itemsIn(elements);
    type = datatype.base.section();
    return this;
  }

  /** Whole items, or {@link MPI#UNDEFINED}. */
  public int Get_count(Datatype datatype) throws MPIException {
    int elements = Get_elements(datatype);
    return elements == MPI.UNDEFINED ? elements : datatype.itemsIn(elements);
  }

  public int Get_elements(Datatype datatype) throws MPIException {
    Type asked = Datatype.checked("Get_elements", datatype).base.section();
    if (asked == type || numEls == 0) {
      return numEls;
    }
    boolean isWhole = (countInBytes & ((1 << datatype.shift) - 1)) == 0;
    return isWhole && asked != Type.OBJECT ? countInBytes >> datatype.shift : MPI.UNDEFINED;
  }

  public boolean Test_cancelled() throws MPIException {
    return cancelled;
  }

  @Override
  public void free() {}
}
