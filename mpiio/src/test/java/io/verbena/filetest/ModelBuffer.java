package io.verbena.filetest;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.function.Supplier;

/** A span in a random kind of storage, whose bytes can be had as they lie there. */
record ModelBuffer(Span span, Supplier<byte[]> contents, Runnable release) {
  @SuppressWarnings("MustBeClosedChecker") // Releasing the buffer closes its arena.
  static ModelBuffer random(
      Random random,
      Communicator world,
      Datatype element,
      Datatype type,
      long count,
      byte[] bytes) {
    int kind = random.nextInt(7);
    if (kind < 3) {
      Arena arena =
          kind == 0 ? world.openArena() : kind == 1 ? Arena.ofShared() : Arena.ofConfined();
      MemorySegment memory = arena.allocate(bytes.length);
      return filled(Span.of(memory, type, count), memory, bytes, arena::close);
    }
    if (kind == 3) {
      ByteBuffer buffer = ByteBuffer.allocateDirect(bytes.length).order(ByteOrder.nativeOrder());
      return filled(Span.of(buffer, type, count), MemorySegment.ofBuffer(buffer), bytes, () -> {});
    }
    if (kind > 4 && element.equals(Datatype.BOOLEAN)) {
      return booleans(type, count, bytes);
    }
    int length = (int) (bytes.length / element.size());
    MemorySegment array;
    if (kind == 4 || element.size() == 1) {
      array = MemorySegment.ofArray(new byte[bytes.length]);
    } else if (element.equals(Datatype.DOUBLE)) {
      array = MemorySegment.ofArray(new double[length]);
    } else if (element.equals(Datatype.INT)) {
      array = MemorySegment.ofArray(new int[length]);
    } else {
      array = MemorySegment.ofArray(new char[length]);
    }
    return filled(Span.of(array, type, count), array, bytes, () -> {});
  }

  private static ModelBuffer filled(
      Span span, MemorySegment memory, byte[] bytes, Runnable release) {
    memory.copyFrom(MemorySegment.ofArray(bytes));
    return new ModelBuffer(span, () -> memory.toArray(JAVA_BYTE), release);
  }

  private static ModelBuffer booleans(Datatype type, long count, byte[] bytes) {
    boolean[] array = new boolean[bytes.length];
    for (int index = 0; index < bytes.length; index++) {
      array[index] = bytes[index] != 0;
    }
    Supplier<byte[]> contents =
        () -> {
          byte[] now = new byte[array.length];
          for (int index = 0; index < now.length; index++) {
            now[index] = (byte) (array[index] ? 1 : 0);
          }
          return now;
        };
    return new ModelBuffer(Span.of(array, 0, type, count), contents, () -> {});
  }
}
