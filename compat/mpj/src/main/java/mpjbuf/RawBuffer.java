package mpjbuf;

/** Stands for the memory of a {@link Buffer}. Any thread may call. */
public interface RawBuffer {
  int getCapacity();

  void free();
}
