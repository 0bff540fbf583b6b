package mpi;

import static io.verbena.Communicator.NULL_RANK;

import io.verbena.Communicator;
import io.verbena.Message;
import io.verbena.Pending;
import io.verbena.SendMode;
import io.verbena.Span;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives of the three kinds of buffer: arrays of primitives, arrays of objects, and
 * {@link mpjbuf.Buffer}. Ranks and tags are Verbena's already.
 */
final class Messages {
  private Messages() {}

  /** Whether the call moves an array of primitives. All else is kept out of the way of those. */
  static boolean isPlain(@Nullable Object buffer, @Nullable Datatype datatype, int partner) {
    return partner != NULL_RANK
        && buffer != null
        && datatype != null
        && buffer.getClass() == datatype.arrayClass
        && datatype.base != Base.OBJECT;
  }

  static Span room(Object buffer, int offset, int count, Datatype datatype) {
    return Buffers.span(
        buffer, offset, Buffers.room(buffer, offset, count, datatype), datatype.type);
  }

  /** Any send that is not {@link #isPlain}. A blocking one can reuse the memory of its objects. */
  static void send(
      Comm comm,
      @Nullable Object buffer,
      int offset,
      int count,
      Datatype datatype,
      int destination,
      int tag,
      SendMode mode) {
    if (destination != NULL_RANK && Datatype.isOfObjects(datatype)) {
      comm.objects().send(Slots.of(buffer, offset, count, datatype).load(), destination, tag, mode);
    } else {
      startSend(comm, buffer, offset, count, datatype, destination, tag, mode).await();
    }
  }

  static io.verbena.Request startSend(
      Comm comm,
      @Nullable Object buffer,
      int offset,
      int count,
      Datatype datatype,
      int destination,
      int tag,
      SendMode mode) {
    if (destination != NULL_RANK && Datatype.isOfObjects(datatype)) {
      Object[] objects = Slots.of(buffer, offset, count, datatype).load();
      return comm.objects().async().send(objects, destination, tag, mode);
    }
    Span data =
        destination == NULL_RANK
            ? Span.empty()
            : buffer instanceof mpjbuf.Buffer packed
                ? Packing.contents(packed, datatype)
                : Buffers.span(buffer, offset, count, datatype);
    return comm.open().async().send(data, destination, tag, mode);
  }

  /** Any receive that is not {@link #isPlain}. */
  static Request startReceive(
      Comm comm,
      @Nullable Object buffer,
      int offset,
      int count,
      Datatype datatype,
      int source,
      int tag) {
    Communicator on = comm.open();
    if (source == NULL_RANK) {
      return new Request().receiving(on.async().receive(Span.empty(), source, tag), MPI.BYTE);
    }
    if (Datatype.isOfObjects(datatype)) {
      Slots slots =
          Slots.of(buffer, offset, Buffers.room(buffer, offset, count, datatype), datatype);
      Pending<Object[]> pending = comm.objects().async().receive(source, tag);
      return new Request().receiving(pending, found -> land(found, pending.get(), slots, datatype));
    }
    if (buffer instanceof mpjbuf.Buffer packed) {
      Span room = Packing.room(packed, count, datatype);
      return new Request()
          .receiving(on.async().receive(room, source, tag), found -> land(found, packed));
    }
    Span nothing = Buffers.span(buffer, offset, count, datatype);
    return new Request().receiving(on.async().receive(nothing, source, tag), datatype);
  }

  /** The same, but a {@link mpjbuf.Buffer} grows to the length of the message. */
  static Status receive(
      Comm comm,
      @Nullable Object buffer,
      int offset,
      int count,
      Datatype datatype,
      int source,
      int tag) {
    if (source == NULL_RANK
        || Datatype.isOfObjects(datatype)
        || !(buffer instanceof mpjbuf.Buffer packed)) {
      return startReceive(comm, buffer, offset, count, datatype, source, tag).await();
    }
    Packing.requirePacked(datatype);
    Message message = comm.open().matchedProbe(source, tag);
    return land(message.receive(Packing.room(packed, message.status().bytes(), datatype)), packed);
  }

  private static Status land(
      io.verbena.Status found, Object[] objects, Slots slots, Datatype datatype) {
    slots.store(objects);
    return new Status().setEnvelope(found).setElements(objects.length, datatype);
  }

  private static Status land(io.verbena.Status found, mpjbuf.Buffer packed) {
    packed.contents().refill(found.bytes());
    return new Status().set(found, MPI.PACKED);
  }
}
