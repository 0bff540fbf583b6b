package io.verbena.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.verbena.Datatype;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntToDoubleFunction;

/**
 * Room for some messages of a row, and the patterns that prove they arrived. The timed loops are
 * written once for each storage, so that each compiles to plain loads and stores, as in C.
 */
abstract sealed class Buffer {
  private static final int LINE = 64;

  final Row row;
  final MemorySegment memory;

  /** Patterns pass through it: the JIT compiles a loop over mixed segments again and again. */
  private final double[] piece = new double[512];

  private Buffer(Row row, MemorySegment memory) {
    this.row = row;
    this.memory = memory;
  }

  static boolean holdsDoubles(Row row) {
    return row.bytes() % Double.BYTES == 0;
  }

  /** A word of a seed's pattern. It is a whole number, so that sums are exact. */
  static double word(int seed, long index) {
    return seed * 1_000_003.0 + (double) index;
  }

  /** The message in a slot. */
  final Span message(int slot) {
    return messages(slot * row.bytes(), row.bytes());
  }

  /** All messages as one. */
  final Span whole() {
    return messages(0, memory.byteSize());
  }

  private Span messages(long offset, long bytes) {
    return holdsDoubles(row)
        ? span(offset, Datatype.DOUBLE, bytes / Double.BYTES)
        : span(offset, Datatype.BYTE, bytes);
  }

  abstract Span span(long byteOffset, Datatype type, long count);

  /** Writes the first word of every cache line. */
  abstract void stamp(long stamp);

  /** Reads the first word of every cache line. */
  abstract boolean hasStamp(long stamp);

  final void checkStamp(long round) {
    if (!hasStamp(round)) {
      throw row.wrongData("in round " + round);
    }
  }

  final void fill(int seed) {
    fill(seed, 0, memory.byteSize());
  }

  /** Writes the start of a seed's pattern into a range. */
  final void fill(int seed, long start, long bytes) {
    long words = bytes / Double.BYTES;
    for (int first = 0; first < words; first += piece.length) {
      int count = (int) Math.min(piece.length, words - first);
      for (int index = 0; index < count; index++) {
        piece[index] = word(seed, first + index);
      }
      long offset = start + (long) first * Double.BYTES;
      MemorySegment.copy(piece, 0, memory, JAVA_DOUBLE_UNALIGNED, offset, count);
    }
    for (long offset = words * Double.BYTES; offset < bytes; offset++) {
      memory.set(JAVA_BYTE, start + offset, (byte) (seed + offset));
    }
  }

  final void check(int seed) {
    check(seed, 0, memory.byteSize());
  }

  /** Checks that a range holds the start of a seed's pattern. */
  final void check(int seed, long start, long bytes) {
    long words = bytes / Double.BYTES;
    checkWords(start, words, index -> word(seed, index));
    for (long offset = words * Double.BYTES; offset < bytes; offset++) {
      if (memory.get(JAVA_BYTE, start + offset) != (byte) (seed + offset)) {
        throw row.wrongData("at byte " + (start + offset));
      }
    }
  }

  /** Checks that each slot holds the start of a seed's pattern. */
  final void checkSlots(int seed) {
    for (long start = 0; start < memory.byteSize(); start += row.bytes()) {
      check(seed, start, row.bytes());
    }
  }

  final void fillSlots(int seed) {
    for (long start = 0; start < memory.byteSize(); start += row.bytes()) {
      fill(seed, start, row.bytes());
    }
  }

  final void checkWords(long start, long words, IntToDoubleFunction expected) {
    for (int first = 0; first < words; first += piece.length) {
      int count = (int) Math.min(piece.length, words - first);
      long offset = start + (long) first * Double.BYTES;
      MemorySegment.copy(memory, JAVA_DOUBLE_UNALIGNED, offset, piece, 0, count);
      for (int index = 0; index < count; index++) {
        if (Double.compare(piece[index], expected.applyAsDouble(first + index)) != 0) {
          throw row.wrongData("at byte " + (offset + (long) index * Double.BYTES));
        }
      }
    }
  }

  /** The number of cache lines that start with a whole word. */
  final int lines() {
    return (int) ((memory.byteSize() + LINE - Long.BYTES) / LINE);
  }

  private static Span spanOf(ByteBuffer buffer, long byteOffset, Datatype type, long count) {
    ByteBuffer rest = buffer.duplicate().position((int) byteOffset).order(ByteOrder.nativeOrder());
    return Span.of(rest, type, count);
  }

  static sealed class OffHeap extends Buffer {
    OffHeap(Row row, MemorySegment memory) {
      super(row, memory);
    }

    @Override
    Span span(long byteOffset, Datatype type, long count) {
      return Span.of(memory, byteOffset, type, count);
    }

    @Override
    void stamp(long stamp) {
      MemorySegment segment = memory;
      for (int line = 0, lines = lines(); line < lines; line++) {
        segment.set(JAVA_LONG_UNALIGNED, (long) line * LINE, stamp);
      }
    }

    @Override
    boolean hasStamp(long stamp) {
      MemorySegment segment = memory;
      long difference = 0;
      for (int line = 0, lines = lines(); line < lines; line++) {
        difference |= segment.get(JAVA_LONG_UNALIGNED, (long) line * LINE) ^ stamp;
      }
      return difference == 0;
    }
  }

  static final class Direct extends OffHeap {
    private final ByteBuffer buffer;

    Direct(Row row, ByteBuffer buffer) {
      super(row, MemorySegment.ofBuffer(buffer));
      this.buffer = buffer;
    }

    @Override
    Span span(long byteOffset, Datatype type, long count) {
      return spanOf(buffer, byteOffset, type, count);
    }
  }

  /** It starts after the row's offset, as {@link Bytes} does. */
  static final class Doubles extends Buffer {
    private final double[] array;
    private final int first;

    Doubles(Row row, double[] array) {
      super(row, MemorySegment.ofArray(array).asSlice(row.variant().offset()));
      this.array = array;
      first = row.variant().offset() / Double.BYTES;
    }

    @Override
    Span span(long byteOffset, Datatype type, long count) {
      return Span.of(array, first + (int) (byteOffset / Double.BYTES), type, count);
    }

    @Override
    void stamp(long stamp) {
      double value = Double.longBitsToDouble(stamp);
      for (int index = first; index < array.length; index += LINE / Double.BYTES) {
        array[index] = value;
      }
    }

    @Override
    boolean hasStamp(long stamp) {
      long difference = 0;
      for (int index = first; index < array.length; index += LINE / Double.BYTES) {
        difference |= Double.doubleToRawLongBits(array[index]) ^ stamp;
      }
      return difference == 0;
    }
  }

  static sealed class Bytes extends Buffer {
    private static final VarHandle WORD =
        MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final byte[] array;
    private final int first;

    Bytes(Row row, byte[] array) {
      super(row, MemorySegment.ofArray(array).asSlice(row.variant().offset()));
      this.array = array;
      first = row.variant().offset();
    }

    @Override
    Span span(long byteOffset, Datatype type, long count) {
      return Span.of(array, first + (int) byteOffset, type, count);
    }

    @Override
    void stamp(long stamp) {
      for (int line = 0, lines = lines(); line < lines; line++) {
        WORD.set(array, first + line * LINE, stamp);
      }
    }

    @Override
    boolean hasStamp(long stamp) {
      long difference = 0;
      for (int line = 0, lines = lines(); line < lines; line++) {
        difference |= (long) WORD.get(array, first + line * LINE) ^ stamp;
      }
      return difference == 0;
    }
  }

  static final class Heap extends Bytes {
    private final ByteBuffer buffer;

    Heap(Row row, byte[] array) {
      super(row, array);
      buffer = ByteBuffer.wrap(array);
    }

    @Override
    Span span(long byteOffset, Datatype type, long count) {
      return spanOf(buffer, row.variant().offset() + byteOffset, type, count);
    }
  }
}
