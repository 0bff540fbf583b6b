package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Reduction;
import io.verbena.collectives.Kind;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What ranks must agree on in a collective, besides its size and type, in one word.
 *
 * <pre>
 * | root (32) | hash of the counts (16) | operation or purpose (8) | kind (8) |
 * </pre>
 */
@SuppressWarnings("EnumOrdinal")
final class CallNote {
  // Allgathers that the library makes for the program's other calls.
  static final long DUPLICATION = 0xfcL << Byte.SIZE | Kind.ALL_GATHER.ordinal();
  static final long FOUNDING = 0xfbL << Byte.SIZE | Kind.ALL_GATHER.ordinal();

  /** The root of a rank that takes no part, in a call between two groups. */
  private static final int BYSTANDER = Communicator.NULL_RANK;

  private static final int NO_OPERATION = 0xff;
  private static final int USER_OPERATION = 0xfe;
  private static final int ORDERED_USER_OPERATION = 0xfd;
  private static final int COUNTS_SHIFT = Short.SIZE;
  private static final long COUNTS = 0xffffL << COUNTS_SHIFT;

  private CallNote() {}

  static long of(Kind kind, @Nullable Reduction op, int root) {
    int code =
        op == null
            ? NO_OPERATION
            : op instanceof Op predefined
                ? predefined.ordinal()
                : op.isCommutative() ? USER_OPERATION : ORDERED_USER_OPERATION;
    return (long) root << Integer.SIZE | (long) code << Byte.SIZE | kind.ordinal();
  }

  /** For a call in which every rank knows the lengths of all blocks. */
  static long withCounts(long note, Cut blocks) {
    long hash = 0;
    for (int part = 1; part < blocks.parts(); part++) {
      hash = (hash * 31 + blocks.start(part)) % 65_521;
    }
    return note | hash << COUNTS_SHIFT;
  }

  /** A number below the modulus that changes if any one value does by less than that. */
  static int hash(long note, long bytes, int modulus) {
    return Math.floorMod(
        (note & 0xff)
            + 37 * (note >> Byte.SIZE & 0xff)
            + 1009 * ((note & COUNTS) >> COUNTS_SHIFT)
            + 601 * (note >> Integer.SIZE)
            + 2003 * (bytes % modulus),
        modulus);
  }

  /** Such as "allreduce with SUM". */
  static String describe(long note) {
    if (note == DUPLICATION || note == FOUNDING) {
      return note == DUPLICATION ? "duplicate" : "a call that makes a communicator or a window";
    }
    Kind kind = Kind.values()[(int) note & 0xff];
    String op =
        switch ((int) note >>> Byte.SIZE & 0xff) {
          case NO_OPERATION -> "";
          case USER_OPERATION -> " with a commutative UserOp";
          case ORDERED_USER_OPERATION -> " with a UserOp that is not commutative";
          default -> " with " + Op.values()[(int) note >>> Byte.SIZE & 0xff];
        };
    int root = (int) (note >> Integer.SIZE);
    String name =
        switch (kind) {
          case ALL_GATHER_UNKNOWN -> "allgatherv of unknown lengths";
          case ALL_TO_ALL_IN_PLACE -> "alltoall in place";
          default -> kind.name().toLowerCase(Locale.ROOT).replace("_", "");
        };
    return name
        + op
        + (!CollectiveCall.hasRoot(kind)
            ? ""
            : root == BYSTANDER ? " with no part in it" : " at root " + root);
  }

  /** Why a rank's call does not go with this one's; null if it does. A size may be negative. */
  static @Nullable Fault difference(String who, Signature theirs, Signature own) {
    if (((theirs.note ^ own.note) & ~COUNTS) != 0) {
      return new Fault(ErrorKind.MISMATCH, who + " is in " + describe(theirs.note));
    }
    if (theirs.bytes != own.bytes) {
      return new Fault(
          ErrorKind.COUNT,
          who + " has " + theirs.amount() + " where this rank has " + own.amount());
    }
    return theirs.note == own.note
        ? null
        : new Fault(ErrorKind.COUNT, who + " has other counts for the blocks than this rank");
  }

  /** One rank's call. */
  record Signature(long note, long bytes, int fingerprint) {
    String amount() {
      return bytes < 0 ? "objects" : Checks.amount(fingerprint, bytes);
    }
  }
}
