package io.verbena.conformance;

import static io.verbena.Datatype.BOOLEAN;
import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.CHAR;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.FLOAT;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.Datatype.SHORT;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Allocates a case's buffers, and frees them after it. Only the rank's own thread may call. */
final class Buffers implements AutoCloseable {
  static final List<Datatype> ELEMENTS =
      List.of(BYTE, BOOLEAN, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE);

  private static final int GUARD = Slab.GUARD_BYTES;

  private final Arena verbena;

  @SuppressWarnings("MustBeClosedChecker") // It is closed with this object.
  private final Arena confined = Arena.ofConfined();

  private final Arena shared = Arena.ofShared();

  Buffers(Communicator world) {
    verbena = world.openArena();
  }

  /** Contiguous bytes in an array, clear. */
  Region bytes(int count) {
    return region(Storage.ARRAY, BYTE, Layout.CONTIGUOUS, count);
  }

  /** A region with memory of its own, clear. */
  Region region(Storage storage, Datatype element, Layout layout, int count) {
    return slab(storage, element, layout.extent(count)).region(layout, count).clear();
  }

  Slab slab(Storage storage, Datatype element, int elements) {
    int bytes = Math.ceilDiv(2 * GUARD + elements * (int) element.size(), 8) * 8;
    return switch (storage) {
      case ARRAY -> array(element, bytes);
      case UNALIGNED_BYTE_ARRAY -> {
        byte[] array = new byte[bytes + 1];
        yield new Slab(
            element,
            MemorySegment.ofArray(array).asSlice(1),
            (type, count) -> Span.of(array, GUARD + 1, type, count));
      }
      case VERBENA_ARENA, READ_ONLY_VERBENA_ARENA ->
          segment(storage, element, verbena.allocate(bytes, 8));
      case UNALIGNED_VERBENA_ARENA ->
          segment(storage, element, verbena.allocate(bytes + 3L, 8).asSlice(3));
      case CONFINED_SEGMENT -> segment(storage, element, confined.allocate(bytes, 8));
      case SHARED_SEGMENT, READ_ONLY_SEGMENT ->
          segment(storage, element, shared.allocate(bytes, 8));
      case AUTOMATIC_SEGMENT -> segment(storage, element, Arena.ofAuto().allocate(bytes, 8));
      case UNALIGNED_SEGMENT ->
          segment(storage, element, shared.allocate(bytes + 5L, 8).asSlice(5));
      case MAPPED_FILE -> segment(storage, element, mappedFile(bytes));
      case HEAP_SEGMENT, READ_ONLY_HEAP_SEGMENT ->
          segment(storage, element, MemorySegment.ofArray(new long[bytes / 8]));
      case UNALIGNED_HEAP_SEGMENT ->
          segment(storage, element, MemorySegment.ofArray(new int[bytes / 4 + 1]).asSlice(1));
      case HEAP_BUFFER, READ_ONLY_HEAP_BUFFER ->
          byteBuffer(storage, element, ByteBuffer.allocate(bytes + 16).slice(16, bytes));
      case DIRECT_BUFFER, READ_ONLY_DIRECT_BUFFER ->
          byteBuffer(storage, element, ByteBuffer.allocateDirect(bytes));
      case WRAPPED_ARRAY -> typedBuffer(element, wrappedArray(element, bytes));
      case HEAP_VIEW -> typedBuffer(element, view(element, ByteBuffer.allocate(bytes)));
      case DIRECT_VIEW -> typedBuffer(element, view(element, ByteBuffer.allocateDirect(bytes)));
    };
  }

  private static Slab array(Datatype element, int bytes) {
    if (element.equals(BOOLEAN)) {
      return new Slab(new boolean[bytes]);
    }
    Buffer wrapped = wrappedArray(element, bytes);
    int offset = GUARD / (int) element.size();
    return new Slab(
        element,
        MemorySegment.ofBuffer(wrapped),
        (type, count) ->
            switch (wrapped.array()) {
              case char[] array -> Span.of(array, offset, type, count);
              case short[] array -> Span.of(array, offset, type, count);
              case int[] array -> Span.of(array, offset, type, count);
              case long[] array -> Span.of(array, offset, type, count);
              case float[] array -> Span.of(array, offset, type, count);
              case double[] array -> Span.of(array, offset, type, count);
              case Object array -> Span.of((byte[]) array, offset, type, count);
            });
  }

  private static Slab segment(Storage storage, Datatype element, MemorySegment memory) {
    MemorySegment given = storage.isWritable() ? memory : memory.asReadOnly();
    return new Slab(element, memory, (type, count) -> Span.of(given, GUARD, type, count));
  }

  private static Slab byteBuffer(Storage storage, Datatype element, ByteBuffer memory) {
    ByteBuffer given = storage.isWritable() ? memory.duplicate() : memory.asReadOnlyBuffer();
    given.order(ByteOrder.nativeOrder()).position(GUARD);
    return new Slab(
        element, MemorySegment.ofBuffer(memory), (type, count) -> Span.of(given, type, count));
  }

  private static Slab typedBuffer(Datatype element, Buffer buffer) {
    MemorySegment memory = MemorySegment.ofBuffer(buffer);
    buffer.position(GUARD / (int) element.size());
    return new Slab(element, memory, (type, count) -> Span.of(buffer, type, count));
  }

  private static Buffer wrappedArray(Datatype element, int bytes) {
    int count = bytes / (int) element.size();
    return switch (element.toString()) {
      case "CHAR" -> CharBuffer.allocate(count);
      case "SHORT" -> ShortBuffer.allocate(count);
      case "INT" -> IntBuffer.allocate(count);
      case "LONG" -> LongBuffer.allocate(count);
      case "FLOAT" -> FloatBuffer.allocate(count);
      case "DOUBLE" -> DoubleBuffer.allocate(count);
      default -> ByteBuffer.allocate(count);
    };
  }

  private static Buffer view(Datatype element, ByteBuffer bytes) {
    bytes.order(ByteOrder.nativeOrder());
    return switch (element.toString()) {
      case "CHAR" -> bytes.asCharBuffer();
      case "SHORT" -> bytes.asShortBuffer();
      case "INT" -> bytes.asIntBuffer();
      case "LONG" -> bytes.asLongBuffer();
      case "FLOAT" -> bytes.asFloatBuffer();
      case "DOUBLE" -> bytes.asDoubleBuffer();
      default -> bytes;
    };
  }

  private MemorySegment mappedFile(int bytes) {
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile("verbena-mapped", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, shared);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void close() {
    try (verbena;
        confined) {
      shared.close();
    }
  }
}
