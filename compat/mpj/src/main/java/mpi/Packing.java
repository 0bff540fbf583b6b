package mpi;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.compat.mpj.Contents;
import org.jspecify.annotations.Nullable;

/** Pack and Unpack, and the travels of a {@link mpjbuf.Buffer}, which always goes whole. */
final class Packing {
  private Packing() {}

  /** More than is needed, and just what the original gives. Objects count for nothing. */
  static int size(int count, Datatype datatype) {
    long bytes = (long) count * Datatype.required(datatype).type.size();
    bytes = datatype.base == Base.OBJECT ? 0 : bytes;
    long size = mpjbuf.Buffer.SECTION_OVERHEAD + bytes + bytes % mpjbuf.Buffer.ALIGNMENT_UNIT;
    if (count < 0 || size > Integer.MAX_VALUE) {
      throw new MpiException(ErrorKind.COUNT, "no buffer can hold " + count + " " + datatype.type);
    }
    return (int) size;
  }

  static int pack(
      Communicator on,
      @Nullable Object buffer,
      int offset,
      int count,
      Datatype datatype,
      Contents to,
      int position) {
    if (Datatype.isOfObjects(datatype)) {
      return to.putObjects(position, Slots.of(buffer, offset, count, datatype).load());
    }
    Span data = Buffers.span(buffer, offset, count, datatype);
    to.claim(position, data.bytes());
    return (int) on.pack(data, Span.of(to.bytes()), position);
  }

  /** From the cursor. */
  static int unpack(
      Communicator on,
      Contents from,
      @Nullable Object buffer,
      int offset,
      int count,
      Datatype datatype) {
    if (Datatype.isOfObjects(datatype)) {
      Slots slots = Slots.of(buffer, offset, count, datatype);
      slots.store(from.takeObjects(slots.size()));
    } else {
      Span room = Buffers.span(buffer, offset, count, datatype);
      on.unpack(Span.of(from.bytes()), from.take(room.bytes()), room);
    }
    return from.cursor();
  }

  static void requirePacked(Datatype datatype) {
    if (Datatype.required(datatype).base != Base.PACKED) {
      throw new MpiException(ErrorKind.TYPE, "a mpjbuf.Buffer takes PACKED, not " + datatype.base);
    }
  }

  static Span contents(mpjbuf.Buffer packed, Datatype datatype) {
    requirePacked(datatype);
    Contents contents = packed.contents();
    return Span.of(contents.bytes(), 0, datatype.base.element, contents.size());
  }

  /** All of its capacity, which is at least so many bytes. */
  static Span room(mpjbuf.Buffer packed, long bytes, Datatype datatype) {
    requirePacked(datatype);
    packed.contents().reserve(bytes);
    return Span.of(packed.contents().bytes());
  }

  static void broadcast(Communicator on, mpjbuf.Buffer packed, Datatype datatype, int root) {
    int[] size = {(int) contents(packed, datatype).bytes()};
    on.broadcast(Span.of(size), root);
    packed.contents().refill(size[0]);
    on.broadcast(contents(packed, datatype), root);
  }
}
