package io.verbena.core;

/** Something to wait for. Every method runs under the engine's lock. */
interface Condition {
  boolean isMet();

  /**
   * Asks that the thread be unparked when this may be met.
   *
   * @return false if that cannot be promised, so that the thread has to look again soon
   */
  default boolean watch(Thread thread) {
    return false;
  }

  default void unwatch(Thread thread) {}
}
