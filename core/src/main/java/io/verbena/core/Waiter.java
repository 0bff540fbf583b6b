package io.verbena.core;

/** A thread in a wait that is not over at once. Reused, and guarded by the engine's lock. */
final class Waiter extends Node {
  /** Met from the start, so that a spare holds on to nothing. */
  static final Condition NOTHING = () -> true;

  Thread thread = Thread.currentThread();
  Condition condition = NOTHING;

  /** Its timeout, or {@link Waiting#FOREVER}. */
  long nanos;

  /** Whether it is parked until the condition is met. If not, it looks by itself. */
  boolean isWatched;

  /** The {@link Echo} that had last begun when it last looked at the condition in vain. */
  long lookedAt;
}
