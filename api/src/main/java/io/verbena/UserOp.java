package io.verbena;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A reduction that the program writes. It must be associative, and is kept in rank order unless it
 * is declared {@link #commutative}. Immutable: any thread may use it.
 *
 * <p>Its function may run on a thread of the library's, on any share of the items, and must not
 * communicate. If it throws, the collective fails with that cause.
 */
public final class UserOp implements Reduction {
  /** Combines many items of any datatype. */
  @FunctionalInterface
  public interface Function {
    /**
     * Sets {@code right[i] = left[i] op right[i]}, where {@code left} stands for the lower ranks.
     * Item i has its displacement zero at byte {@code i * type.extent()}, or as much later as the
     * type's data begins before zero. The segments serve only during the call.
     */
    void apply(MemorySegment left, MemorySegment right, long count, Datatype type);
  }

  private final Function function;
  private final @Nullable Datatype element;
  private final boolean commutative;

  private UserOp(Function function, @Nullable Datatype element, boolean commutative) {
    this.function = requireNonNull(function, "function");
    this.element = element;
    this.commutative = commutative;
  }

  /** For items of any datatype. */
  public static UserOp of(Function function) {
    return new UserOp(function, null, false);
  }

  // A loop for each type: a shared one would call three kinds of step, and the JIT inlines two.

  /** For data made of DOUBLE, element by element. */
  public static UserOp ofDoubles(DoubleBinaryOperator operator) {
    requireNonNull(operator, "operator");
    return new UserOp(
        (left, right, count, _) -> {
          for (long i = 0; i < count; i++) {
            double value =
                operator.applyAsDouble(
                    left.getAtIndex(ValueLayout.JAVA_DOUBLE, i),
                    right.getAtIndex(ValueLayout.JAVA_DOUBLE, i));
            right.setAtIndex(ValueLayout.JAVA_DOUBLE, i, value);
          }
        },
        Datatype.DOUBLE,
        false);
  }

  /** For data made of LONG, element by element. */
  public static UserOp ofLongs(LongBinaryOperator operator) {
    requireNonNull(operator, "operator");
    return new UserOp(
        (left, right, count, _) -> {
          for (long i = 0; i < count; i++) {
            long value =
                operator.applyAsLong(
                    left.getAtIndex(ValueLayout.JAVA_LONG, i),
                    right.getAtIndex(ValueLayout.JAVA_LONG, i));
            right.setAtIndex(ValueLayout.JAVA_LONG, i, value);
          }
        },
        Datatype.LONG,
        false);
  }

  /** For data made of INT, element by element. */
  public static UserOp ofInts(IntBinaryOperator operator) {
    requireNonNull(operator, "operator");
    return new UserOp(
        (left, right, count, _) -> {
          for (long i = 0; i < count; i++) {
            int value =
                operator.applyAsInt(
                    left.getAtIndex(ValueLayout.JAVA_INT, i),
                    right.getAtIndex(ValueLayout.JAVA_INT, i));
            right.setAtIndex(ValueLayout.JAVA_INT, i, value);
          }
        },
        Datatype.INT,
        false);
  }

  /**
   * A predefined operation on the numbers of one primitive type that are stored in the given byte
   * order. The others work on the machine's.
   */
  public static UserOp inOrder(Op op, Datatype element, ByteOrder order) {
    return new UserOp(OrderedReduction.of(op, element, order), element, true);
  }

  /** The same operation, which the library may then apply in any order of ranks. */
  public UserOp commutative() {
    return new UserOp(function, element, true);
  }

  @Override
  public boolean isCommutative() {
    return commutative;
  }

  public Function function() {
    return function;
  }

  /** The primitive type that its function takes as the item, or null if it takes the span's. */
  public @Nullable Datatype element() {
    return element;
  }

  @Override
  public String toString() {
    return element == null ? "UserOp" : "UserOp of " + element;
  }
}
