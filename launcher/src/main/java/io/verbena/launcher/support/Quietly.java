package io.verbena.launcher.support;

import io.verbena.spi.Threads;
import java.io.Closeable;
import java.io.IOException;

/**
 * For steps whose failure says only that the other end has gone, which is noticed elsewhere. Any
 * thread may call.
 */
public final class Quietly {
  /** Work that may block. */
  public interface Task {
    void run() throws IOException, InterruptedException;
  }

  private Quietly() {}

  public static void run(Task task) {
    try {
      task.run();
    } catch (IOException | InterruptedException gone) {
      // Nothing is left to do it for.
    }
  }

  public static void close(Closeable end) {
    run(end::close);
  }

  public static Thread start(String role, Task task) {
    return Threads.start(role, () -> run(task));
  }
}
