package io.verbena.core;

import org.jspecify.annotations.Nullable;

/** A queue of {@link Node}s, any of which can leave in constant time. */
final class Fifo<N extends Node> {
  private @Nullable Node first;
  private @Nullable Node last;

  boolean isEmpty() {
    return first == null;
  }

  @SuppressWarnings("unchecked") // Only add puts nodes in.
  @Nullable N first() {
    return (N) first;
  }

  @SuppressWarnings("unchecked")
  @Nullable N after(N node) {
    return (N) node.next;
  }

  void add(N node) {
    node.fifo = this;
    if (last == null) {
      first = node;
    } else {
      node.previous = last;
      last.next = node;
    }
    last = node;
  }

  void remove(Node node) {
    Node previous = node.previous;
    Node next = node.next;
    if (previous == null) {
      first = next;
    } else {
      previous.next = next;
      node.previous = null;
    }
    if (next == null) {
      last = previous;
    } else {
      next.previous = previous;
      node.next = null;
    }
    node.fifo = null;
  }
}
