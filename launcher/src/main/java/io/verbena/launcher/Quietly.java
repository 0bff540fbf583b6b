package io.verbena.launcher;

import io.verbena.spi.Threads;
import java.io.Closeable;
import java.io.IOException;

/** For steps whose failure says only that the other end has gone, which is noticed elsewhere. */
final class Quietly {
  /** Work that may block. */
  interface Task {
    void run() throws IOException, InterruptedException;
  }

  private Quietly() {}

  static void run(Task task) {
    try {
      task.run();
    } catch (IOException | InterruptedException gone) {
      // Nothing is left to do it for.
    }
  }

  static void close(Closeable end) {
    run(end::close);
  }

  static Thread start(String role, Task task) {
    return Threads.start(role, () -> run(task));
  }
}
