package io.verbena.objects;

import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes a message's Serializable objects. They share one stream, so each class is described once,
 * and references among them are kept.
 */
final class SerialWriter {
  private record Held(Object value, @Nullable String field) {}

  private final ObjectOutputStream stream;

  SerialWriter(Output output) throws IOException {
    stream = new ObjectOutputStream(output);
  }

  void append(Object value) throws IOException {
    try {
      stream.writeObject(value);
      stream.flush();
    } catch (NotSerializableException e) {
      String culprit = String.valueOf(e.getMessage());
      throw new Refusal(
              culprit + " is not Serializable, but lies within a " + value.getClass().getName())
          .in(fieldHolding(culprit, value));
    }
  }

  /** Java's exception names only the class, so this searches for a field that has one. */
  private static @Nullable String fieldHolding(String className, Object root) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Queue<Held> waiting = new ArrayDeque<>();
    for (Held held = new Held(root, null); held != null; held = waiting.poll()) {
      if (held.value.getClass().getName().equals(className)) {
        return held.field;
      }
      if (seen.add(held.value)) {
        addFields(held.value, waiting);
        for (Object item : itemsOf(held.value)) {
          if (item != null) {
            waiting.add(new Held(item, held.field));
          }
        }
      }
    }
    return null;
  }

  private static void addFields(Object owner, Queue<Held> waiting) {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : Reach.travellingFields(type)) {
        try {
          Object value = field.trySetAccessible() ? field.get(owner) : null;
          if (value != null) {
            waiting.add(new Held(value, type.getName() + "." + field.getName()));
          }
        } catch (IllegalAccessException e) {
          throw new LinkageError("the field was made accessible", e);
        }
      }
    }
  }

  /** What an array, a collection, a map or an entry holds. */
  static Collection<?> itemsOf(Object value) {
    return switch (value) {
      case Object[] array -> Arrays.asList(array);
      case Collection<?> collection -> collection;
      case Map<?, ?> map -> map.entrySet().stream().flatMap(e -> itemsOf(e).stream()).toList();
      case Map.Entry<?, ?> entry -> Arrays.asList(entry.getKey(), entry.getValue());
      default -> Set.of();
    };
  }
}
