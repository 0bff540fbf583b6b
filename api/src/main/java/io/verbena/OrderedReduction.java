package io.verbena;

import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** A predefined reduction on numbers whose bytes may be reversed. */
record OrderedReduction(Op op, Element element, boolean isReversed) implements UserOp.Function {
  static OrderedReduction of(Op op, Datatype type, ByteOrder order) {
    boolean isArithmetic = op == Op.SUM || op == Op.PRODUCT || op == Op.MIN || op == Op.MAX;
    boolean isForIntegers = op.isCommutative() && op != Op.MIN_LOCATION && op != Op.MAX_LOCATION;
    for (Element element : Element.values()) {
      boolean isFloating = element == Element.FLOAT || element == Element.DOUBLE;
      if (element.mask() == type.elementMask()
          && element.bytes() == type.extent()
          && element.bytes() > 1
          && (isFloating ? isArithmetic : isForIntegers)) {
        return new OrderedReduction(op, element, !order.equals(ByteOrder.nativeOrder()));
      }
    }
    throw Mistakes.of(
        ErrorKind.OP, op + " is not defined on " + type + " in " + order + " byte order");
  }

  @Override
  public void apply(MemorySegment left, MemorySegment right, long count, Datatype type) {
    for (long index = 0; index < count; index++) {
      write(right, index, combine(read(left, index), read(right, index)));
    }
  }

  /** An element's bits, as the low ones. */
  private long read(MemorySegment from, long index) {
    return turn(
        switch (element.bytes()) {
          case Long.BYTES -> from.getAtIndex(JAVA_LONG, index);
          case Integer.BYTES -> from.getAtIndex(JAVA_INT, index);
          default -> from.getAtIndex(JAVA_CHAR, index);
        });
  }

  private void write(MemorySegment to, long index, long bits) {
    switch (element.bytes()) {
      case Long.BYTES -> to.setAtIndex(JAVA_LONG, index, turn(bits));
      case Integer.BYTES -> to.setAtIndex(JAVA_INT, index, (int) turn(bits));
      default -> to.setAtIndex(JAVA_CHAR, index, (char) turn(bits));
    }
  }

  private long turn(long bits) {
    return isReversed ? Long.reverseBytes(bits) >> (Long.SIZE - Byte.SIZE * element.bytes()) : bits;
  }

  private long combine(long a, long b) {
    return switch (element) {
      case DOUBLE ->
          Double.doubleToLongBits(ofReals(Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
      // A double holds enough bits that rounding twice gives what float arithmetic would.
      case FLOAT ->
          Float.floatToIntBits(
              (float) ofReals(Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b)));
      case SHORT -> ofIntegers((short) a, (short) b);
      case CHAR -> ofIntegers((char) a, (char) b);
      default -> ofIntegers(a, b);
    };
  }

  private double ofReals(double a, double b) {
    return switch (op) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      default -> Math.max(a, b);
    };
  }

  private long ofIntegers(long a, long b) {
    return switch (op) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case LOGICAL_AND -> a != 0 && b != 0 ? 1 : 0;
      case LOGICAL_OR -> a != 0 || b != 0 ? 1 : 0;
      case LOGICAL_XOR -> (a != 0) != (b != 0) ? 1 : 0;
      case BITWISE_AND -> a & b;
      case BITWISE_OR -> a | b;
      default -> a ^ b;
    };
  }
}
