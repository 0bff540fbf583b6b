package io.verbena;

import org.jspecify.annotations.Nullable;

/**
 * What a receive or a probe found. Calls fill it in, so a loop can reuse one and allocate nothing.
 * One thread at a time may use it.
 */
public final class Status {
  /** The count of a message that ends part-way through an item or an element. */
  public static final long UNDEFINED = -1;

  private int source = Communicator.ANY_SOURCE;
  private int tag = Communicator.ANY_TAG;
  private long bytes;
  private boolean cancelled;
  private byte fingerprint;
  private int arrayLength = (int) UNDEFINED;

  /** An empty status: any source, any tag, no data. */
  public Status() {}

  /** Fills it in, and returns it. */
  public Status set(int source, int tag, long bytes, boolean cancelled) {
    this.source = source;
    this.tag = tag;
    this.bytes = bytes;
    this.cancelled = cancelled;
    return setContent(0, (int) UNDEFINED);
  }

  /**
   * For the library: adds what a probe has seen of the message, and returns it.
   *
   * @hidden
   */
  public Status setContent(int fingerprint, int arrayLength) {
    this.fingerprint = (byte) fingerprint;
    this.arrayLength = arrayLength;
    return this;
  }

  /** After a probe: the one element that the message was sent as. Otherwise null. */
  public @Nullable Element element() {
    for (Element element : Element.values()) {
      if (element.mask() == (fingerprint & 0xff)) {
        return element;
      }
    }
    return null;
  }

  /** After a probe of an object that is an array: its length. Otherwise {@link #UNDEFINED}. */
  public int arrayLength() {
    return arrayLength;
  }

  /** The sender's rank in the communicator of the call. */
  public int source() {
    return source;
  }

  public int tag() {
    return tag;
  }

  /** The message's length, without the gaps of any datatype. */
  public long bytes() {
    return bytes;
  }

  /** How many whole items of the type the message holds, or {@link #UNDEFINED}. */
  public long count(Datatype type) {
    if (bytes == 0 || type.size() == 0) {
      return bytes == 0 ? 0 : UNDEFINED;
    }
    return bytes % type.size() == 0 ? bytes / type.size() : UNDEFINED;
  }

  /** How many primitive elements it holds, when read as that type, or {@link #UNDEFINED}. */
  public long elements(Datatype type) {
    return type.elementsIn(bytes);
  }

  /** The length of a message in which {@link #elements} counts so many. */
  public static long bytesOf(Datatype type, long elements) {
    long inItem = type.elementsIn(type.size());
    if (elements < 0 || (elements > 0 && inItem == 0)) {
      throw Mistakes.of(
          ErrorKind.COUNT, "no message of " + type + " has " + elements + " elements");
    }
    if (elements == 0) {
      return 0;
    }
    long rest = elements % inItem;
    long bytes = rest;
    // No element is shorter than a byte, so no step passes the end that is sought.
    for (long found; (found = type.elementsIn(bytes)) != rest; ) {
      bytes += found < 0 ? 1 : rest - found;
    }
    return elements / inItem * type.size() + bytes;
  }

  /** Whether {@link Request#cancel} stopped the operation, so that no data moved. */
  public boolean isCancelled() {
    return cancelled;
  }

  @Override
  public String toString() {
    return cancelled
        ? "Status[cancelled]"
        : "Status[source=" + source + ", tag=" + tag + ", bytes=" + bytes + "]";
  }
}
