package mpjbuf;

import io.verbena.compat.mpj.Contents;
import java.nio.ByteOrder;

/**
 * Packed data, which is sent whole as {@code MPI.PACKED}. Fill it by {@code Pack} and read it by
 * {@code Unpack}, or write and read sections. It grows as needed. One thread at a time may use it.
 * A send or a receive owns it until that completes. Its own calls copy, and keep no array.
 */
public class Buffer {
  public static final int SECTION_OVERHEAD = 8;
  public static final int ALIGNMENT_UNIT = 8;

  private final Contents contents;
  private final Sections sections;
  private final int offset;
  private RawBuffer memory;

  public Buffer(int capacity) {
    this(BufferFactory.create(capacity), 0, capacity);
  }

  /** The memory only stands for the capacity: the data lies elsewhere. */
  public Buffer(RawBuffer memory, int offset, int capacity) {
    this.memory = memory;
    this.offset = offset;
    contents = new Contents(capacity);
    sections = new Sections(contents);
  }

  /** For the library. */
  public Contents contents() {
    return contents;
  }

  /** The bytes that it has room for now. */
  public int getCapacity() {
    return contents.bytes().length;
  }

  /** Whether it is not committed since it was made or cleared. */
  public boolean isWritable() {
    return sections.isWritable;
  }

  public int offset() {
    return offset;
  }

  public RawBuffer getStaticBuffer() {
    return memory;
  }

  public void setStaticBuffer(RawBuffer memory) {
    this.memory = memory;
  }

  public ByteOrder getEncoding() {
    return ByteOrder.nativeOrder();
  }

  /** The bytes that it holds. */
  public int getSize() {
    return contents.size();
  }

  public void setSize(int size) {
    contents.refill(size);
  }

  /** Reading starts again at its beginning. */
  public void commit() throws BufferException {
    sections.commit();
  }

  /** Empties it, to be written again. */
  public void clear() throws BufferException {
    sections.clear();
  }

  public void free() {
    sections.clear();
  }

  /** Begins a section. */
  public void putSectionHeader(Type type) throws BufferException {
    sections.begin(type);
  }

  /** Moves on to the next section, once the current one is read. */
  public Type getSectionHeader() throws BufferException {
    return sections.next();
  }

  /** The elements of the section that is being read. */
  public int getSectionSize() throws BufferException {
    return sections.size;
  }

  public int getRemaining() throws BufferException {
    return sections.remaining;
  }

  /** Appends to the current section, which must be of its type. */
  public void write(byte[] array, int offset, int count) throws BufferException {
    sections.write(array, offset, count);
  }

  public void write(short[] array, int offset, int count) throws BufferException {
    sections.write(array, offset, count);
  }

  public void write(int[] array, int offset, int count) throws BufferException {
    sections.write(array, offset, count);
  }

  public void write(long[] array, int offset, int count) throws BufferException {
    sections.write(array, offset, count);
  }

  public void write(char[] array, int offset, int count) throws BufferException {
    sections.write(array, offset, count);
  }

  public void write(float[] array, int offset, int count) throws BufferException {
    sections.write(array, offset, count);
  }

  public void write(double[] array, int offset, int count) throws BufferException {
    sections.write(array, offset, count);
  }

  public void write(boolean[] array, int offset, int count) throws BufferException {
    sections.write(array, offset, count);
  }

  public void write(Object[] array, int offset, int count) throws BufferException {
    sections.write(array, offset, count);
  }

  /** Appends the elements at so many of the indexes, from {@code indexes[start]} on. */
  public void gather(byte[] array, int count, int start, int[] indexes) throws BufferException {
    sections.gather(array, Sections.listed(count, start, indexes));
  }

  public void gather(short[] array, int count, int start, int[] indexes) throws BufferException {
    sections.gather(array, Sections.listed(count, start, indexes));
  }

  public void gather(int[] array, int count, int start, int[] indexes) throws BufferException {
    sections.gather(array, Sections.listed(count, start, indexes));
  }

  public void gather(long[] array, int count, int start, int[] indexes) throws BufferException {
    sections.gather(array, Sections.listed(count, start, indexes));
  }

  public void gather(char[] array, int count, int start, int[] indexes) throws BufferException {
    sections.gather(array, Sections.listed(count, start, indexes));
  }

  public void gather(float[] array, int count, int start, int[] indexes) throws BufferException {
    sections.gather(array, Sections.listed(count, start, indexes));
  }

  public void gather(double[] array, int count, int start, int[] indexes) throws BufferException {
    sections.gather(array, Sections.listed(count, start, indexes));
  }

  public void gather(boolean[] array, int count, int start, int[] indexes) throws BufferException {
    sections.gather(array, Sections.listed(count, start, indexes));
  }

  public void gather(Object[] array, int count, int start, int[] indexes) throws BufferException {
    sections.gather(array, Sections.listed(count, start, indexes));
  }

  /**
   * Appends a box of {@code rank} dimensions, of which the last changes fastest. Their lengths are
   * listed from {@code shape[extents]} on, and their strides from {@code shape[strides]} on.
   */
  public void strGather(byte[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.gather(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strGather(short[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.gather(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strGather(int[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.gather(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strGather(long[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.gather(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strGather(char[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.gather(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strGather(float[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.gather(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strGather(double[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.gather(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strGather(
      boolean[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.gather(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strGather(Object[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.gather(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  /** Takes the next elements of the current section. */
  public void read(byte[] array, int offset, int count) throws BufferException {
    sections.read(array, offset, count);
  }

  public void read(short[] array, int offset, int count) throws BufferException {
    sections.read(array, offset, count);
  }

  public void read(int[] array, int offset, int count) throws BufferException {
    sections.read(array, offset, count);
  }

  public void read(long[] array, int offset, int count) throws BufferException {
    sections.read(array, offset, count);
  }

  public void read(char[] array, int offset, int count) throws BufferException {
    sections.read(array, offset, count);
  }

  public void read(float[] array, int offset, int count) throws BufferException {
    sections.read(array, offset, count);
  }

  public void read(double[] array, int offset, int count) throws BufferException {
    sections.read(array, offset, count);
  }

  public void read(boolean[] array, int offset, int count) throws BufferException {
    sections.read(array, offset, count);
  }

  public void read(Object[] array, int offset, int count) throws BufferException {
    sections.read(array, offset, count);
  }

  /** The reverse of {@code gather}. */
  public void scatter(byte[] array, int count, int start, int[] indexes) throws BufferException {
    sections.scatter(array, Sections.listed(count, start, indexes));
  }

  public void scatter(short[] array, int count, int start, int[] indexes) throws BufferException {
    sections.scatter(array, Sections.listed(count, start, indexes));
  }

  public void scatter(int[] array, int count, int start, int[] indexes) throws BufferException {
    sections.scatter(array, Sections.listed(count, start, indexes));
  }

  public void scatter(long[] array, int count, int start, int[] indexes) throws BufferException {
    sections.scatter(array, Sections.listed(count, start, indexes));
  }

  public void scatter(char[] array, int count, int start, int[] indexes) throws BufferException {
    sections.scatter(array, Sections.listed(count, start, indexes));
  }

  public void scatter(float[] array, int count, int start, int[] indexes) throws BufferException {
    sections.scatter(array, Sections.listed(count, start, indexes));
  }

  public void scatter(double[] array, int count, int start, int[] indexes) throws BufferException {
    sections.scatter(array, Sections.listed(count, start, indexes));
  }

  public void scatter(boolean[] array, int count, int start, int[] indexes) throws BufferException {
    sections.scatter(array, Sections.listed(count, start, indexes));
  }

  public void scatter(Object[] array, int count, int start, int[] indexes) throws BufferException {
    sections.scatter(array, Sections.listed(count, start, indexes));
  }

  /** The reverse of {@code strGather}. */
  public void strScatter(byte[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.scatter(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strScatter(short[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.scatter(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strScatter(int[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.scatter(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strScatter(long[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.scatter(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strScatter(char[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.scatter(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strScatter(float[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.scatter(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strScatter(
      double[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.scatter(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strScatter(
      boolean[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.scatter(array, Sections.strided(offset, rank, extents, strides, shape));
  }

  public void strScatter(
      Object[] array, int offset, int rank, int extents, int strides, int[] shape)
      throws BufferException {
    sections.scatter(array, Sections.strided(offset, rank, extents, strides, shape));
  }
}
