package mpjdev;

import mpjbuf.Type;
import org.jspecify.annotations.Nullable;

/** The fields of a status. One thread at a time may use it. */
public class Status {
  public int source;
  public int tag;

  /** The request's place in the array, from the "any" and "some" calls. */
  public int index;

  /** Whole items of the receive's datatype; after a probe, elements. */
  public int count;

  public int countInBytes;

  /** Primitive elements, or objects. */
  public int numEls;

  public @Nullable Type type;

  public Status() {}

  public Status(int source, int tag, int index) {
    this.source = source;
    this.tag = tag;
    this.index = index;
  }
}
