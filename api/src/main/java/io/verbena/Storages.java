package io.verbena;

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

/** What the JDK's arrays and buffers have in common, but share no method for. */
final class Storages {
  private Storages() {}

  static int elementBytes(Object array) {
    return switch (array) {
      case long[] _, double[] _ -> Long.BYTES;
      case int[] _, float[] _ -> Integer.BYTES;
      case short[] _, char[] _ -> Short.BYTES;
      default -> Byte.BYTES;
    };
  }

  static Datatype elementOf(Buffer buffer) {
    return switch (buffer) {
      case ByteBuffer _ -> Datatype.BYTE;
      case CharBuffer _ -> Datatype.CHAR;
      case ShortBuffer _ -> Datatype.SHORT;
      case IntBuffer _ -> Datatype.INT;
      case LongBuffer _ -> Datatype.LONG;
      case FloatBuffer _ -> Datatype.FLOAT;
      case DoubleBuffer _ -> Datatype.DOUBLE;
    };
  }

  static ByteOrder orderOf(Buffer buffer) {
    return switch (buffer) {
      case ByteBuffer bytes -> bytes.order();
      case CharBuffer chars -> chars.order();
      case ShortBuffer shorts -> shorts.order();
      case IntBuffer ints -> ints.order();
      case LongBuffer longs -> longs.order();
      case FloatBuffer floats -> floats.order();
      case DoubleBuffer doubles -> doubles.order();
    };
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
}
