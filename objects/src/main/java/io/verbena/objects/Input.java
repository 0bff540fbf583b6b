package io.verbena.objects;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.util.Objects;

/**
 * A message being read, through a window: its own array if it has one, and otherwise a copy of a
 * stretch of it. As a stream it gives the current section.
 */
final class Input extends InputStream {
  private static final int WINDOW = 64 << 10;
  private static final int COUNT_BITS = 35;

  private final MemorySegment message;
  private final byte[] window;

  /** Where in the message the window's index 0 lies. */
  private long origin;

  private int position;
  private int limit;
  private long sectionEnd;

  Input(MemorySegment message) {
    this.message = message;
    if (message.heapBase().orElse(null) instanceof byte[] array) {
      window = array;
      origin = -message.address();
      position = (int) message.address();
      limit = position + (int) message.byteSize();
    } else {
      window = new byte[(int) Math.min(WINDOW, message.byteSize())];
    }
  }

  long remaining() {
    return message.byteSize() - offset();
  }

  private long offset() {
    return origin + position;
  }

  private void require(long bytes) {
    if (bytes < 0 || bytes > remaining()) {
      throw Refusal.malformed(
          "it has " + message.byteSize() + " bytes, but needs " + bytes + " after " + offset());
    }
  }

  private int take(int bytes) {
    if (bytes > limit - position) {
      slide(bytes);
    }
    int place = position;
    position = place + bytes;
    return place;
  }

  private void slide(int bytes) {
    require(bytes);
    limit = (int) Math.min(window.length, remaining());
    origin = offset();
    position = 0;
    MemorySegment.copy(message, JAVA_BYTE, origin, window, 0, limit);
  }

  /** Gives the offset of the next bytes, to be read from the message itself, and passes them. */
  private long pass(long bytes) {
    long start = offset();
    if (bytes <= limit - position) {
      position += (int) bytes;
    } else {
      require(bytes);
      origin = start + bytes;
      position = 0;
      limit = 0;
    }
    return start;
  }

  boolean getBoolean() {
    return getByte() != 0;
  }

  byte getByte() {
    return window[take(Byte.BYTES)];
  }

  char getChar() {
    return (char) getShort();
  }

  short getShort() {
    return (short) Wire.SHORTS.get(window, take(Short.BYTES));
  }

  int getInt() {
    return (int) Wire.INTS.get(window, take(Integer.BYTES));
  }

  long getLong() {
    return (long) Wire.LONGS.get(window, take(Long.BYTES));
  }

  float getFloat() {
    return Float.intBitsToFloat(getInt());
  }

  double getDouble() {
    return Double.longBitsToDouble(getLong());
  }

  int getCount() {
    return (int) getCount(Integer.MAX_VALUE);
  }

  private long getCount(long maximum) {
    byte first = getByte();
    return first >= 0 ? first : getLongCount(first, maximum);
  }

  private long getLongCount(byte first, long maximum) {
    long count = first & 0x7f;
    for (int shift = 7; shift < COUNT_BITS; shift += 7) {
      byte next = getByte();
      count |= (next & 0x7fL) << shift;
      if (next >= 0 && count <= maximum) {
        return count;
      }
    }
    throw Refusal.malformed("a count is above " + Integer.MAX_VALUE);
  }

  @SuppressWarnings("deprecation") // The constructor is right for Latin-1, and small to inline.
  String getText() {
    long header = getCount(2L * Integer.MAX_VALUE + 1);
    int length = (int) (header >> 1);
    boolean wide = (header & 1) != 0;
    return !wide && length <= limit - position
        ? new String(window, 0, take(length), length)
        : getAnyText(wide, length);
  }

  private String getAnyText(boolean wide, int length) {
    return wide
        ? new String((char[]) getPrimitives(char.class, length))
        : new String((byte[]) getPrimitives(byte.class, length), ISO_8859_1);
  }

  Object getPrimitives(Class<?> primitive, int count) {
    if (primitive == boolean.class) {
      require(count);
      boolean[] flags = new boolean[count];
      for (int i = 0; i < count; i++) {
        flags[i] = getBoolean();
      }
      return flags;
    }
    ValueLayout layout = Wire.layoutOf(primitive);
    long start = pass(count * layout.byteSize());
    Object array = Array.newInstance(primitive, count);
    MemorySegment.copy(message, layout, start, array, 0, count);
    return array;
  }

  /** Gives the section's length. */
  long beginSection() {
    long bytes = getLong();
    require(bytes);
    sectionEnd = offset() + bytes;
    return bytes;
  }

  long leftInSection() {
    return Math.max(0, sectionEnd - offset());
  }

  @Override
  public int available() {
    return (int) Math.min(leftInSection(), Integer.MAX_VALUE);
  }

  @Override
  public int read() {
    return leftInSection() == 0 ? -1 : getByte() & 0xff;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    int count = Math.min(length, available());
    MemorySegment.copy(message, JAVA_BYTE, pass(count), bytes, offset, count);
    return count == 0 && length > 0 ? -1 : count;
  }
}
