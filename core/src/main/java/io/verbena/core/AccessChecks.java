package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.core.pack.Reducer;
import io.verbena.spi.Memory;
import org.jspecify.annotations.Nullable;

/** Checks an {@link Access} against its buffers and its target, and works out what it touches. */
final class AccessChecks {
  /** Where a target's datatype is laid out to learn its shape, so that no offset is negative. */
  private static final long NOWHERE = 1L << 62;

  /** The last target datatype and count, since programs repeat them. */
  private Span layout = Span.empty();

  private @Nullable Datatype lastAccumulated;
  private int lastBase;

  /** The least offset from the displacement that the last checked access touches, and the end. */
  private long low;

  private long high;

  /** Checks what needs no target. Sets the access's bytes, shape and element. */
  void checkBuffers(Access access) {
    Span data = access.data;
    Span result = access.result;
    if (result != null) {
      access.require(Checks.writable(result));
    }
    Span first = data != null ? data : result;
    access.bytes = first == null ? Long.BYTES : first.bytes();
    access.shape = null;
    access.offset = 0;
    low = 0;
    high = access.bytes;
    if (access.targetType != null) {
      layOut(access, access.targetType, requireNonNull(first));
    }
    if (access.accumulates()) {
      checkElements(access, first == null ? Datatype.LONG : first.datatype());
    }
    if (data != null && result != null) {
      checkFetch(access, data, result);
    }
  }

  private void layOut(Access access, Datatype type, Span buffer) {
    long count = access.targetCount;
    if (count < 0) {
      throw access.refuse(ErrorKind.COUNT, "the target's count is negative: " + count);
    }
    if (layout.datatype() != type || layout.count() != count) {
      try {
        layout = Span.of(Memory.ALL, NOWHERE, type, count);
      } catch (MpiException tooLarge) {
        throw access.refuse(ErrorKind.RANGE, count + " " + type + " fit no window");
      }
    }
    long last = (count - 1) * type.extent();
    low = Math.min(0, last) + type.trueLowerBound();
    high = Math.max(0, last) + type.trueLowerBound() + type.trueExtent();
    access.shape = layout.shape();
    access.offset = layout.shapeOrigin() - NOWHERE;
    boolean reads = access.data == null;
    if (!reads) {
      access.require(Checks.writable(layout));
    }
    Span from = reads ? layout : buffer;
    Span to = reads ? buffer : layout;
    access.bytes = from.bytes();
    boolean alike =
        access.bytes == 0
            || to.bytes() == 0
            || from.fingerprint() == to.datatype().fingerprint(access.bytes)
            || (!access.accumulates() && Checks.isUntyped(from.fingerprint(), to.fingerprint()));
    if (!alike || from.bytes() > to.bytes()) {
      throw access.refuse(
          alike ? ErrorKind.TRUNCATE : ErrorKind.TYPE,
          "the buffer is " + buffer + ", but the target's items are " + layout);
    }
  }

  private void checkElements(Access access, Datatype type) {
    if (access.op == Op.NO_OP && access.kind == Access.Kind.ACCUMULATE) {
      throw access.refuse(ErrorKind.OP, "NO_OP is only for the calls that fetch");
    }
    if (access.bytes == 0) {
      return;
    }
    if (type != lastAccumulated) {
      lastBase = Combining.baseOf(type);
      lastAccumulated = type;
    }
    if (lastBase < 0) {
      throw access.refuse(ErrorKind.TYPE, type + " has elements of more than one type");
    }
    access.base = lastBase;
    access.kernel = Reducer.kernel(access.op, Combining.BASES.get(lastBase));
    if (access.op != Op.REPLACE
        && access.op != Op.NO_OP
        && (access.kernel == null || type.consistsOf(Datatype.PACKED))) {
      throw access.refuse(ErrorKind.OP, access.op + " is not defined on " + type);
    }
  }

  private void checkFetch(Access access, Span data, Span result) {
    long fetched = access.targetType == null ? data.bytes() : layout.bytes();
    if (data.bytes() < fetched) {
      throw access.refuse(
          ErrorKind.COUNT, "the data is " + data + ", but the target's items are " + layout);
    }
    boolean alike =
        fetched == 0 || result.bytes() == 0 || data.fingerprint() == result.fingerprint();
    if (!alike || result.bytes() < fetched) {
      throw access.refuse(
          alike ? ErrorKind.TRUNCATE : ErrorKind.TYPE,
          "the data is " + data + ", but the result is " + result);
    }
    // A swap reads its operands first, and programs like to get the result in place of one.
    if (access.kind != Access.Kind.SWAP) {
      access.require(Checks.apart(data, result));
    }
  }

  /** For fetch-and-op and compare-and-swap. */
  static void requireOneElement(Access access, Span span) {
    int base = Combining.baseOf(span.datatype());
    if (base < 0 || span.bytes() != Combining.BASES.get(base).size()) {
      throw access.refuse(ErrorKind.COUNT, "it takes one element, not " + span);
    }
  }

  static void checkSwap(Access access, Span expected, Span replacement, Span result) {
    requireOneElement(access, expected);
    requireOneElement(access, replacement);
    requireOneElement(access, result);
    if (expected.fingerprint() != replacement.fingerprint()) {
      throw access.refuse(
          ErrorKind.TYPE, "it expects " + expected + ", but the replacement is " + replacement);
    }
    if (!Combining.isPrimitive(Combining.baseOf(expected.datatype()))
        || (expected.fingerprint() & (Element.FLOAT.mask() | Element.DOUBLE.mask())) != 0) {
      throw access.refuse(
          ErrorKind.TYPE, "only integers and booleans are compared, not " + expected.datatype());
    }
  }

  /** The displacement, in bytes, of the first byte that the access just checked may touch. */
  long lowest(Access access, Target target) {
    try {
      return Math.addExact(Math.multiplyExact(access.displacement, target.unit), low);
    } catch (ArithmeticException overflow) {
      return -1;
    }
  }

  /** Checks that it lies within the region, and sets its offset there. */
  void checkRange(Access access, Target target, Region region, boolean dynamic) {
    low = access.bytes == 0 ? 0 : low;
    long lowest = lowest(access, target);
    long span = access.bytes == 0 ? 0 : high - low;
    if (lowest < region.start() || span < 0 || lowest - region.start() > region.bytes() - span) {
      String whole =
          dynamic
              ? "attachment of %d bytes at displacement %d"
                  .formatted(region.bytes(), region.start())
              : "window of %d items".formatted(region.bytes() / target.unit);
      throw access.refuse(
          ErrorKind.RANGE,
          "%s at displacement %d do not fit rank %d's %s"
              .formatted(items(access), access.displacement, target.rank, whole));
    }
    Span first = access.data != null ? access.data : access.result;
    Datatype type =
        access.targetType != null
            ? access.targetType
            : first == null ? Datatype.LONG : first.datatype();
    if (access.bytes > 0 && (type.elementMask() & region.foreignElements()) != 0) {
      throw access.refuse(
          ErrorKind.TYPE,
          "the access is to %s, but rank %d's window holds %s"
              .formatted(
                  items(access), target.rank, Checks.amount(region.elementMask(), region.bytes())));
    }
    access.offset += lowest - low - region.start();
    access.region = region;
  }

  private String items(Access access) {
    Span first = access.data != null ? access.data : access.result;
    return access.targetType != null ? layout.toString() : first == null ? "1 LONG" : "" + first;
  }
}
