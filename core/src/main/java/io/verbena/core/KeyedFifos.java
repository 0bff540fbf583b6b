package io.verbena.core;

import static java.util.Objects.requireNonNull;

import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A queue for each key. The queue added to last stays at hand, also when empty, so that traffic on
 * one source and tag never hashes.
 */
final class KeyedFifos<N extends Node> {
  private static final int SHRINK_ABOVE = 1 << 16;

  private final Spares<Fifo<N>> spares = new Spares<>();
  private Long2ObjectHashMap<Fifo<N>> others = new Long2ObjectHashMap<>();
  private Fifo<N> recent = new Fifo<>();

  @Nullable N first(long key) {
    Fifo<N> fifo = recent.key == key ? recent : others.isEmpty() ? null : others.get(key);
    return fifo == null ? null : fifo.first();
  }

  void add(long key, N node) {
    if (recent.key != key) {
      turnTo(key);
    }
    recent.add(node);
  }

  private void turnTo(long key) {
    Fifo<N> fifo = others.isEmpty() ? null : others.remove(key);
    if (!recent.isEmpty()) {
      others.put(recent.key, recent);
      fifo = fifo != null ? fifo : spares.take();
      recent = fifo != null ? fifo : new Fifo<>();
    } else if (fifo != null) {
      spares.give(recent);
      recent = fifo;
    }
    recent.key = key;
  }

  void remove(N node) {
    Fifo<?> fifo = requireNonNull(node.fifo);
    fifo.remove(node);
    if (fifo != recent && fifo.isEmpty()) {
      drop(fifo.key);
    }
  }

  private void drop(long key) {
    spares.give(requireNonNull(others.remove(key)));
    if (others.isEmpty() && others.capacity() > SHRINK_ABOVE) {
      others = new Long2ObjectHashMap<>();
    }
  }
}
