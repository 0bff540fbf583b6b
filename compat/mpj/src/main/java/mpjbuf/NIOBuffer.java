package mpjbuf;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What {@link BufferFactory} makes. One thread at a time may use it. */
public class NIOBuffer implements RawBuffer {
  private final int capacity;
  private @Nullable ByteBuffer buffer;

  public NIOBuffer(int capacity, @Nullable ByteBuffer buffer) {
    this.capacity = capacity;
    this.buffer = buffer;
  }

  @Override
  public int getCapacity() {
    return capacity;
  }

  /** Memory for the program's own use, such as {@code Buffer_attach}. No message lies in it. */
  public ByteBuffer getBuffer() {
    if (buffer == null) {
      buffer = ByteBuffer.allocate(capacity);
    }
    return buffer;
  }

  @Override
  public void free() {
    buffer = null;
  }
}
