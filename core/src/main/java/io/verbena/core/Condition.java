package io.verbena.core;

import java.util.List;

/** Something to wait for. Every method runs under the engine's lock. */
interface Condition {
  /**
   * One that a report can name.
   *
   * @param what the words before the rank, such as "the lock of"
   */
  record Named(String what, int rank, Condition plain) implements Condition {
    @Override
    public boolean isMet() {
      return plain.isMet();
    }
  }

  boolean isMet();

  /**
   * Asks that the thread be unparked when this may be met. Any thread may then call {@link #isMet}.
   *
   * @return false if that cannot be promised, so that the thread has to look again soon
   */
  default boolean watch(Thread thread) {
    return false;
  }

  default void unwatch(Thread thread) {}

  /** The operations that it stands for, if it is not one itself. */
  default List<Operation> operations() {
    return List.of();
  }
}
