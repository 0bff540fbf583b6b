package io.verbena.core.pack;

import io.verbena.Element;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;

/**
 * Applies the predefined reductions to packed elements in native memory, without allocating. Any
 * thread may call.
 */
public final class Reducer {
  private Reducer() {}

  /** Booleans have the logical operations, floating point the arithmetic ones, and integers all. */
  public static boolean supports(Op op, Element element) {
    boolean floating = element == Element.FLOAT || element == Element.DOUBLE;
    return switch (op) {
      case SUM, PRODUCT, MIN, MAX -> element != Element.BOOLEAN;
      case LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR -> !floating;
      case BITWISE_AND, BITWISE_OR, BITWISE_XOR -> !floating && element != Element.BOOLEAN;
    };
  }

  /**
   * Sets {@code inOut[i] = in[i] op inOut[i]} for {@code count} elements. The two ranges need no
   * alignment; the caller keeps them mapped, and either apart or the same.
   */
  public static void reduce(Op op, Element element, long inAddress, long inOutAddress, long count) {
    if (!supports(op, element)) {
      throw new MpiException(ErrorKind.OP, op + " is not defined on " + element);
    }
    switch (element) {
      case BYTE, BOOLEAN -> Reductions.Bytes.reduce(op, inAddress, inOutAddress, count);
      case CHAR -> Reductions.Chars.reduce(op, inAddress, inOutAddress, count);
      case SHORT -> Reductions.Shorts.reduce(op, inAddress, inOutAddress, count);
      case INT -> Reductions.Ints.reduce(op, inAddress, inOutAddress, count);
      case LONG -> Reductions.Longs.reduce(op, inAddress, inOutAddress, count);
      case FLOAT -> Reductions.Floats.reduce(op, inAddress, inOutAddress, count);
      case DOUBLE -> Reductions.Doubles.reduce(op, inAddress, inOutAddress, count);
    }
  }
}
