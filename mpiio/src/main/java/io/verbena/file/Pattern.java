package io.verbena.file;

import io.verbena.Datatype;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that one rank has in one window of a file, in a form that can be sent. A regular view
 * takes a few ints, however many blocks it has there. For one thread.
 *
 * <pre>
 * code: entry ...
 * run:  | offset | bytes |
 * loop: | offset | -count | stride | ints of the body | body: entry ... |
 * </pre>
 */
final class Pattern {
  static final int RUN_INTS = 2;
  static final int LOOP_INTS = 4;

  final int[] code;
  private @Nullable Datatype type;

  Pattern(int[] code) {
    this.code = code;
  }

  /** An earlier pattern if that is equal, since its datatype is made already, or else this. */
  Pattern orSame(@Nullable Pattern earlier) {
    return earlier != null && Arrays.equals(code, earlier.code) ? earlier : this;
  }

  /** Its bytes in memory that stands for the window. The library's own loops then copy them. */
  Span in(MemorySegment window) {
    return Span.of(window, type(), 1);
  }

  long bytes() {
    return type().size();
  }

  int low() {
    return (int) type().trueLowerBound();
  }

  int high() {
    return low() + (int) type().trueExtent();
  }

  void mark(BitSet covered) {
    mark(covered, 0, code.length, 0);
  }

  private void mark(BitSet covered, int from, int to, int base) {
    for (int at = from; at < to; at = next(at)) {
      int offset = base + code[at];
      if (isRun(at)) {
        covered.set(offset, offset + code[at + 1]);
      } else if (code[at + 3] == RUN_INTS) {
        int body = at + LOOP_INTS;
        markRuns(covered, offset + code[body], code[body + 1], -code[at + 1], code[at + 2]);
      } else {
        for (int copy = 0; copy < -code[at + 1]; copy++) {
          mark(covered, at + LOOP_INTS, next(at), offset + copy * code[at + 2]);
        }
      }
    }
  }

  private static void markRuns(BitSet covered, int first, int bytes, int count, int stride) {
    for (int run = 0, offset = first; run < count; run++, offset += stride) {
      covered.set(offset, offset + bytes);
    }
  }

  private boolean isRun(int at) {
    return code[at + 1] > 0;
  }

  private int next(int at) {
    return at + (isRun(at) ? RUN_INTS : LOOP_INTS + code[at + 3]);
  }

  private Datatype type() {
    if (type == null) {
      type = decode(0, code.length);
    }
    return type;
  }

  private Datatype decode(int from, int to) {
    List<Datatype> parts = new ArrayList<>();
    for (int at = from; at < to; ) {
      int first = at;
      if (isRun(at)) {
        while (at < to && isRun(at)) {
          at += RUN_INTS;
        }
        parts.add(decodeRuns(first, (at - first) / RUN_INTS));
      } else {
        at = next(at);
        parts.add(
            decode(first + LOOP_INTS, at)
                .byteVector(-code[first + 1], 1, code[first + 2])
                .byteBlockIndexed(1, new long[] {code[first]}));
      }
    }
    long[] ones = new long[parts.size()];
    Arrays.fill(ones, 1);
    return parts.size() == 1
        ? parts.getFirst()
        : Datatype.struct(ones, new long[parts.size()], parts.toArray(new Datatype[0]));
  }

  private Datatype decodeRuns(int from, int count) {
    long[] offsets = new long[count];
    long[] lengths = new long[count];
    for (int run = 0; run < count; run++) {
      offsets[run] = code[from + run * RUN_INTS];
      lengths[run] = code[from + run * RUN_INTS + 1];
    }
    return Datatype.BYTE.byteIndexed(lengths, offsets);
  }
}
