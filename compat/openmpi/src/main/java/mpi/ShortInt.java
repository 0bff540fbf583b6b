package mpi;

/** The layout of {@link MPI#SHORT_INT}. Any thread may call. */
public final class ShortInt extends Struct {
  private static final int INDEX = Integer.BYTES;

  ShortInt(Datatype type) {
    super(type);
  }

  @Override
  protected ShortInt.Data newData() {
    return new ShortInt.Data();
  }

  /** A value and its index. Any thread may call, within the rules of its buffer. */
  @SuppressWarnings("SameNameButDifferent")
  public final class Data extends Struct.Data {
    public Data() {}

    public short getValue() {
      return getShort(0);
    }

    public void putValue(short v) {
      putShort(0, v);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putIndex(int v) {
      putInt(INDEX, v);
    }
  }
}
