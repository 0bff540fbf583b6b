package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.objects.ObjectFormat;
import java.lang.foreign.MemorySegment;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An object in a collective: its bytes, or a combination of two that is not worked out until it is
 * needed. So one that no rank is sent waits for the thread that wants the result.
 */
final class ObjectPart<T extends @Nullable Object> {
  private record Combination<T extends @Nullable Object>(
      ObjectPart<T> lower, ObjectPart<T> higher, BinaryOperator<T> function, int count) {}

  private final ObjectFormat<T> format;
  private @Nullable MemorySegment bytes;
  private @Nullable Combination<T> combination;

  ObjectPart(ObjectFormat<T> format, MemorySegment bytes) {
    this.format = format;
    this.bytes = bytes;
  }

  ObjectPart(ObjectPart<T> lower, ObjectPart<T> higher, BinaryOperator<T> function) {
    format = lower.format;
    combination = new Combination<>(lower, higher, function, 1 + lower.owed() + higher.owed());
  }

  /** How many calls of the function it still needs. */
  int owed() {
    return combination == null ? 0 : combination.count;
  }

  /** A new object each time, since the program's function may change its operands. */
  T value() {
    if (combination == null) {
      return format.decode(requireNonNull(bytes));
    }
    T lower = combination.lower.value();
    T higher = combination.higher.value();
    try {
      return combination.function.apply(lower, higher);
    } catch (Throwable e) {
      throw new MpiException(ErrorKind.OP, Fault.ofFunction(e).cause(), e);
    }
  }

  MemorySegment bytes() {
    if (bytes == null) {
      bytes = format.encode(value());
      combination = null;
    }
    return bytes;
  }
}
