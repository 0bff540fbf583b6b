package io.verbena;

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
import org.jspecify.annotations.Nullable;

/**
 * What the JDK's arrays and buffers have in common, but share no method for. A switch on types
 * would be shorter, but its first run costs a rank tens of milliseconds.
 */
@SuppressWarnings("IfChainToSwitch")
final class Storages {
  private Storages() {}

  static Datatype elementOf(Object storage) {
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

  static ByteOrder orderOf(@Nullable Object storage) {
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

  static MemorySegment segmentOf(Buffer buffer) {
    try {
      return MemorySegment.ofBuffer(buffer);
    } catch (IllegalArgumentException | UnsupportedOperationException noMemory) {
      throw new MpiException(
          ErrorKind.BUFFER,
          "a CharBuffer that wraps a CharSequence has no memory to send: use toCharArray()",
          noMemory);
    }
  }

  /** All of a buffer, or of an array of elements wider than a byte. */
  private static MemorySegment wholeSegmentOf(Object storage) {
    if (storage instanceof Buffer buffer) {
      return segmentOf(
          buffer.remaining() == buffer.capacity() ? buffer : buffer.duplicate().clear());
    } else if (storage instanceof double[] doubles) {
      return MemorySegment.ofArray(doubles);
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

  /** As {@link Span#ofStorage}, with the origin so many bytes past the offset. */
  static Span spanOf(
      @Nullable Object storage, long offset, long moreBytes, Datatype datatype, long count) {
    if (count <= 0 || datatype.size() == 0) {
      return Span.of(new byte[0], 0, datatype, count);
    }
    if (storage == null) {
      throw new MpiException(
          ErrorKind.BUFFER, "the buffer for " + count + " " + datatype + " is null");
    }
    Datatype element = elementOf(storage);
    int length = storage instanceof Buffer buffer ? buffer.capacity() : Array.getLength(storage);
    long index = offset + Math.floorDiv(moreBytes, element.size());
    long skew = Math.floorMod(moreBytes, element.size());
    int elements = datatype.elementMask();
    boolean isBytes =
        element.size() > 1 && (elements == Element.BYTE.mask() || Integer.bitCount(elements) > 1);
    if (!isBytes) {
      SpanChecks.checkElements(storage, element, datatype, count, skew);
    }
    try {
      SpanChecks.checkBounds(length, element, index, datatype, count);
    } catch (Span.OutOfBounds e) {
      boolean isDirect = storage instanceof Buffer buffer && buffer.isDirect();
      throw new Span.OutOfBounds(String.valueOf(e.getMessage()), !isDirect);
    }
    return isBytes || storage instanceof Buffer
        ? Span.of(wholeSegmentOf(storage), index * element.size() + skew, datatype, count)
        : Span.inArray(storage, index * element.size() + skew, datatype, count);
  }
}
