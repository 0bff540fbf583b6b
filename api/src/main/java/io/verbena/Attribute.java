package io.verbena;

import static java.util.Objects.requireNonNull;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A key under which a library keeps a value on communicators. Keys are equal only to themselves.
 * Immutable: any thread may use it. Its callbacks run on the thread of the call that causes them,
 * and may communicate.
 *
 * @param <T> the kind of value
 */
public final class Attribute<T> {
  /** Gives a duplicate's value, or null for none. */
  @FunctionalInterface
  public interface Copier<T> {
    @Nullable T copy(Communicator original, T value);
  }

  private final String name;
  private final Copier<T> copier;
  private final BiConsumer<Communicator, T> deleter;

  private Attribute(String name, Copier<T> copier, BiConsumer<Communicator, T> deleter) {
    this.name = requireNonNull(name, "name");
    this.copier = requireNonNull(copier, "copier");
    this.deleter = requireNonNull(deleter, "deleter");
  }

  /** A key whose values duplicates do not get. */
  public static <T> Attribute<T> named(String name) {
    return new Attribute<>(name, (_, _) -> null, (_, _) -> {});
  }

  /**
   * A key with callbacks.
   *
   * @param deleter runs when a value is replaced or removed, or its communicator is closed; for the
   *     values of {@link Communicator#self} and then of the world, as the job begins to finish
   */
  public static <T> Attribute<T> named(
      String name, Copier<T> copier, BiConsumer<Communicator, T> deleter) {
    return new Attribute<>(name, copier, deleter);
  }

  public Copier<T> copier() {
    return copier;
  }

  public BiConsumer<Communicator, T> deleter() {
    return deleter;
  }

  @Override
  public String toString() {
    return name;
  }
}
