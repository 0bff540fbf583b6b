package io.verbena.objects;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A message being written. A small one is a single array that grows. A large one is a list of
 * pieces, among them the program's own long arrays, which {@link #finish} copies once.
 */
final class Output extends OutputStream {
  private static final int FIRST_PAGE = 128;

  /** Under half of the collector's smallest region, so that a page is an ordinary allocation. */
  private static final int PAGE = 500 << 10;

  private static final int LAST_OF_LATIN = 0xff;
  private static final int LONG_ARRAY_BYTES = 16 << 10;

  /** The longest whose header takes one byte. */
  private static final int SHORT_TEXT = 63;

  private static final ValueLayout.OfLong LENGTH =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private record Piece(Object array, ValueLayout layout, int count) {}

  private record Length(long place, long bytes) {}

  private final List<Piece> pieces = new ArrayList<>();
  private final List<Length> lengths = new ArrayList<>();
  private long bytesInPieces;
  private byte[] page = new byte[FIRST_PAGE];
  private int position;

  /** Makes room for so many bytes in one step, or for a page of them. */
  void expect(long bytes) {
    if (bytes > page.length - position) {
      grow((int) Math.min(bytes, PAGE));
    }
  }

  private int claim(int bytes) {
    if (bytes > page.length - position) {
      grow(bytes);
    }
    int place = position;
    position = place + bytes;
    return place;
  }

  private void grow(int bytes) {
    if (position + bytes <= PAGE) {
      byte[] larger = MessageMemory.takeArray(Math.clamp(2L * page.length, position + bytes, PAGE));
      System.arraycopy(page, 0, larger, 0, position);
      MessageMemory.give(page);
      page = larger;
    } else {
      add(page, JAVA_BYTE, position);
      page = MessageMemory.takeArray(PAGE);
      position = 0;
    }
  }

  private void add(Object array, ValueLayout layout, int count) {
    pieces.add(new Piece(array, layout, count));
    bytesInPieces += count * layout.byteSize();
  }

  void putBoolean(boolean value) {
    putByte(value ? (byte) 1 : 0);
  }

  void putByte(byte value) {
    int place = claim(Byte.BYTES);
    page[place] = value;
  }

  void putChar(char value) {
    putShort((short) value);
  }

  void putShort(short value) {
    int place = claim(Short.BYTES);
    Wire.SHORTS.set(page, place, value);
  }

  void putInt(int value) {
    int place = claim(Integer.BYTES);
    Wire.INTS.set(page, place, value);
  }

  void putLong(long value) {
    int place = claim(Long.BYTES);
    Wire.LONGS.set(page, place, value);
  }

  void putFloat(float value) {
    putInt(Float.floatToRawIntBits(value));
  }

  void putDouble(double value) {
    putLong(Double.doubleToRawLongBits(value));
  }

  void putCount(long count) {
    long rest = count;
    for (; rest > Byte.MAX_VALUE; rest >>>= 7) {
      putByte((byte) (rest | 0x80));
    }
    putByte((byte) rest);
  }

  /** Not UTF-8, which would lose a surrogate that has no partner. */
  void putText(String text) {
    int length = text.length();
    if (length <= SHORT_TEXT) {
      int place = claim(1 + length);
      byte[] bytes = page;
      bytes[place] = (byte) (2 * length);
      int allBits = 0;
      for (int i = 0; i < length; i++) {
        char next = text.charAt(i);
        allBits |= next;
        bytes[place + 1 + i] = (byte) next;
      }
      if (allBits <= LAST_OF_LATIN) {
        return;
      }
      position = place;
    }
    putAnyText(text);
  }

  private void putAnyText(String text) {
    boolean wide = false;
    for (int i = 0; i < text.length() && !wide; i++) {
      wide = text.charAt(i) > LAST_OF_LATIN;
    }
    putCount(2L * text.length() + (wide ? 1 : 0));
    putPrimitives(wide ? text.toCharArray() : text.getBytes(ISO_8859_1));
  }

  /** The array must not change until {@link #finish}. */
  void putPrimitives(Object array) {
    if (array instanceof boolean[] flags) {
      for (boolean flag : flags) {
        putBoolean(flag);
      }
      return;
    }
    ValueLayout layout = Wire.layoutOf(array.getClass().getComponentType());
    int count = Array.getLength(array);
    long bytes = count * layout.byteSize();
    if (bytes < LONG_ARRAY_BYTES) {
      int place = claim((int) bytes);
      MemorySegment.copy(array, 0, MemorySegment.ofArray(page), layout, place, count);
    } else {
      add(Arrays.copyOf(page, position), JAVA_BYTE, position);
      position = 0;
      add(array, layout, count);
    }
  }

  @Override
  public void write(int value) {
    putByte((byte) value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    for (int done = 0, step; done < length; done += step) {
      step = Math.min(length - done, LONG_ARRAY_BYTES);
      int place = claim(step);
      System.arraycopy(bytes, offset + done, page, place, step);
    }
  }

  /** Leaves room for the length of what follows, up to {@link #endSection}. */
  long beginSection() {
    putLong(0);
    return size();
  }

  void endSection(long start) {
    lengths.add(new Length(start - Long.BYTES, size() - start));
  }

  private long size() {
    return bytesInPieces + position;
  }

  MemorySegment finish() {
    MemorySegment message =
        pieces.isEmpty() ? MemorySegment.ofArray(page).asSlice(0, position) : join();
    for (Length length : lengths) {
      message.set(LENGTH, length.place, length.bytes);
    }
    return message;
  }

  private MemorySegment join() {
    add(page, JAVA_BYTE, position);
    MemorySegment message = MessageMemory.take(bytesInPieces);
    long place = 0;
    for (Piece piece : pieces) {
      MemorySegment.copy(piece.array, 0, message, piece.layout, place, piece.count);
      place += piece.count * piece.layout.byteSize();
    }
    MessageMemory.give(page);
    return message;
  }
}
