package io.verbena.core;

import org.jspecify.annotations.Nullable;

/** The links that let an object stand in one {@link Fifo} or {@link KeyedQueue} at no cost. */
class Node {
  @Nullable Node previous;
  @Nullable Node next;
  @Nullable Fifo<?> fifo;
  long queueKey;
}
