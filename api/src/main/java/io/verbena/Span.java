package io.verbena;

import io.verbena.layer.OutsideArrayException;
import io.verbena.layer.Storages;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A buffer: a count of items of a datatype, somewhere in an array, a memory segment or an NIO
 * buffer. The factories check bounds and element types, and copy nothing. Immutable: any thread may
 * use a span, within the rules of its storage.
 *
 * <p>A span does not own its storage. A blocking call uses it until the call returns, a request
 * until it completes, and an access to a {@link Window} until a flush or the end of its epoch.
 * Meanwhile, write nothing that is being sent, and touch nothing that is being filled.
 *
 * {@snippet :
 * Span row = Span.of(grid, 5 * 64, 64);
 * Span column = Span.of(grid, 5, Datatype.DOUBLE.vector(64, 1, 64), 1);
 * }
 */
public final class Span {
  private static final int PAGE_BITS = 12;
  private static final Span EMPTY = of(new byte[0]);

  private final Object storage;
  private final long origin;
  private final Datatype datatype;
  private final long count;
  private final long bytes;

  /** Null if the bytes are one run. */
  private final @Nullable Shape shape;

  private final MemorySegment.@Nullable Scope closeableScope;
  private final int fingerprint;
  private final boolean isNative;
  private final boolean readOnly;
  private final boolean writableTarget;

  /** One for each page of the span. Threads may race to fill it, since a segment is immutable. */
  private @Nullable MemorySegment @Nullable [] tails;

  /** Consecutive elements of an array. */
  private Span(Object array, long index, Datatype element, long count) {
    storage = array;
    origin = index * element.size();
    datatype = element;
    this.count = count;
    bytes = count * element.size();
    shape = null;
    closeableScope = null;
    fingerprint = element.elementMask();
    isNative = false;
    readOnly = false;
    writableTarget = true;
  }

  private Span(Object storage, long origin, Datatype datatype, long count, @Nullable Shape shape) {
    this.storage = storage;
    this.origin = origin;
    this.datatype = datatype;
    this.count = count;
    this.shape = shape;
    bytes = count * datatype.size();
    fingerprint = datatype.fingerprint(bytes);
    if (storage instanceof MemorySegment segment) {
      isNative = segment.isNative();
      readOnly = segment.isReadOnly();
      closeableScope = isNative ? Scopes.ifCloseable(segment.scope()) : null;
    } else {
      isNative = false;
      readOnly = false;
      closeableScope = null;
    }
    writableTarget = !readOnly && (shape == null || !shape.outline().overlapping());
  }

  /** No bytes. It matches an empty message of any type. */
  public static Span empty() {
    return EMPTY;
  }

  /** A whole array. */
  public static Span of(byte[] array) {
    return new Span(array, 0, Datatype.BYTE, array.length);
  }

  /** {@code count} elements of an array, from index {@code offset}. */
  public static Span of(byte[] array, int offset, long count) {
    return ofElements(array, array.length, offset, Datatype.BYTE, count);
  }

  /**
   * {@code count} items of a datatype, whose displacements count from index {@code offset}. A
   * {@code byte[]} may hold any datatype; other arrays, only datatypes made of their own element.
   */
  public static Span of(byte[] array, int offset, Datatype datatype, long count) {
    return ofArray(array, array.length, Datatype.BYTE, offset, datatype, count);
  }

  public static Span of(boolean[] array) {
    return new Span(array, 0, Datatype.BOOLEAN, array.length);
  }

  public static Span of(boolean[] array, int offset, long count) {
    return ofElements(array, array.length, offset, Datatype.BOOLEAN, count);
  }

  public static Span of(boolean[] array, int offset, Datatype datatype, long count) {
    return ofArray(array, array.length, Datatype.BOOLEAN, offset, datatype, count);
  }

  public static Span of(char[] array) {
    return new Span(array, 0, Datatype.CHAR, array.length);
  }

  public static Span of(char[] array, int offset, long count) {
    return ofElements(array, array.length, offset, Datatype.CHAR, count);
  }

  public static Span of(char[] array, int offset, Datatype datatype, long count) {
    return ofArray(array, array.length, Datatype.CHAR, offset, datatype, count);
  }

  public static Span of(short[] array) {
    return new Span(array, 0, Datatype.SHORT, array.length);
  }

  public static Span of(short[] array, int offset, long count) {
    return ofElements(array, array.length, offset, Datatype.SHORT, count);
  }

  public static Span of(short[] array, int offset, Datatype datatype, long count) {
    return ofArray(array, array.length, Datatype.SHORT, offset, datatype, count);
  }

  public static Span of(int[] array) {
    return new Span(array, 0, Datatype.INT, array.length);
  }

  public static Span of(int[] array, int offset, long count) {
    return ofElements(array, array.length, offset, Datatype.INT, count);
  }

  public static Span of(int[] array, int offset, Datatype datatype, long count) {
    return ofArray(array, array.length, Datatype.INT, offset, datatype, count);
  }

  public static Span of(long[] array) {
    return new Span(array, 0, Datatype.LONG, array.length);
  }

  public static Span of(long[] array, int offset, long count) {
    return ofElements(array, array.length, offset, Datatype.LONG, count);
  }

  public static Span of(long[] array, int offset, Datatype datatype, long count) {
    return ofArray(array, array.length, Datatype.LONG, offset, datatype, count);
  }

  public static Span of(float[] array) {
    return new Span(array, 0, Datatype.FLOAT, array.length);
  }

  public static Span of(float[] array, int offset, long count) {
    return ofElements(array, array.length, offset, Datatype.FLOAT, count);
  }

  public static Span of(float[] array, int offset, Datatype datatype, long count) {
    return ofArray(array, array.length, Datatype.FLOAT, offset, datatype, count);
  }

  public static Span of(double[] array) {
    return new Span(array, 0, Datatype.DOUBLE, array.length);
  }

  public static Span of(double[] array, int offset, long count) {
    return ofElements(array, array.length, offset, Datatype.DOUBLE, count);
  }

  public static Span of(double[] array, int offset, Datatype datatype, long count) {
    return ofArray(array, array.length, Datatype.DOUBLE, offset, datatype, count);
  }

  /** A whole segment, as bytes. A segment of any kind may hold any datatype. */
  public static Span of(MemorySegment segment) {
    return of(segment, 0, Datatype.BYTE, segment.byteSize());
  }

  /** As many items as fit in a segment. */
  public static Span of(MemorySegment segment, Datatype datatype) {
    return of(segment, 0, datatype, SpanChecks.countThatFits(segment.byteSize(), datatype));
  }

  /** So many items from the start of a segment. */
  public static Span of(MemorySegment segment, Datatype datatype, long count) {
    return of(segment, 0, datatype, count);
  }

  /** {@code count} items of a datatype, whose displacements count from {@code byteOffset}. */
  public static Span of(MemorySegment segment, long byteOffset, Datatype datatype, long count) {
    SpanChecks.checkBounds(segment.byteSize(), Datatype.BYTE, byteOffset, datatype, count);
    Shape shape = shapeOf(datatype, count);
    long offset = byteOffset + (count == 0 ? 0 : datatype.shapeOrigin());
    if (segment.isNative()) {
      return new Span(segment, segment.address() + offset, datatype, count, shape);
    }
    // Arrays copy faster than heap segments, but only whole elements, and only if not read-only.
    Object array = segment.heapBase().orElse(null);
    long inArray = segment.address() + offset;
    long grain = inArray | (shape == null ? count * datatype.size() : shape.outline().grain());
    return array != null && grain % Storages.elementOf(array).size() == 0
        ? new Span(array, inArray, datatype, count, shape)
        : new Span(segment, offset, datatype, count, shape);
  }

  /**
   * A buffer's elements from its position to its limit, as they are now. No call moves the
   * position. Elements wider than a byte must be in the machine's byte order.
   */
  public static Span of(Buffer buffer) {
    return of(buffer, Storages.elementOf(buffer), buffer.remaining());
  }

  /** As many items as fit between a buffer's position and its limit. */
  public static Span of(Buffer buffer, Datatype datatype) {
    long bytes = buffer.remaining() * Storages.elementOf(buffer).size();
    return of(buffer, datatype, SpanChecks.countThatFits(bytes, datatype));
  }

  /**
   * {@code count} items between a buffer's position and its limit. A {@code ByteBuffer} may hold
   * any datatype; other buffers, only datatypes made of their own element.
   */
  public static Span of(Buffer buffer, Datatype datatype, long count) {
    Datatype element = Storages.elementOf(buffer);
    SpanChecks.checkElements(buffer, element, datatype, count, 0);
    SpanChecks.checkByteOrder(Storages.orderOf(buffer), datatype);
    SpanChecks.checkBounds(buffer.remaining(), element, 0, datatype, count);
    return of(Storages.segmentOf(buffer), 0, datatype, count);
  }

  /**
   * As {@link Storages#spanOf}, with the origin so many bytes past the offset.
   *
   * @hidden
   */
  public static Span ofStorage(
      @Nullable Object storage, long offset, long moreBytes, Datatype datatype, long count) {
    if (count <= 0 || datatype.size() == 0) {
      return of(new byte[0], 0, datatype, count);
    }
    if (storage == null) {
      throw new MpiException(
          ErrorKind.BUFFER, "the buffer for " + count + " " + datatype + " is null");
    }
    Datatype element = Storages.elementOf(storage);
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
    } catch (MpiException e) {
      boolean isDirect = storage instanceof Buffer buffer && buffer.isDirect();
      throw isDirect || e.kind() != ErrorKind.BUFFER
          ? e
          : new OutsideArrayException(String.valueOf(e.getMessage()));
    }
    return isBytes || storage instanceof Buffer
        ? of(Storages.wholeSegmentOf(storage), index * element.size() + skew, datatype, count)
        : inArray(storage, index * element.size() + skew, datatype, count);
  }

  private static Span ofElements(
      Object array, int length, int offset, Datatype element, long count) {
    if ((offset | count) < 0 || count > length - offset) {
      SpanChecks.checkBounds(length, element, offset, element, count);
    }
    return new Span(array, offset, element, count);
  }

  private static Span ofArray(
      Object array, int length, Datatype element, int offset, Datatype datatype, long count) {
    SpanChecks.checkElements(array, element, datatype, count, 0);
    SpanChecks.checkBounds(length, element, offset, datatype, count);
    return inArray(array, offset * element.size(), datatype, count);
  }

  /** The caller has made the checks. */
  private static Span inArray(Object array, long byteOffset, Datatype datatype, long count) {
    long origin = byteOffset + (count == 0 ? 0 : datatype.shapeOrigin());
    return new Span(array, origin, datatype, count, shapeOf(datatype, count));
  }

  private static @Nullable Shape shapeOf(Datatype datatype, long count) {
    Shape item = datatype.shape();
    if (item instanceof Shape.Run && item.size() == datatype.extent()) {
      return null;
    }
    Shape all = item.repeat(count, datatype.extent());
    return all instanceof Shape.Run ? null : all;
  }

  /** How many items of its datatype it has. */
  public long count() {
    return count;
  }

  public Datatype datatype() {
    return datatype;
  }

  /** The size of the data when packed. */
  public long bytes() {
    return bytes;
  }

  /**
   * The {@linkplain Datatype#fingerprint fingerprint} of all its data.
   *
   * @hidden
   */
  public int fingerprint() {
    return fingerprint;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** Whether a receive may fill this span: it is not read-only, nor known to cover a byte twice. */
  public boolean isWritableTarget() {
    return writableTarget;
  }

  /** Whether the data lies in memory just as it is packed. */
  public boolean isContiguous() {
    return shape == null;
  }

  /** Whether the storage is outside the Java heap. */
  public boolean isNative() {
    return isNative;
  }

  /**
   * The address of the data if it is native and contiguous, and otherwise 0.
   *
   * @hidden
   */
  public long contiguousAddress() {
    return isNative && shape == null ? origin : 0;
  }

  /** The whole segment that this span was made from, or null if the storage is on the heap. */
  public @Nullable MemorySegment nativeSegment() {
    return isNative ? (MemorySegment) storage : null;
  }

  /**
   * The scope of the storage, or null if nothing can close it while this span is reachable.
   *
   * @hidden
   */
  public MemorySegment.@Nullable Scope closeableScope() {
    return closeableScope;
  }

  /** Whether two spans certainly share a byte. It is false if either is not contiguous. */
  public boolean overlaps(Span other) {
    return shape == null
        && other.shape == null
        && (isNative ? other.isNative : storage.equals(other.storage))
        && Math.max(origin, other.origin) < Math.min(origin + bytes, other.origin + other.bytes);
  }

  /**
   * For code that copies the data: a primitive array or a {@link MemorySegment}.
   *
   * @hidden
   */
  public Object storage() {
    return storage;
  }

  /**
   * For code that copies the data: an array, not of booleans, from that byte of a contiguous span
   * on. It is kept, so that a transfer which comes again allocates nothing.
   *
   * @hidden
   */
  public MemorySegment arrayFrom(long position) {
    @Nullable MemorySegment[] kept = tails;
    if (kept == null) {
      kept = new MemorySegment[(int) (bytes >> PAGE_BITS) + 1];
      tails = kept;
    }
    int page = (int) (position >> PAGE_BITS);
    MemorySegment tail = kept[page];
    if (tail == null || tail.address() != origin + position) {
      tail = Storages.wholeSegmentOf(storage).asSlice(origin + position);
      kept[page] = tail;
    }
    return tail;
  }

  /**
   * For code that copies the data: the address of the first packed byte if the storage is native,
   * and otherwise its byte offset in {@link #storage()}. In an array every run is whole elements.
   *
   * @hidden
   */
  public long shapeOrigin() {
    return origin;
  }

  /**
   * For code that copies the data: where it lies, or null if it is contiguous.
   *
   * @hidden
   */
  public @Nullable Shape shape() {
    return shape;
  }

  /** The count and the datatype, as in {@code 10 INT}. */
  @Override
  public String toString() {
    return count + " " + datatype;
  }
}
