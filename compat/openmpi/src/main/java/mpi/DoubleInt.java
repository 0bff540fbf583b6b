package mpi;

/** The layout of {@link MPI#DOUBLE_INT}. Any thread may call. */
public final class DoubleInt extends Struct {
  private static final int INDEX = Double.BYTES;

  DoubleInt(Datatype type) {
    super(type);
  }

  @Override
  protected DoubleInt.Data newData() {
    return new DoubleInt.Data();
  }

  /** A value and its index. Any thread may call, within the rules of its buffer. */
  @SuppressWarnings("SameNameButDifferent")
  public final class Data extends Struct.Data {
    public Data() {}

    public double getValue() {
      return getDouble(0);
    }

    public void putValue(double v) {
      putDouble(0, v);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putIndex(int v) {
      putInt(INDEX, v);
    }
  }
}
