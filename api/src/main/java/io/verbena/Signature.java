package io.verbena;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * The primitive elements along a packed stream. A signature repeats without end, so all repetitions
 * of a type share that type's.
 */
final class Signature {
  private static final long BASE = 0x9e3779b97f4a7c15L;

  private final Signature[] parts;

  /** The bytes, elements and hash before each part, and last those of one whole period. */
  private final long[] bytesBefore;

  private final long[] elementsBefore;
  private final long[] hashBefore;
  private final int depth;

  /** The first of the stream. */
  private final Element element;

  /** A stretch of the stream that holds whole periods of one signature. */
  record Part(Signature signature, long bytes) {}

  /** The signature of a stream of one kind of element. */
  Signature(Element element) {
    parts = new Signature[0];
    bytesBefore = new long[] {element.bytes()};
    hashBefore = new long[] {power(element.mask() + 1000L) >>> 1};
    elementsBefore = new long[] {1};
    depth = 1;
    this.element = element;
  }

  Signature(List<Part> sequence) {
    parts = new Signature[sequence.size()];
    bytesBefore = new long[parts.length + 1];
    elementsBefore = new long[parts.length + 1];
    hashBefore = new long[parts.length + 1];
    int deepest = 0;
    for (int index = 0; index < parts.length; index++) {
      Part part = sequence.get(index);
      parts[index] = part.signature;
      bytesBefore[index + 1] = bytesBefore[index] + part.bytes;
      elementsBefore[index + 1] = elementsBefore[index] + part.signature.elementsIn(part.bytes);
      hashBefore[index + 1] =
          hashBefore[index] + power(bytesBefore[index]) * part.signature.hashOf(part.bytes);
      deepest = Math.max(deepest, part.signature.depth);
    }
    depth = deepest + 1;
    element = parts[0].element;
  }

  Element element() {
    return element;
  }

  /** The signature of its first element alone. */
  Signature first() {
    return parts.length == 0 ? this : parts[0].first();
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
    int index = partAt(rest);
    long inPart = parts[index].elementsIn(rest - bytesBefore[index]);
    return inPart < 0 ? -1 : whole + elementsBefore[index] + inPart;
  }

  /** Reverses the whole elements among so many bytes of the stream, which lie at an offset. */
  void reverse(MemorySegment packed, long offset, long first, long bytes) {
    if (parts.length == 0) {
      long skipped = Math.floorMod(-first, element.bytes());
      reverse(packed, offset + skipped, (bytes - skipped) / element.bytes());
      return;
    }
    long inPeriod = first % bytesBefore[parts.length];
    int index = partAt(inPeriod);
    long skipped = inPeriod - bytesBefore[index];
    for (long done = 0; done < bytes; index = (index + 1) % parts.length) {
      long piece = Math.min(bytes - done, bytesBefore[index + 1] - bytesBefore[index] - skipped);
      parts[index].reverse(packed, offset + done, skipped, piece);
      done += piece;
      skipped = 0;
    }
  }

  private void reverse(MemorySegment packed, long offset, long count) {
    if (count > 0 && element.bytes() > 1) {
      ValueLayout word =
          switch (element.bytes()) {
            case Short.BYTES -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case Integer.BYTES -> ValueLayout.JAVA_INT_UNALIGNED;
            default -> ValueLayout.JAVA_LONG_UNALIGNED;
          };
      ValueLayout big = word.withOrder(ByteOrder.BIG_ENDIAN);
      ValueLayout little = word.withOrder(ByteOrder.LITTLE_ENDIAN);
      MemorySegment.copy(packed, big, offset, packed, little, offset, count);
    }
  }

  private int partAt(long offset) {
    int found = Arrays.binarySearch(bytesBefore, offset);
    return found >= 0 ? found : -found - 2;
  }

  /**
   * The sum over the whole elements in the stream's first bytes of each one's own number times BASE
   * to the power of its offset. So it does not depend on how a type was put together.
   */
  long hashOf(long bytes) {
    long period = bytesBefore[parts.length];
    long hash = 0;
    long weight = 1;
    long block = hashBefore[parts.length];
    long blockWeight = power(period);
    for (long repeats = bytes / period; repeats > 0; repeats >>>= 1) {
      if ((repeats & 1) != 0) {
        hash += weight * block;
        weight *= blockWeight;
      }
      block += blockWeight * block;
      blockWeight *= blockWeight;
    }
    long rest = bytes % period;
    if (rest == 0 || parts.length == 0) {
      return hash;
    }
    int index = partAt(rest);
    long inPart = parts[index].hashOf(rest - bytesBefore[index]);
    return hash + weight * (hashBefore[index] + power(bytesBefore[index]) * inPart);
  }

  private static long power(long exponent) {
    long result = 1;
    for (long factor = BASE, left = exponent; left > 0; left >>>= 1, factor *= factor) {
      result *= (left & 1) != 0 ? factor : 1;
    }
    return result;
  }
}
