package io.verbena;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import java.nio.Buffer;
import java.nio.ByteOrder;

/** Refuses spans that do not fit their storage. Messages are built apart, to keep checks small. */
final class SpanChecks {
  private static final int SINGLE_BYTES = Element.BYTE.mask() | Element.BOOLEAN.mask();

  private SpanChecks() {}

  /** Checks items at an offset in storage of some length, both counted in {@code unit}s. */
  static void checkBounds(long length, Datatype unit, long offset, Datatype datatype, long count) {
    if ((offset | count) < 0 || offset > length) {
      throw badArguments(length, unit, offset, datatype, count);
    }
    if (count == 0 || datatype.size() == 0) {
      return;
    }
    long low;
    long high;
    try {
      long _ = multiplyExact(count, datatype.size());
      long first = offset * unit.size();
      long last = addExact(first, multiplyExact(count - 1, datatype.extent()));
      low = addExact(Math.min(first, last), datatype.trueLowerBound());
      high = addExact(Math.max(first, last), datatype.trueUpperBound());
    } catch (ArithmeticException overflow) {
      throw Mistakes.of(
          ErrorKind.COUNT, "the size of " + count + " " + datatype + " overflows a long", overflow);
    }
    if (low < 0 || high > length * unit.size()) {
      throw outside(length, unit, offset, datatype, count, low, high);
    }
  }

  /** Checks that typed storage holds only its own elements, each in its place. */
  static void checkElements(
      Object storage, Datatype element, Datatype datatype, long count, long byteOffset) {
    if (element.elementMask() == Element.BYTE.mask()) {
      return;
    }
    if ((datatype.elementMask() & ~element.elementMask()) != 0) {
      throw cannotHold(storage, element, datatype, "");
    }
    long grain = (byteOffset + datatype.shapeOrigin()) | datatype.shape().outline().grain();
    if (count > 1 && datatype.size() > 0) {
      grain |= datatype.extent();
    }
    if ((grain & (element.size() - 1)) != 0) {
      throw cannotHold(storage, element, datatype, ", which lies across its elements");
    }
  }

  static void checkByteOrder(ByteOrder order, Datatype datatype) {
    if (!order.equals(ByteOrder.nativeOrder()) && (datatype.elementMask() & ~SINGLE_BYTES) != 0) {
      throw Mistakes.of(
          ErrorKind.TYPE,
          ("a buffer in %s byte order cannot hold %s on this %s machine: call"
                  + " order(ByteOrder.nativeOrder()) on the ByteBuffer before filling or viewing it")
              .formatted(order, datatype, ByteOrder.nativeOrder()));
    }
  }

  static long countThatFits(long bytes, Datatype datatype) {
    if (datatype.size() == 0 || datatype.extent() <= 0 || datatype.trueLowerBound() < 0) {
      throw Mistakes.of(
          ErrorKind.COUNT,
          "%s has size %d, extent %d and true lower bound %d, so it needs a count or an offset"
              .formatted(datatype, datatype.size(), datatype.extent(), datatype.trueLowerBound()));
    }
    long spare = bytes - datatype.trueUpperBound();
    return spare < 0 ? 0 : spare / datatype.extent() + 1;
  }

  private static MpiException badArguments(
      long length, Datatype unit, long offset, Datatype datatype, long count) {
    return count < 0
        ? Mistakes.of(ErrorKind.COUNT, "the count of " + datatype + " is negative: " + count)
        : Mistakes.of(
            ErrorKind.BUFFER,
            "offset " + offset + " is outside a buffer of " + length + " " + unit);
  }

  private static MpiException outside(
      long length, Datatype unit, long offset, Datatype datatype, long count, long low, long high) {
    return Mistakes.of(
        ErrorKind.BUFFER,
        "%d %s at offset %d would cover indices %d to %d, but the buffer holds %d %s"
            .formatted(
                count,
                datatype,
                offset,
                Math.floorDiv(low, unit.size()),
                Math.floorDiv(high - 1, unit.size()),
                length,
                unit));
  }

  private static MpiException cannotHold(
      Object storage, Datatype element, Datatype datatype, String reason) {
    String holder =
        storage instanceof Buffer ? "a buffer of " + element : storage.getClass().getSimpleName();
    return Mistakes.of(ErrorKind.TYPE, holder + " cannot hold " + datatype + reason);
  }
}
