package io.verbena;

import java.util.Arrays;
import java.util.List;

/**
 * The sizes of the primitive elements along a packed stream. A signature repeats without end, so
 * all repetitions of a type share that type's.
 */
final class Signature {
  private final Signature[] parts;

  /** The bytes and elements before each part, and last those of one whole period. */
  private final long[] bytesBefore;

  private final long[] elementsBefore;
  private final int depth;

  /** A stretch of the stream that holds whole periods of one signature. */
  record Part(Signature signature, long bytes) {}

  /** The signature of a stream of elements of one size. */
  Signature(int elementBytes) {
    parts = new Signature[0];
    bytesBefore = new long[] {elementBytes};
    elementsBefore = new long[] {1};
    depth = 1;
  }

  Signature(List<Part> sequence) {
    parts = new Signature[sequence.size()];
    bytesBefore = new long[parts.length + 1];
    elementsBefore = new long[parts.length + 1];
    int deepest = 0;
    for (int index = 0; index < parts.length; index++) {
      Part part = sequence.get(index);
      parts[index] = part.signature;
      bytesBefore[index + 1] = bytesBefore[index] + part.bytes;
      elementsBefore[index + 1] = elementsBefore[index] + part.signature.elementsIn(part.bytes);
      deepest = Math.max(deepest, part.signature.depth);
    }
    depth = deepest + 1;
  }

  int depth() {
    return depth;
  }

  /** The elements in the stream's first bytes, or -1 if they end inside one. */
  long elementsIn(long bytes) {
    long period = bytesBefore[parts.length];
    long whole = bytes / period * elementsBefore[parts.length];
    long rest = bytes % period;
    if (rest == 0) {
      return whole;
    }
    if (parts.length == 0) {
      return -1;
    }
    int found = Arrays.binarySearch(bytesBefore, rest);
    int index = found >= 0 ? found : -found - 2;
    long inPart = parts[index].elementsIn(rest - bytesBefore[index]);
    return inPart < 0 ? -1 : whole + elementsBefore[index] + inPart;
  }
}
