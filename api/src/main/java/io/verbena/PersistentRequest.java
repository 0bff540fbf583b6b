package io.verbena;

/**
 * An operation that can run many times, allocating nothing. It is inactive until started, and again
 * once a wait or a test has reported it complete. Any thread may call.
 *
 * <p>It owns its buffers while it is active. Between runs they are the program's, and each start
 * sends what they hold then.
 */
public interface PersistentRequest extends Request, AutoCloseable {
  /** Starts it. Throws if it is active. */
  void start();

  /** Forbids further starts. A run in flight goes on. */
  @Override
  void close();

  /** Starts each, in order. */
  static void startAll(PersistentRequest... requests) {
    for (PersistentRequest request : requests) {
      request.start();
    }
  }
}
