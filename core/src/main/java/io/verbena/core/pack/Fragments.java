package io.verbena.core.pack;

import static io.verbena.spi.Memory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.nio.ByteOrder;

/** Copies byte ranges of an array that start or end inside an element. */
final class Fragments {
  private static final boolean LITTLE_ENDIAN =
      ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

  private Fragments() {}

  /** Copies the ragged ends a byte at a time, and leaves the whole elements to the mover. */
  static void copy(
      Mover mover, boolean pack, Object array, int width, long offset, long address, long bytes) {
    long head = Math.min(bytes, -offset & (width - 1));
    long middle = (bytes - head) & -width;
    if (middle > 0) {
      mover.run(array, offset + head, address + head, middle);
    }
    for (long at = 0; at < head; at++) {
      copyByte(pack, array, width, offset + at, address + at);
    }
    for (long at = head + middle; at < bytes; at++) {
      copyByte(pack, array, width, offset + at, address + at);
    }
  }

  private static void copyByte(boolean pack, Object array, int width, long offset, long address) {
    int index = (int) (offset >> Integer.numberOfTrailingZeros(width));
    int within = (int) offset & (width - 1);
    int shift = Byte.SIZE * (LITTLE_ENDIAN ? within : width - 1 - within);
    long bits = Words.bits(array, index);
    if (pack) {
      ALL.set(JAVA_BYTE, address, (byte) (bits >> shift));
    } else {
      long value = Byte.toUnsignedLong(ALL.get(JAVA_BYTE, address));
      Words.setBits(array, index, (bits & ~(0xffL << shift)) | (value << shift));
    }
  }
}
