package io.verbena.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Room for an argument of a C function. It is larger than any that is passed, because the library's
 * structs grow from one version to the next. Its owner must outlive the call.
 */
final class Struct {
  private static final int BYTES = 512;

  private final MemorySegment bytes = Arena.ofAuto().allocate(BYTES, Long.BYTES);

  long address() {
    return bytes.address();
  }

  Struct clear() {
    bytes.fill((byte) 0);
    return this;
  }

  Struct putByte(int offset, int value) {
    bytes.set(JAVA_BYTE, offset, (byte) value);
    return this;
  }

  Struct putShort(int offset, int value) {
    bytes.set(JAVA_SHORT, offset, (short) value);
    return this;
  }

  Struct putInt(int offset, int value) {
    bytes.set(JAVA_INT, offset, value);
    return this;
  }

  Struct putLong(int offset, long value) {
    bytes.set(JAVA_LONG, offset, value);
    return this;
  }

  int unsignedByte(int offset) {
    return Byte.toUnsignedInt(bytes.get(JAVA_BYTE, offset));
  }

  int unsignedShort(int offset) {
    return Short.toUnsignedInt(bytes.get(JAVA_SHORT, offset));
  }

  int getInt(int offset) {
    return bytes.get(JAVA_INT, offset);
  }

  long getLong(int offset) {
    return bytes.get(JAVA_LONG, offset);
  }
}
