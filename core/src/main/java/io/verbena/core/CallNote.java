package io.verbena.core;

import io.verbena.Op;
import io.verbena.Reduction;
import io.verbena.collectives.Kind;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What ranks must agree on in a collective, besides its data, in one word.
 *
 * <pre>
 * | root (32) | unused (16) | operation (8) | kind (8) |
 * </pre>
 */
@SuppressWarnings("EnumOrdinal")
final class CallNote {
  private static final int NO_OPERATION = 0xff;
  private static final int USER_OPERATION = 0xfe;

  private CallNote() {}

  static long of(Kind kind, @Nullable Reduction op, int root) {
    int code =
        op == null
            ? NO_OPERATION
            : op instanceof Op predefined ? predefined.ordinal() : USER_OPERATION;
    return (long) root << Integer.SIZE | (long) code << Byte.SIZE | kind.ordinal();
  }

  /** Such as "allreduce with SUM". */
  static String describe(long note) {
    Kind kind = Kind.values()[(int) note & 0xff];
    int code = (int) note >>> Byte.SIZE & 0xff;
    String op =
        code == NO_OPERATION
            ? ""
            : " with " + (code == USER_OPERATION ? "a UserOp" : Op.values()[code]);
    String root =
        kind == Kind.BROADCAST || kind == Kind.REDUCE ? " at root " + (note >> Integer.SIZE) : "";
    return kind.name().toLowerCase(Locale.ROOT).replace("_", "") + op + root;
  }
}
