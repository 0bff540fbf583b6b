package mpi;

/** The layout of {@link MPI#FLOAT_INT}. Any thread may call. */
public final class FloatInt extends Struct {
  private static final int INDEX = Float.BYTES;

  FloatInt(Datatype type) {
    super(type);
  }

  @Override
  protected FloatInt.Data newData() {
    return new FloatInt.Data();
  }

  /** A value and its index. Any thread may call, within the rules of its buffer. */
  @SuppressWarnings("SameNameButDifferent")
  public final class Data extends Struct.Data {
    public Data() {}

    public float getValue() {
      return getFloat(0);
    }

    public void putValue(float v) {
      putFloat(0, v);
    }

    public int getIndex() {
      return getInt(INDEX);
    }

    public void putIndex(int v) {
      putInt(INDEX, v);
    }
  }
}
