package mpjbuf;

/** Makes the argument of {@link Buffer}'s constructor. There is no pool. Any thread may call. */
public abstract class BufferFactory {
  private BufferFactory() {}

  public static void init(String poolingAlgorithm) {}

  public static boolean initialized() {
    return true;
  }

  public static void shut() {}

  public static RawBuffer create(int capacity) {
    return new NIOBuffer(capacity, null);
  }

  public static void destroy(RawBuffer memory) {
    memory.free();
  }
}
