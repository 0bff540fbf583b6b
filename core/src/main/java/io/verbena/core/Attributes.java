package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Attribute;
import io.verbena.Communicator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What libraries keep on a communicator. Any thread may call; callbacks run under no lock. */
final class Attributes {
  private record Entry<T>(Attribute<T> key, T value) {
    @Nullable Entry<T> copy(Communicator original) {
      T copied = key.copier().copy(original, value);
      return copied == null ? null : new Entry<>(key, copied);
    }

    void delete(Communicator owner) {
      key.deleter().accept(owner, value);
    }
  }

  /** Oldest first. */
  private final Map<Attribute<?>, Entry<?>> entries = new LinkedHashMap<>(2);

  @SuppressWarnings("unchecked") // Only set puts entries in.
  synchronized <T> @Nullable T get(Attribute<T> key) {
    Entry<?> entry = entries.get(requireNonNull(key, "key"));
    return entry == null ? null : (T) entry.value();
  }

  <T> void set(Communicator owner, Attribute<T> key, @Nullable T value) {
    Entry<?> former;
    synchronized (this) {
      former = entries.remove(requireNonNull(key, "key"));
    }
    if (former != null) {
      former.delete(owner);
    }
    if (value != null) {
      put(new Entry<>(key, value));
    }
  }

  private synchronized void put(Entry<?> entry) {
    entries.put(entry.key(), entry);
  }

  private synchronized List<Entry<?>> snapshot() {
    return new ArrayList<>(entries.values());
  }

  Attributes copy(Communicator original) {
    Attributes copies = new Attributes();
    for (Entry<?> entry : snapshot()) {
      Entry<?> copy = entry.copy(original);
      if (copy != null) {
        copies.put(copy);
      }
    }
    return copies;
  }

  /** Runs every deleter, and then throws what the first has thrown. */
  void deleteAll(Communicator owner) {
    RuntimeException first = null;
    for (Entry<?> entry : snapshot().reversed()) {
      try {
        set(owner, entry.key(), null);
      } catch (RuntimeException e) {
        first = first != null ? first : e;
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
