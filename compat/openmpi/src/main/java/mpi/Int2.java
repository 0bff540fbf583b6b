package mpi;

/** The layout of {@link MPI#INT2}. Any thread may call. */
public final class Int2 extends Struct {
  private static final int INDEX = Integer.BYTES;

  Int2(Datatype type) {
    super(type);
  }

  @Override
  protected Int2.Data newData() {
    return new Int2.Data();
  }

  /** A value and its index. Any thread may call, within the rules of its buffer. */
  @SuppressWarnings("SameNameButDifferent")
  public final class Data extends Struct.Data {
    public Data() {}

    public int getValue() {
      return getInt(0);
    }

    public void putValue(int v) {
      putInt(0, v);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putIndex(int v) {
      putInt(INDEX, v);
    }
  }
}
