package io.verbena.core;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * {@link Node}s by key, oldest first within a key. It is a hash table whose chains run through the
 * nodes themselves, so it allocates nothing for them. A chain's first node has its last as {@code
 * previous}.
 *
 * <p>The oldest nodes stay out of the table for as long as they share one key, so traffic on one
 * source and tag is never hashed.
 */
final class KeyedQueue<N extends Node> {
  private static final int FIRST_BITS = 4;
  private static final int SHRINK_ABOVE = 1 << 16;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private @Nullable Node[] chains = new Node[1 << FIRST_BITS];
  private int shift = Long.SIZE - FIRST_BITS;
  private int size;
  private final Fifo<N> front = new Fifo<>();
  private long frontKey;

  boolean isEmpty() {
    return size == 0 && front.isEmpty();
  }

  static boolean holds(Node node) {
    return node.fifo != null || node.previous != null;
  }

  private int chainOf(long key) {
    return (int) ((key * GOLDEN_RATIO) >>> shift);
  }

  @Nullable N first(long key) {
    N oldest = front.first();
    return oldest != null && key == frontKey ? oldest : firstFrom(chains[chainOf(key)], key);
  }

  @Nullable N removeFirst(long key) {
    N node = front.first();
    if (node != null && key == frontKey) {
      front.remove(node);
      return node;
    }
    int chain = chainOf(key);
    node = firstFrom(chains[chain], key);
    if (node != null) {
      unlink(node, chain);
    }
    return node;
  }

  /** The next with the same key. */
  @Nullable N after(N node) {
    if (node.fifo == null) {
      return firstFrom(node.next, node.queueKey);
    }
    N next = front.after(node);
    return next != null ? next : firstFrom(chains[chainOf(frontKey)], frontKey);
  }

  @SuppressWarnings("unchecked") // Only add puts nodes in.
  private @Nullable N firstFrom(@Nullable Node start, long key) {
    Node node = start;
    while (node != null && node.queueKey != key) {
      node = node.next;
    }
    return (N) node;
  }

  void add(long key, N node) {
    if (size == 0 && (front.isEmpty() || key == frontKey)) {
      frontKey = key;
      front.add(node);
    } else {
      addToTable(key, node);
    }
  }

  private void addToTable(long key, N node) {
    node.queueKey = key;
    if (++size > chains.length / 2) {
      resize(2 * chains.length);
    }
    append(node);
  }

  private void append(Node node) {
    int chain = chainOf(node.queueKey);
    Node first = chains[chain];
    if (first == null) {
      node.previous = node;
      chains[chain] = node;
    } else {
      Node last = requireNonNull(first.previous);
      last.next = node;
      node.previous = last;
      first.previous = node;
    }
  }

  void remove(N node) {
    if (node.fifo != null) {
      front.remove(node);
    } else {
      unlink(node, chainOf(node.queueKey));
    }
  }

  private void unlink(Node node, int chain) {
    Node first = requireNonNull(chains[chain]);
    Node previous = requireNonNull(node.previous);
    Node next = node.next;
    if (node == first) {
      chains[chain] = next;
    } else {
      previous.next = next;
    }
    (next != null ? next : first).previous = previous;
    node.previous = null;
    node.next = null;
    if (--size == 0 && chains.length > SHRINK_ABOVE) {
      resize(1 << FIRST_BITS);
    }
  }

  private void resize(int length) {
    @Nullable Node[] old = chains;
    chains = new Node[length];
    shift = Long.SIZE - Integer.numberOfTrailingZeros(length);
    for (Node first : old) {
      for (Node node = first, next; node != null; node = next) {
        next = node.next;
        node.next = null;
        append(node);
      }
    }
  }

  @SuppressWarnings("unchecked")
  void forEach(Consumer<? super N> action) {
    for (N node = front.first(); node != null; node = front.after(node)) {
      action.accept(node);
    }
    for (Node first : chains) {
      for (Node node = first; node != null; node = node.next) {
        action.accept((N) node);
      }
    }
  }
}
