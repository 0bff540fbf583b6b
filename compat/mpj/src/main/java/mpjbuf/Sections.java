package mpjbuf;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.compat.mpj.Contents;
import io.verbena.compat.mpj.Primitives;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;

/**
 * Writes and reads a buffer's sections.
 *
 * <pre>
 * section: | padding to 8 | type (4) | elements (4) | primitives, or runs of objects |
 * </pre>
 */
final class Sections {
  private static final int NONE = -1;

  int size;
  int remaining;
  boolean isWritable = true;

  private final Contents contents;
  private Type type = Type.UNDEFINED;

  /** Where the count of the section that is being written lies. */
  private int countAt = NONE;

  Sections(Contents contents) {
    this.contents = contents;
  }

  void commit() {
    isWritable = false;
    contents.seek(0);
    countAt = NONE;
    size = 0;
    remaining = 0;
    type = Type.UNDEFINED;
  }

  void clear() {
    contents.refill(0);
    commit();
    isWritable = true;
  }

  private static int padding(int position) {
    return -position & (Buffer.ALIGNMENT_UNIT - 1);
  }

  void begin(Type next) throws BufferException {
    int padding = padding(contents.size());
    int header = append(padding + Buffer.SECTION_OVERHEAD) + padding;
    type = next;
    countAt = header + Integer.BYTES;
    contents.memory().set(JAVA_INT_UNALIGNED, header, next.getCode());
    contents.memory().set(JAVA_INT_UNALIGNED, countAt, 0);
  }

  private int append(long bytes) throws BufferException {
    int start = contents.size();
    try {
      contents.claim(start, bytes);
    } catch (MpiException e) {
      throw translate(e, new BufferOverflowException(e.toString()));
    }
    return start;
  }

  private int take(long bytes) throws BufferException {
    try {
      return contents.take(bytes);
    } catch (MpiException e) {
      throw translate(e, new BufferUnderflowException(e.toString()));
    }
  }

  private static BufferException translate(MpiException failure, BufferException ofLength) {
    return failure.kind() == ErrorKind.OBJECT
        ? new DynamicBufferException(failure.toString(), failure)
        : ofLength;
  }

  Type next() throws BufferException {
    // The cursor is at the start again after a receive.
    if (remaining > 0 && contents.cursor() > 0) {
      throw new SectionSizeMismatchException(remaining + " elements of the section are not read");
    }
    int padding = padding(contents.cursor());
    int header = take(padding + Buffer.SECTION_OVERHEAD) + padding;
    type = Type.getType(contents.memory().get(JAVA_INT_UNALIGNED, header));
    size = contents.memory().get(JAVA_INT_UNALIGNED, header + Integer.BYTES);
    remaining = size;
    countAt = NONE;
    return type;
  }

  private void check(Object array, int offset, int count) throws BufferException {
    if (count < 0) {
      throw new IllegalArgumentException("the count is negative: " + count);
    }
    Objects.checkFromIndexSize(offset, count, Array.getLength(array));
    String element =
        array instanceof Object[]
            ? "OBJECT"
            : array.getClass().getComponentType().getName().toUpperCase(Locale.ROOT);
    if (!type.name().startsWith(element)) {
      throw new TypeMismatchException("the section holds " + type + ", not " + element);
    }
  }

  void write(Object array, int offset, int count) throws BufferException {
    if (countAt == NONE) {
      throw new WrongStateException("no section is being written: call putSectionHeader");
    }
    check(array, offset, count);
    if (array instanceof Object[] objects) {
      try {
        contents.putObjects(contents.size(), Arrays.copyOfRange(objects, offset, offset + count));
      } catch (MpiException e) {
        throw translate(e, new BufferOverflowException(e.toString()));
      }
    } else {
      int start = append(Primitives.bytes(array, count));
      Primitives.write(array, offset, count, contents.memory(), start);
    }
    int before = contents.memory().get(JAVA_INT_UNALIGNED, countAt);
    contents.memory().set(JAVA_INT_UNALIGNED, countAt, before + count);
  }

  void read(Object array, int offset, int count) throws BufferException {
    check(array, offset, count);
    if (count > remaining) {
      throw new SectionSizeMismatchException(
          "the section has " + remaining + " more elements, not " + count);
    }
    if (array instanceof Object[]) {
      try {
        System.arraycopy(contents.takeObjects(count), 0, array, offset, count);
      } catch (MpiException e) {
        throw translate(e, new BufferUnderflowException(e.toString()));
      }
    } else {
      Primitives.read(
          contents.memory(), take(Primitives.bytes(array, count)), array, offset, count);
    }
    remaining -= count;
  }

  void gather(Object array, int[] indices) throws BufferException {
    Object picked = Array.newInstance(array.getClass().getComponentType(), indices.length);
    for (int next = 0; next < indices.length; next++) {
      System.arraycopy(array, indices[next], picked, next, 1);
    }
    write(picked, 0, indices.length);
  }

  void scatter(Object array, int[] indices) throws BufferException {
    Object picked = Array.newInstance(array.getClass().getComponentType(), indices.length);
    read(picked, 0, indices.length);
    for (int next = 0; next < indices.length; next++) {
      System.arraycopy(picked, next, array, indices[next], 1);
    }
  }

  static int[] listed(int count, int start, int[] values) throws BufferException {
    if (count < 0 || start < 0 || count > values.length - start) {
      throw new IllegalArgumentException(
          "an array of " + values.length + " has no " + count + " numbers from index " + start);
    }
    return Arrays.copyOfRange(values, start, start + count);
  }

  static int[] strided(int offset, int rank, int extentsAt, int stridesAt, int[] shape)
      throws BufferException {
    int[] extents = listed(rank, extentsAt, shape);
    int[] strides = listed(rank, stridesAt, shape);
    int[] indices = {offset};
    for (int dimension = rank - 1; dimension >= 0; dimension--) {
      int[] inner = indices;
      int stride = strides[dimension];
      indices = new int[Math.multiplyExact(inner.length, extents[dimension])];
      Arrays.setAll(indices, next -> inner[next % inner.length] + next / inner.length * stride);
    }
    return indices;
  }
}
