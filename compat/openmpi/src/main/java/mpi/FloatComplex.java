package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** A view of one {@link MPI#FLOAT_COMPLEX}. Any thread may call, within the rules of its buffer. */
public final class FloatComplex {
  private final FloatBuffer buffer;
  private final int real;

  private FloatComplex(FloatBuffer buffer, int index) {
    this.buffer = buffer;
    real = 2 * index;
  }

  public static FloatComplex get(FloatBuffer buffer) {
    return get(buffer, 0);
  }

  /** The index counts complex numbers. */
  public static FloatComplex get(FloatBuffer buffer, int index) {
    return new FloatComplex(buffer, index);
  }

  public static FloatComplex get(float[] array) {
    return get(array, 0);
  }

  public static FloatComplex get(float[] array, int index) {
    return get(FloatBuffer.wrap(array), index);
  }

  public static FloatComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  public static FloatComplex get(ByteBuffer buffer, int index) {
    return get(Buffers.from(buffer, 0).order(buffer.order()).asFloatBuffer(), index);
  }

  public float getReal() {
    return buffer.get(real);
  }

  public float getImag() {
    return buffer.get(real + 1);
  }

  public void putReal(float real) {
    buffer.put(this.real, real);
  }

  public void putImag(float imag) {
    buffer.put(real + 1, imag);
  }

  /** A view of the buffer from this number on. */
  public FloatBuffer getBuffer() {
    return MPI.slice(buffer, real);
  }
}
