package mpi;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The places of some items in an array of objects. A message is an array of what they hold. */
final class Slots {
  private static final Object[] NOTHING = {};

  final int count;
  final Datatype datatype;
  private final Object[] array;
  private final int offset;

  private Slots(Object[] array, int offset, int count, Datatype datatype) {
    this.array = array;
    this.offset = offset;
    this.count = count;
    this.datatype = datatype;
  }

  static Slots of(@Nullable Object buffer, long offset, int count, @Nullable Datatype given) {
    Datatype datatype = Datatype.required(given);
    if (count < 0) {
      throw new MpiException(ErrorKind.COUNT, "the count of OBJECT is negative: " + count);
    }
    if (count == 0 || datatype.size == 0) {
      return new Slots(buffer instanceof Object[] array ? array : NOTHING, 0, 0, datatype);
    }
    if (datatype.base != Base.OBJECT) {
      throw new MpiException(ErrorKind.TYPE, "OBJECT does not match " + datatype.base);
    }
    if (!(buffer instanceof Object[] array)) {
      throw Buffers.cannotHold(buffer, datatype);
    }
    long spread = (count - 1L) * datatype.extent;
    long first =
        offset + Math.min(spread, 0) + datatype.layout.elements(datatype.type.trueLowerBound());
    long end = offset + Math.max(spread, 0) + datatype.reach;
    if (first < 0 || end > array.length) {
      throw new MpiException(
          ErrorKind.BUFFER,
          "%d OBJECT at offset %d would cover indices %d to %d, but the buffer holds %d"
              .formatted((long) count * datatype.size, offset, first, end - 1, array.length));
    }
    return new Slots(array, (int) offset, count, datatype);
  }

  /** The datatype picks the indices of one item from an array of all. */
  private int[] places() {
    int[] places = datatype.places;
    if (places == null) {
      int first = Math.min(0, datatype.layout.elements(datatype.type.trueLowerBound()));
      int[] indices = new int[Math.max(0, datatype.reach) - first];
      Arrays.setAll(indices, index -> first + index);
      places = new int[datatype.size];
      Span picked = Span.of(MemorySegment.ofArray(places));
      Session.job().world().pack(Span.of(indices, -first, datatype.type, 1), picked, 0);
      datatype.places = places;
    }
    return places;
  }

  Class<?> component() {
    return array.getClass().getComponentType();
  }

  int size() {
    return count * datatype.size;
  }

  private int indexOf(int slot, int[] places) {
    return offset + slot / places.length * datatype.extent + places[slot % places.length];
  }

  Object[] load() {
    Object[] objects = new Object[size()];
    for (int slot = 0; slot < objects.length; slot++) {
      objects[slot] = array[indexOf(slot, places())];
    }
    return objects;
  }

  /** Fills the first slots, or none if the objects do not fit. */
  void store(Object[] objects) {
    if (objects.length > size()) {
      throw new MpiException(
          ErrorKind.TRUNCATE,
          "the message has " + objects.length + " OBJECT, but the buffer holds " + size());
    }
    Class<?> component = component();
    for (Object object : objects) {
      if (object != null && !component.isInstance(object)) {
        throw new MpiException(
            ErrorKind.TYPE,
            "the message has a %s, but the buffer is a %s"
                .formatted(object.getClass().getTypeName(), array.getClass().getTypeName()));
      }
    }
    for (int slot = 0; slot < objects.length; slot++) {
      array[indexOf(slot, places())] = objects[slot];
    }
  }
}
