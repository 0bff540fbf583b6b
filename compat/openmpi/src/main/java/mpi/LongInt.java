package mpi;

/** The layout of {@link MPI#LONG_INT}. Any thread may call. */
public final class LongInt extends Struct {
  private static final int INDEX = Long.BYTES;

  LongInt(Datatype type) {
    super(type);
  }

  @Override
  protected LongInt.Data newData() {
    return new LongInt.Data();
  }

  /** A value and its index. Any thread may call, within the rules of its buffer. */
  @SuppressWarnings("SameNameButDifferent")
  public final class Data extends Struct.Data {
    public Data() {}

    public long getValue() {
      return getLong(0);
    }

    public void putValue(long v) {
      putLong(0, v);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putIndex(int v) {
      putInt(INDEX, v);
    }
  }
}
