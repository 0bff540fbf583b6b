package io.verbena.layer;

import io.verbena.Blocks;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Arrays and NIO buffers whose type is known only at run time. Any thread may call, and only {@link
 * #apart} copies.
 */
// A switch on types would be shorter, but its first run costs a rank tens of milliseconds.
@SuppressWarnings("IfChainToSwitch")
public final class Storages {
  private Storages() {}

  /** The primitive that an array or an NIO buffer is made of. */
  public static Datatype elementOf(Object storage) {
    if (storage instanceof byte[] || storage instanceof ByteBuffer) {
      return Datatype.BYTE;
    } else if (storage instanceof double[] || storage instanceof DoubleBuffer) {
      return Datatype.DOUBLE;
    } else if (storage instanceof int[] || storage instanceof IntBuffer) {
      return Datatype.INT;
    } else if (storage instanceof long[] || storage instanceof LongBuffer) {
      return Datatype.LONG;
    } else if (storage instanceof float[] || storage instanceof FloatBuffer) {
      return Datatype.FLOAT;
    } else if (storage instanceof short[] || storage instanceof ShortBuffer) {
      return Datatype.SHORT;
    } else if (storage instanceof char[] || storage instanceof CharBuffer) {
      return Datatype.CHAR;
    } else if (storage instanceof boolean[]) {
      return Datatype.BOOLEAN;
    }
    throw new MpiException(
        ErrorKind.BUFFER,
        "a buffer is an array of primitives or an NIO buffer, not a "
            + storage.getClass().getSimpleName());
  }

  /** The byte order of an NIO buffer; of anything else, the machine's. */
  public static ByteOrder orderOf(@Nullable Object storage) {
    if (!(storage instanceof Buffer)) {
      return ByteOrder.nativeOrder();
    } else if (storage instanceof ByteBuffer bytes) {
      return bytes.order();
    } else if (storage instanceof DoubleBuffer doubles) {
      return doubles.order();
    } else if (storage instanceof IntBuffer ints) {
      return ints.order();
    } else if (storage instanceof LongBuffer longs) {
      return longs.order();
    } else if (storage instanceof FloatBuffer floats) {
      return floats.order();
    }
    return storage instanceof ShortBuffer shorts ? shorts.order() : ((CharBuffer) storage).order();
  }

  /** What lies between a buffer's position and its limit. */
  public static MemorySegment segmentOf(Buffer buffer) {
    try {
      return MemorySegment.ofBuffer(buffer);
    } catch (IllegalArgumentException | UnsupportedOperationException noMemory) {
      throw new MpiException(
          ErrorKind.BUFFER,
          "a CharBuffer that wraps a CharSequence has no memory to send: use toCharArray()",
          noMemory);
    }
  }

  /** All of a buffer, or of a primitive array other than of booleans. */
  public static MemorySegment wholeSegmentOf(Object storage) {
    if (storage instanceof Buffer buffer) {
      return segmentOf(
          buffer.remaining() == buffer.capacity() ? buffer : buffer.duplicate().clear());
    } else if (storage instanceof double[] doubles) {
      return MemorySegment.ofArray(doubles);
    } else if (storage instanceof byte[] bytes) {
      return MemorySegment.ofArray(bytes);
    } else if (storage instanceof int[] ints) {
      return MemorySegment.ofArray(ints);
    } else if (storage instanceof long[] longs) {
      return MemorySegment.ofArray(longs);
    } else if (storage instanceof float[] floats) {
      return MemorySegment.ofArray(floats);
    }
    return storage instanceof short[] shorts
        ? MemorySegment.ofArray(shorts)
        : MemorySegment.ofArray((char[]) storage);
  }

  /**
   * {@code count} items in an array of primitives or an NIO buffer, as MPI's C calls take them. The
   * offset counts elements from index 0: position, limit and byte order are ignored. Beside its own
   * element, storage of any kind but {@code boolean[]} may hold bytes, or a mixture of elements.
   *
   * @param storage not looked at if the items have no data, and then it may be null
   */
  public static Span spanOf(@Nullable Object storage, long offset, Datatype datatype, long count) {
    return Span.ofStorage(storage, offset, 0, datatype, count);
  }

  /**
   * One block for each datatype, in a storage that is read as by {@link #spanOf}. The arrays may be
   * longer than that.
   */
  public static Blocks blocksOf(
      @Nullable Object storage, int[] counts, int[] byteDisplacements, List<Datatype> datatypes) {
    Span[] spans = new Span[datatypes.size()];
    checkLength(counts, spans.length, ErrorKind.COUNT, "counts");
    checkLength(byteDisplacements, spans.length, ErrorKind.ARGUMENT, "displacements");
    for (int block = 0; block < spans.length; block++) {
      spans[block] =
          Span.ofStorage(storage, 0, byteDisplacements[block], datatypes.get(block), counts[block]);
    }
    return Blocks.of(List.of(spans));
  }

  static void checkLength(int @Nullable [] values, int blocks, ErrorKind kind, String what) {
    if (values == null ? blocks > 0 : values.length < blocks) {
      throw new MpiException(
          kind,
          "it needs %d %s, but has %s"
              .formatted(blocks, what, values == null ? "null" : values.length));
    }
  }

  /**
   * What to send from: the data, or a copy if it is the very array that the call fills. Other MPI
   * libraries for Java copy every array, so their programs may pass one for both.
   */
  @SuppressWarnings("ReferenceEquality")
  public static @Nullable Object apart(@Nullable Object data, @Nullable Object result) {
    if (data != result || data == null || !data.getClass().isArray()) {
      return data;
    }
    int length = Array.getLength(data);
    Object copy = Array.newInstance(data.getClass().getComponentType(), length);
    System.arraycopy(data, 0, copy, 0, length);
    return copy;
  }
}
