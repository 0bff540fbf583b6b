package io.verbena.core.pack;

import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.Op;
import io.verbena.spi.MemoryViews;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the loops that apply the predefined reductions. Any thread may call. */
public final class Reducer {
  private static final List<Element> ELEMENTS = List.of(Element.values());

  private Reducer() {}

  /** One operation on one predefined type. Any thread may call, and it allocates nothing. */
  public abstract static class Kernel {
    /** The packed bytes of one unit: an element, a complex number, or a pair. */
    public final int grain;

    Kernel(int grain) {
      this.grain = grain;
    }

    /**
     * Sets {@code out = left op right} for whole units in packed native memory, which needs no
     * alignment. The caller keeps it mapped, and {@code out} apart from each operand or the same.
     */
    public abstract void apply(long left, long right, long out, long bytes);

    /** Whether {@link #applyToArray} takes such storage. */
    public boolean takes(Object array) {
      return false;
    }

    /**
     * As {@link #apply}, for at most {@link MemoryViews#REACH} bytes, with one operand in an array.
     * Offsets count bytes.
     *
     * @param out a like array; if null, its offset is an address
     */
    public void applyToArray(
        long left,
        Object right,
        long rightOffset,
        @Nullable Object out,
        long outOffset,
        int bytes) {
      throw new UnsupportedOperationException();
    }

    /**
     * Gives all NaNs the same bits. Ranks that each computed the same values need that, because
     * which of two NaNs survives is the JIT's choice.
     */
    public void unifyNaNs(long address, long bytes) {}
  }

  /** The first element of a mask that is not empty. */
  private static Element elementOf(int mask) {
    return ELEMENTS.get(Integer.numberOfTrailingZeros(mask));
  }

  /**
   * Null unless the type consists of one predefined type on which MPI defines the operation. A type
   * without data takes any operation that reduces.
   */
  public static @Nullable Kernel kernel(Op op, Datatype type) {
    if (op == Op.MIN_LOCATION || op == Op.MAX_LOCATION) {
      return ofPairs(op == Op.MIN_LOCATION, type);
    }
    if (op == Op.REPLACE || op == Op.NO_OP) {
      return null;
    }
    int mask = type.elementMask();
    if (mask == 0) {
      return Reductions.Bytes.of(op);
    }
    // Comparing names is quick where they are the same, which is where a kernel is found.
    return switch (elementOf(mask)) {
      case BYTE -> ofBytes(op, type);
      case BOOLEAN ->
          type.consistsOf(Datatype.BOOLEAN) && isLogical(op) ? Reductions.Bytes.of(op) : null;
      case CHAR -> type.consistsOf(Datatype.CHAR) ? Reductions.Chars.of(op) : null;
      case SHORT -> type.consistsOf(Datatype.SHORT) ? Reductions.Shorts.of(op) : null;
      case INT -> type.consistsOf(Datatype.INT) ? Reductions.Ints.of(op) : null;
      case LONG -> type.consistsOf(Datatype.LONG) ? Reductions.Longs.of(op) : null;
      case FLOAT -> ofFloats(op, type);
      case DOUBLE -> ofDoubles(op, type);
    };
  }

  private static @Nullable Kernel ofBytes(Op op, Datatype type) {
    if (type.consistsOf(Datatype.BYTE)) {
      return Reductions.Bytes.of(op);
    }
    return type.consistsOf(Datatype.UNSIGNED_BYTE) ? Reductions.Octets.of(op) : null;
  }

  private static @Nullable Kernel ofFloats(Op op, Datatype type) {
    if (type.consistsOf(Datatype.FLOAT)) {
      return isArithmetic(op) ? Reductions.Floats.of(op) : null;
    }
    return type.consistsOf(Datatype.FLOAT_COMPLEX) ? Pairs.FloatComplex.of(op) : null;
  }

  private static @Nullable Kernel ofDoubles(Op op, Datatype type) {
    if (type.consistsOf(Datatype.DOUBLE)) {
      return isArithmetic(op) ? Reductions.Doubles.of(op) : null;
    }
    return type.consistsOf(Datatype.DOUBLE_COMPLEX) ? Pairs.DoubleComplex.of(op) : null;
  }

  private static @Nullable Kernel ofPairs(boolean least, Datatype type) {
    if (type.consistsOf(Datatype.DOUBLE_INT)) {
      return Pairs.DoubleInt.of(least);
    } else if (type.consistsOf(Datatype.INT_INT) || type.elementMask() == 0) {
      return Pairs.IntInt.of(least);
    } else if (type.consistsOf(Datatype.LONG_INT)) {
      return Pairs.LongInt.of(least);
    } else if (type.consistsOf(Datatype.FLOAT_INT)) {
      return Pairs.FloatInt.of(least);
    } else if (type.consistsOf(Datatype.DOUBLE_DOUBLE)) {
      return Pairs.DoubleDouble.of(least);
    } else if (type.consistsOf(Datatype.FLOAT_FLOAT)) {
      return Pairs.FloatFloat.of(least);
    } else if (type.consistsOf(Datatype.LONG_LONG)) {
      return Pairs.LongLong.of(least);
    } else if (type.consistsOf(Datatype.SHORT_SHORT)) {
      return Pairs.ShortShort.of(least);
    }
    return type.consistsOf(Datatype.SHORT_INT) ? Pairs.ShortInt.of(least) : null;
  }

  private static boolean isArithmetic(Op op) {
    return op == Op.SUM || op == Op.PRODUCT || op == Op.MIN || op == Op.MAX;
  }

  private static boolean isLogical(Op op) {
    return op == Op.LOGICAL_AND || op == Op.LOGICAL_OR || op == Op.LOGICAL_XOR;
  }
}
