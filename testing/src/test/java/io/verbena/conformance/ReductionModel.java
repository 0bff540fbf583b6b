package io.verbena.conformance;

import static io.verbena.Datatype.BOOLEAN;
import static io.verbena.Datatype.CHAR;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.FLOAT;

import io.verbena.Datatype;
import io.verbena.Op;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.SplittableRandom;

/**
 * Inputs for a reduction, and its result by plain arithmetic. Floating-point inputs are small
 * integers, so that every order of combining gives the same result.
 */
record ReductionModel(Datatype element, Op op, int ranks, int count) {
  static boolean isDefined(Op op, Datatype element) {
    if (EnumSet.range(Op.MIN_LOCATION, Op.NO_OP).contains(op)) {
      return false;
    }
    if (element.equals(BOOLEAN)) {
      return isLogical(op);
    }
    return !isFloating(element) || EnumSet.range(Op.SUM, Op.MAX).contains(op);
  }

  private static boolean isLogical(Op op) {
    return op == Op.LOGICAL_AND || op == Op.LOGICAL_OR || op == Op.LOGICAL_XOR;
  }

  private static boolean isFloating(Datatype element) {
    return element.equals(FLOAT) || element.equals(DOUBLE);
  }

  byte[] input(int rank) {
    return encode(values(rank));
  }

  byte[] result() {
    long[] result = values(0);
    for (int rank = 1; rank < ranks; rank++) {
      long[] next = values(rank);
      for (int i = 0; i < count; i++) {
        result[i] = combine(result[i], next[i]);
      }
    }
    return encode(result);
  }

  private long[] values(int rank) {
    SplittableRandom random = new SplittableRandom(31L * count + rank);
    int unusedBits = 64 - 8 * (int) element.size();
    boolean floating = isFloating(element);
    // A lone rank combines nothing, so nothing turns its true values into ones.
    boolean bits = element.equals(BOOLEAN) || (isLogical(op) && ranks == 1);
    long[] values = new long[count];
    for (int i = 0; i < count; i++) {
      long any = random.nextLong();
      long value = element.equals(CHAR) ? any >>> unusedBits : any >> unusedBits;
      if (floating) {
        value = 2 * (any >> 61) + 1;
      } else if (isLogical(op)) {
        // Some elements are mostly true and some mostly false, so that both results occur.
        value = random.nextInt(8) < i % 9 ? (bits ? 1 : value) : 0;
      }
      values[i] = value;
    }
    return values;
  }

  private long combine(long left, long right) {
    return switch (op) {
      case SUM -> left + right;
      case PRODUCT -> left * right;
      case MIN -> Math.min(left, right);
      case MAX -> Math.max(left, right);
      case LOGICAL_AND -> left != 0 && right != 0 ? 1 : 0;
      case LOGICAL_OR -> left != 0 || right != 0 ? 1 : 0;
      case LOGICAL_XOR -> (left != 0) != (right != 0) ? 1 : 0;
      case BITWISE_AND -> left & right;
      case BITWISE_OR -> left | right;
      case BITWISE_XOR -> left ^ right;
      case REPLACE, NO_OP, MIN_LOCATION, MAX_LOCATION ->
          throw new IllegalArgumentException(op + " reduces nothing");
    };
  }

  private byte[] encode(long[] values) {
    int size = (int) element.size();
    boolean floating = isFloating(element);
    ByteBuffer bytes = ByteBuffer.allocate(count * size).order(ByteOrder.nativeOrder());
    for (long value : values) {
      switch (size) {
        case 1 -> bytes.put((byte) value);
        case 2 -> bytes.putShort((short) value);
        case 4 -> bytes.putInt(floating ? Float.floatToRawIntBits((float) value) : (int) value);
        default -> bytes.putLong(floating ? Double.doubleToRawLongBits((double) value) : value);
      }
    }
    return bytes.array();
  }
}
