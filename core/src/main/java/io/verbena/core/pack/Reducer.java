package io.verbena.core.pack;

import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;
import java.util.List;

/**
 * Applies the predefined reductions to packed elements in native memory, without allocating. Any
 * thread may call.
 */
public final class Reducer {
  /** The most elements in one loop: a power of two, which lets the JIT bound the addresses. */
  static final int PIECE = 1 << 14;

  private static final List<Element> ELEMENTS = List.of(Element.values());

  private Reducer() {}

  /** Booleans have the logical operations, floating point the arithmetic ones, and integers all. */
  public static boolean supports(Op op, Element element) {
    boolean floating = element == Element.FLOAT || element == Element.DOUBLE;
    return switch (op) {
      case SUM, PRODUCT, MIN, MAX -> element != Element.BOOLEAN;
      case LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR -> !floating;
      case BITWISE_AND, BITWISE_OR, BITWISE_XOR -> !floating && element != Element.BOOLEAN;
      case REPLACE, NO_OP -> false;
    };
  }

  /** Whether the operation may be applied to a datatype's elements one by one. */
  public static boolean supports(Op op, Datatype type) {
    if (type.consistsOf(Datatype.FLOAT_COMPLEX) || type.consistsOf(Datatype.DOUBLE_COMPLEX)) {
      return op == Op.SUM;
    }
    return Integer.bitCount(type.elementMask()) == 1
        && !type.consistsOf(Datatype.INT_INT)
        && !type.consistsOf(Datatype.PACKED)
        && supports(op, elementOf(type.elementMask()));
  }

  /** The first element of a mask that is not empty. */
  public static Element elementOf(int mask) {
    return ELEMENTS.get(Integer.numberOfTrailingZeros(mask));
  }

  /**
   * Sets {@code inOut[i] = in[i] op inOut[i]} for {@code count} elements. The two ranges need no
   * alignment; the caller keeps them mapped, and either apart or the same.
   */
  public static void reduce(Op op, Element element, long inAddress, long inOutAddress, long count) {
    if (!supports(op, element)) {
      throw new MpiException(ErrorKind.OP, op + " is not defined on " + element);
    }
    if (op == Op.BITWISE_AND || op == Op.BITWISE_OR || op == Op.BITWISE_XOR) {
      // Bits do not care where elements end, and longs have the fastest loop.
      long bytes = count * element.bytes();
      long most = bytes & -Long.BYTES;
      inPieces(op, Element.LONG, inAddress, inOutAddress, most / Long.BYTES);
      inPieces(op, Element.BYTE, inAddress + most, inOutAddress + most, bytes - most);
    } else {
      inPieces(op, element, inAddress, inOutAddress, count);
    }
  }

  private static void inPieces(Op op, Element element, long in, long inOut, long count) {
    for (long done = 0; done < count; done += PIECE) {
      long source = in + done * element.bytes();
      long target = inOut + done * element.bytes();
      int length = (int) Math.min(PIECE, count - done);
      switch (element) {
        case BYTE, BOOLEAN -> Reductions.Bytes.reduce(op, source, target, length);
        case CHAR -> Reductions.Chars.reduce(op, source, target, length);
        case SHORT -> Reductions.Shorts.reduce(op, source, target, length);
        case INT -> Reductions.Ints.reduce(op, source, target, length);
        case LONG -> Reductions.Longs.reduce(op, source, target, length);
        case FLOAT -> Reductions.Floats.reduce(op, source, target, length);
        case DOUBLE -> Reductions.Doubles.reduce(op, source, target, length);
      }
    }
  }
}
