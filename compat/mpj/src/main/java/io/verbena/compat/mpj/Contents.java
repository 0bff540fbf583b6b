package io.verbena.compat.mpj;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Packed bytes, and a place in them to read from. Primitives lie as Verbena packs them, and objects
 * in runs. One thread at a time may use it.
 *
 * <pre>
 * run: | length (4) | an array of objects, by Java serialization |
 * </pre>
 */
public final class Contents {
  private static final int LARGEST = Integer.MAX_VALUE - 8;

  private final boolean grows;
  private byte[] bytes;
  private int size;
  private int cursor;

  /** The objects of the run before the cursor that are not taken yet. */
  private Object[] run = {};

  private int taken;

  /** Empty, and it grows past that capacity. */
  public Contents(int capacity) {
    grows = true;
    bytes = new byte[capacity];
  }

  /** All of the program's own array. */
  public Contents(byte[] array) {
    grows = false;
    bytes = array;
    size = array.length;
  }

  /** Valid until it next grows. */
  public byte[] bytes() {
    return bytes;
  }

  public MemorySegment memory() {
    return MemorySegment.ofArray(bytes);
  }

  public int size() {
    return size;
  }

  public int cursor() {
    return cursor;
  }

  /** Says that it holds so many bytes, none of them read. */
  public void refill(long length) {
    reserve(length);
    size = (int) length;
    seek(0);
  }

  public void seek(int position) {
    check(position, 0, size);
    cursor = position;
    taken = run.length;
  }

  /** Makes room for so many bytes in all. */
  public void reserve(long length) {
    check(0, length, grows ? LARGEST : bytes.length);
    if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) length, LARGEST));
    }
  }

  /** Makes so many bytes from a position its last, and gives the position after them. */
  public int claim(int position, long length) {
    check(position, length, grows ? LARGEST : bytes.length);
    reserve(position + length);
    size = (int) (position + length);
    seek(0);
    return size;
  }

  /** Moves the cursor over so many bytes, and gives where they begin. */
  public int take(long length) {
    check(cursor, length, size);
    cursor += (int) length;
    return cursor - (int) length;
  }

  private static void check(int position, long length, int limit) {
    if (position < 0 || length < 0 || length > limit - position) {
      throw new MpiException(
          position < 0 ? ErrorKind.COUNT : ErrorKind.TRUNCATE,
          "%d bytes do not fit at position %d of %d".formatted(length, position, limit));
    }
  }

  /** Gives the position after them. */
  public int putObjects(int position, @Nullable Object[] objects) {
    if (objects.length == 0) {
      return claim(position, 0);
    }
    ByteArrayOutputStream encoded = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new ObjectOutputStream(encoded)) {
      stream.writeObject(objects);
    } catch (IOException e) {
      throw new MpiException(ErrorKind.OBJECT, "cannot pack the objects: " + e, e);
    }
    int end = claim(position, (long) Integer.BYTES + encoded.size());
    ByteBuffer.wrap(bytes).position(position).putInt(encoded.size()).put(encoded.toByteArray());
    return end;
  }

  public Object[] takeObjects(int count) {
    Object[] objects = new Object[count];
    for (int index = 0; index < count; index++) {
      if (taken == run.length) {
        run = readRun();
        taken = 0;
      }
      objects[index] = run[taken++];
    }
    return objects;
  }

  /** Whether a run is partly taken, which no position can tell. */
  public boolean isWithinRun() {
    return taken < run.length;
  }

  private Object[] readRun() {
    int start = cursor;
    int length = ByteBuffer.wrap(bytes).getInt(take(Integer.BYTES));
    try (var stream =
        new ObjectInputStream(new ByteArrayInputStream(bytes, take(length), length))) {
      return (Object[]) stream.readObject();
    } catch (IOException | ClassNotFoundException | MpiException e) {
      throw new MpiException(
          ErrorKind.OBJECT, "cannot unpack objects at position " + start + ": " + e, e);
    }
  }
}
