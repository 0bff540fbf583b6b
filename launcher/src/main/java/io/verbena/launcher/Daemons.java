package io.verbena.launcher;

/** Starts the launcher's threads, none of which keeps it alive. */
final class Daemons {
  private Daemons() {}

  static Thread start(String name, Runnable task) {
    Thread thread = new Thread(task, "verbena-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
