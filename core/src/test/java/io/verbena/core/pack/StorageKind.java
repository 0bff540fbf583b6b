package io.verbena.core.pack;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Supplier;

/** Every kind of storage that a span can have. */
enum StorageKind {
  NATIVE(null),
  READ_ONLY_NATIVE(null),
  HEAP_SEGMENT(null),
  UNALIGNED_HEAP_SEGMENT(null),
  READ_ONLY_HEAP_SEGMENT(null),
  HEAP_BUFFER(null),
  DIRECT_BUFFER(null),
  READ_ONLY_BUFFER(null),
  INT_VIEW(Element.INT),
  DIRECT_DOUBLE_VIEW(Element.DOUBLE),
  BYTES(null),
  BOOLEANS(Element.BOOLEAN),
  CHARS(Element.CHAR),
  SHORTS(Element.SHORT),
  INTS(Element.INT),
  LONGS(Element.LONG),
  FLOATS(Element.FLOAT),
  DOUBLES(Element.DOUBLE);

  /** A span, and a way to read all the bytes of its storage. */
  record Stored(Span span, Supplier<byte[]> contents) {}

  /** The one element that the storage can hold, or null for any. */
  final Element element;

  StorageKind(Element element) {
    this.element = element;
  }

  /**
   * Stores a copy of some bytes. Buffers have no offset argument, so the displacement moves into
   * their datatype.
   */
  Stored store(byte[] bytes, int offset, Datatype type, long count) {
    int size = bytes.length;
    int index = element == null ? offset : offset / element.bytes();
    Datatype moved = type.contiguous(count).byteBlockIndexed(1, new long[] {offset});
    if (this == BOOLEANS) {
      return booleans(bytes, offset, type, count);
    }
    MemorySegment memory =
        switch (this) {
          case NATIVE, READ_ONLY_NATIVE, DIRECT_BUFFER, DIRECT_DOUBLE_VIEW ->
              Arena.ofAuto().allocate(size + 3).asSlice(3);
          case HEAP_SEGMENT, LONGS -> MemorySegment.ofArray(new long[size / 8]);
          case UNALIGNED_HEAP_SEGMENT -> MemorySegment.ofArray(new int[size]).asSlice(1, size);
          case CHARS -> MemorySegment.ofArray(new char[size / 2]);
          case SHORTS -> MemorySegment.ofArray(new short[size / 2]);
          case INTS -> MemorySegment.ofArray(new int[size / 4]);
          case FLOATS -> MemorySegment.ofArray(new float[size / 4]);
          case DOUBLES, READ_ONLY_HEAP_SEGMENT -> MemorySegment.ofArray(new double[size / 8]);
          case BYTES -> MemorySegment.ofArray(new byte[size]);
          default -> MemorySegment.ofArray(new byte[size + 5]).asSlice(5);
        };
    memory.copyFrom(MemorySegment.ofArray(bytes));
    Object array = memory.heapBase().orElse(null);
    Span span =
        switch (this) {
          case READ_ONLY_NATIVE, READ_ONLY_HEAP_SEGMENT ->
              Span.of(memory.asReadOnly(), offset, type, count);
          case HEAP_BUFFER, DIRECT_BUFFER -> Span.of(buffer(memory), moved, 1);
          case READ_ONLY_BUFFER -> Span.of(buffer(memory.asReadOnly()), moved, 1);
          case INT_VIEW -> Span.of(buffer(memory).asIntBuffer(), moved, 1);
          case DIRECT_DOUBLE_VIEW -> Span.of(buffer(memory).asDoubleBuffer(), moved, 1);
          case BYTES -> Span.of((byte[]) array, index, type, count);
          case CHARS -> Span.of((char[]) array, index, type, count);
          case SHORTS -> Span.of((short[]) array, index, type, count);
          case INTS -> Span.of((int[]) array, index, type, count);
          case LONGS -> Span.of((long[]) array, index, type, count);
          case FLOATS -> Span.of((float[]) array, index, type, count);
          case DOUBLES -> Span.of((double[]) array, index, type, count);
          default -> Span.of(memory, offset, type, count);
        };
    return new Stored(span, () -> memory.toArray(JAVA_BYTE));
  }

  private static ByteBuffer buffer(MemorySegment memory) {
    return memory.asByteBuffer().order(ByteOrder.nativeOrder());
  }

  private static Stored booleans(byte[] bytes, int offset, Datatype type, long count) {
    boolean[] array = new boolean[bytes.length];
    for (int index = 0; index < array.length; index++) {
      array[index] = bytes[index] != 0;
    }
    return new Stored(
        Span.of(array, offset, type, count),
        () -> {
          byte[] contents = new byte[array.length];
          for (int index = 0; index < array.length; index++) {
            contents[index] = (byte) (array[index] ? 1 : 0);
          }
          return contents;
        });
  }
}
