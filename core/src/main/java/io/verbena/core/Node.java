package io.verbena.core;

import org.jspecify.annotations.Nullable;

/** The links that let an object stand in one {@link Fifo} with no further allocation. */
class Node {
  @Nullable Node previous;
  @Nullable Node next;
  @Nullable Fifo<?> fifo;
}
