package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/**
 * A view of one {@link MPI#DOUBLE_COMPLEX}. Any thread may call, within the rules of its buffer.
 */
public final class DoubleComplex {
  private final DoubleBuffer buffer;
  private final int real;

  private DoubleComplex(DoubleBuffer buffer, int index) {
    this.buffer = buffer;
    real = 2 * index;
  }

  public static DoubleComplex get(DoubleBuffer buffer) {
    return get(buffer, 0);
  }

  /** The index counts complex numbers. */
  public static DoubleComplex get(DoubleBuffer buffer, int index) {
    return new DoubleComplex(buffer, index);
  }

  public static DoubleComplex get(double[] array) {
    return get(array, 0);
  }

  public static DoubleComplex get(double[] array, int index) {
    return get(DoubleBuffer.wrap(array), index);
  }

  public static DoubleComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  public static DoubleComplex get(ByteBuffer buffer, int index) {
    return get(Buffers.from(buffer, 0).order(buffer.order()).asDoubleBuffer(), index);
  }

  public double getReal() {
    return buffer.get(real);
  }

  public double getImag() {
    return buffer.get(real + 1);
  }

  public void putReal(double real) {
    buffer.put(this.real, real);
  }

  public void putImag(double imag) {
    buffer.put(real + 1, imag);
  }

  /** A view of the buffer from this number on. */
  public DoubleBuffer getBuffer() {
    return MPI.slice(buffer, real);
  }
}
