package mpi;

import io.verbena.MpiException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a record in bytes. A subclass adds its fields, which lie in order with no padding,
 * and reads and writes them through its {@link Data}. One thread adds the fields; then any may
 * call.
 */
public abstract class Struct {
  private record Field(Datatype type, int offset, int length) {}

  private final List<Field> fields = new ArrayList<>();

  /** Set once the layout is used, and with that complete. */
  private @Nullable Datatype type;

  /** The end of the last field; then the extent of the type. */
  private int extent;

  public Struct() {}

  Struct(Datatype predefined) {
    type = predefined;
    extent = (int) Datatype.of(predefined).extent();
  }

  protected abstract Data newData();

  /** The committed datatype of this layout. */
  public final synchronized Datatype getType() throws MPIException {
    if (type == null) {
      Datatype made =
          Datatype.createStruct(
              fields.stream().mapToInt(Field::length).toArray(),
              fields.stream().mapToInt(Field::offset).toArray(),
              fields.stream().map(Field::type).toArray(Datatype[]::new));
      made.commit();
      extent = made.getExtent();
      type = made;
    }
    return type;
  }

  /** The bytes from one record to the next. As in C, a multiple of the size of the widest field. */
  public final int getExtent() throws MPIException {
    getType();
    return extent;
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
    return getData(buffer, 0);
  }

  /** A view of the record with that index. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
    return dataAt(buffer, index * getExtent());
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  public final <T extends Data> T getData(byte[] array) throws MPIException {
    return getData(array, 0);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
    return getData(ByteBuffer.wrap(array).order(ByteOrder.nativeOrder()), index);
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private <T extends Data> T dataAt(ByteBuffer buffer, int offset) {
    Data data = newData();
    data.buffer = buffer;
    data.offset = offset;
    return (T) data;
  }

  /** Leaves a gap, so that the next field lies at this byte offset. */
  public final Struct setOffset(int offset) {
    requireIncomplete();
    if (offset < extent) {
      throw new IllegalArgumentException(
          "offset " + offset + " lies before the end of the last field, " + extent);
    }
    extent = offset;
    return this;
  }

  private void requireIncomplete() {
    if (type != null) {
      throw new IllegalStateException("the struct is in use, so its layout cannot change");
    }
  }

  private int add(Datatype fieldType, int bytes, int length) {
    requireIncomplete();
    int offset = extent;
    fields.add(new Field(fieldType, offset, length));
    extent += bytes * length;
    return offset;
  }

  // Each of these gives the byte offset of its field.

  public final int addByte() {
    return addByte(1);
  }

  public final int addByte(int length) {
    return add(MPI.BYTE, Byte.BYTES, length);
  }

  public final int addChar() {
    return addChar(1);
  }

  public final int addChar(int length) {
    return add(MPI.CHAR, Character.BYTES, length);
  }

  public final int addShort() {
    return addShort(1);
  }

  public final int addShort(int length) {
    return add(MPI.SHORT, Short.BYTES, length);
  }

  public final int addInt() {
    return addInt(1);
  }

  public final int addInt(int length) {
    return add(MPI.INT, Integer.BYTES, length);
  }

  public final int addLong() {
    return addLong(1);
  }

  public final int addLong(int length) {
    return add(MPI.LONG, Long.BYTES, length);
  }

  public final int addFloat() {
    return addFloat(1);
  }

  public final int addFloat(int length) {
    return add(MPI.FLOAT, Float.BYTES, length);
  }

  public final int addDouble() {
    return addDouble(1);
  }

  public final int addDouble(int length) {
    return add(MPI.DOUBLE, Double.BYTES, length);
  }

  public final int addStruct(Struct struct) throws MPIException {
    return addStruct(struct, 1);
  }

  public final int addStruct(Struct struct, int length) throws MPIException {
    return addData(struct.getType(), length);
  }

  public final int addData(Datatype type) throws MPIException {
    return addData(type, 1);
  }

  public final int addData(Datatype type, int length) throws MPIException {
    try {
      io.verbena.Datatype layout = Datatype.of(type);
      return add(type.like(layout), Math.toIntExact(layout.extent()), length);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  /** A view of one record in a buffer. Any thread may call, within the rules of that buffer. */
  @SuppressWarnings("ClassCanBeStatic") // Subclasses are compiled against an inner class.
  public abstract class Data {
    @SuppressWarnings("NullAway.Init") // Set by the struct, since subclasses pass nothing up.
    private ByteBuffer buffer;

    private int offset;

    public Data() {}

    /** A view of the buffer from this record on. */
    public final ByteBuffer getBuffer() {
      return MPI.slice(buffer, offset);
    }

    protected final ByteBuffer getBuffer(Datatype type, int field) {
      return MPI.slice(buffer, offset + field);
    }

    protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
      try {
        return getBuffer(type, field + index * (int) Datatype.of(type).extent());
      } catch (MpiException e) {
        throw Errors.raiseUnowned(e);
      }
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
      Struct inner = struct;
      return inner.dataAt(buffer, offset + field + index * inner.extent);
    }

    protected final byte getByte(int field) {
      return buffer.get(offset + field);
    }

    protected final byte getByte(int field, int index) {
      return getByte(field + index);
    }

    protected final void putByte(int field, byte v) {
      buffer.put(offset + field, v);
    }

    protected final void putByte(int field, int index, byte v) {
      putByte(field + index, v);
    }

    protected final char getChar(int field) {
      return buffer.getChar(offset + field);
    }

    protected final char getChar(int field, int index) {
      return getChar(field + index * Character.BYTES);
    }

    protected final void putChar(int field, char v) {
      buffer.putChar(offset + field, v);
    }

    protected final void putChar(int field, int index, char v) {
      putChar(field + index * Character.BYTES, v);
    }

    protected final short getShort(int field) {
      return buffer.getShort(offset + field);
    }

    protected final short getShort(int field, int index) {
      return getShort(field + index * Short.BYTES);
    }

    protected final void putShort(int field, short v) {
      buffer.putShort(offset + field, v);
    }

    protected final void putShort(int field, int index, short v) {
      putShort(field + index * Short.BYTES, v);
    }

    protected final int getInt(int field) {
      return buffer.getInt(offset + field);
    }

    protected final int getInt(int field, int index) {
      return getInt(field + index * Integer.BYTES);
    }

    protected final void putInt(int field, int v) {
      buffer.putInt(offset + field, v);
    }

    protected final void putInt(int field, int index, int v) {
      putInt(field + index * Integer.BYTES, v);
    }

    protected final long getLong(int field) {
      return buffer.getLong(offset + field);
    }

    protected final long getLong(int field, int index) {
      return getLong(field + index * Long.BYTES);
    }

    protected final void putLong(int field, long v) {
      buffer.putLong(offset + field, v);
    }

    protected final void putLong(int field, int index, long v) {
      putLong(field + index * Long.BYTES, v);
    }

    protected final float getFloat(int field) {
      return buffer.getFloat(offset + field);
    }

    protected final float getFloat(int field, int index) {
      return getFloat(field + index * Float.BYTES);
    }

    protected final void putFloat(int field, float v) {
      buffer.putFloat(offset + field, v);
    }

    protected final void putFloat(int field, int index, float v) {
      putFloat(field + index * Float.BYTES, v);
    }

    protected final double getDouble(int field) {
      return buffer.getDouble(offset + field);
    }

    protected final double getDouble(int field, int index) {
      return getDouble(field + index * Double.BYTES);
    }

    protected final void putDouble(int field, double v) {
      buffer.putDouble(offset + field, v);
    }

    protected final void putDouble(int field, int index, double v) {
      putDouble(field + index * Double.BYTES, v);
    }
  }
}
