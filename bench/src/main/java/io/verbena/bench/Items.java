package io.verbena.bench;

import io.verbena.Datatype;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/**
 * A span of the benchmarks', as the dialects take one: an array and an offset, or a direct buffer.
 *
 * @param count of elements, which if strided are every fourth
 */
record Items(Object storage, int offset, int count, boolean doubles, boolean strided) {
  static Items of(Span span) {
    boolean doubles = span.datatype().consistsOf(Datatype.DOUBLE);
    int unit = doubles ? Double.BYTES : 1;
    int count = (int) (span.bytes() / unit);
    MemorySegment segment = span.nativeSegment();
    if (segment == null) {
      return new Items(
          span.storage(), (int) (span.shapeOrigin() / unit), count, doubles, !span.isContiguous());
    }
    MemorySegment rest = segment.asSlice(span.shapeOrigin() - segment.address());
    return new Items(
        rest.asByteBuffer().order(ByteOrder.nativeOrder()),
        0,
        count,
        doubles,
        !span.isContiguous());
  }

  /** The elements of one of the row's messages. */
  static int inBlock(Row row) {
    return (int) (Buffer.holdsDoubles(row) ? row.bytes() / Double.BYTES : row.bytes());
  }

  /** The counts of equal blocks. */
  static int[] counts(int block, int ranks) {
    return IntStream.range(0, ranks).map(_ -> block).toArray();
  }

  static int[] displacements(int block, int ranks) {
    return IntStream.range(0, ranks).map(rank -> rank * block).toArray();
  }
}
