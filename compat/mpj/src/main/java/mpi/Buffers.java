package mpi;

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.layer.SpanCache;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Turns an array, an offset, a count and a datatype into what Verbena takes. */
final class Buffers {
  private static final SpanCache CACHE = new SpanCache();

  private Buffers() {}

  static Span span(@Nullable Object buffer, int offset, long count, @Nullable Datatype datatype) {
    return span(buffer, offset, count, checked(buffer, count, datatype).type);
  }

  /** For an array that is {@link #checked}. */
  static Span span(@Nullable Object buffer, int offset, long count, io.verbena.Datatype type) {
    return CACHE.span(buffer, offset, type, count);
  }

  static Datatype checked(@Nullable Object buffer, long count, @Nullable Datatype datatype) {
    return datatype != null && buffer != null && buffer.getClass() == datatype.arrayClass
        ? datatype
        : ifUnused(buffer, count, Datatype.required(datatype));
  }

  private static Datatype ifUnused(@Nullable Object buffer, long count, Datatype datatype) {
    if (count > 0 && datatype.size > 0) {
      throw cannotHold(buffer, datatype);
    }
    return datatype;
  }

  static MpiException cannotHold(@Nullable Object buffer, Datatype datatype) {
    if (buffer == null) {
      return new MpiException(ErrorKind.BUFFER, "the buffer for " + datatype.base + " is null");
    }
    String advice =
        buffer instanceof Object[] ? ": an array of arrays or objects takes OBJECT" : "";
    return new MpiException(
        ErrorKind.TYPE,
        "%s takes %s, but the buffer is %s%s"
            .formatted(
                datatype.base,
                datatype.arrayClass.getTypeName(),
                buffer.getClass().getTypeName(),
                advice));
  }

  /**
   * The count of a receive, less the items past the array's end. The original looks only at the
   * length of the message, and programs lean on that.
   */
  static int room(@Nullable Object buffer, int offset, int count, @Nullable Datatype datatype) {
    if (datatype == null || buffer == null || !buffer.getClass().isArray()) {
      return count;
    }
    long spare = (long) Array.getLength(buffer) - offset - datatype.reach;
    return spare < 0 || (count - 1L) * datatype.extent <= spare || datatype.extent <= 0
        ? count
        : (int) (spare / datatype.extent + 1);
  }

  static Blocks blocks(
      @Nullable Object buffer,
      int offset,
      int[] counts,
      int[] displacements,
      Datatype datatype,
      int ranks) {
    if (buffer == null || datatype == null || buffer.getClass() != datatype.arrayClass) {
      ifUnused(buffer, total(counts, ranks), Datatype.required(datatype));
    }
    return CACHE.blocks(
        buffer,
        offset,
        datatype.type,
        ranks,
        Errors.required(counts, "counts"),
        Errors.required(displacements, "displacements"));
  }

  /** Blocks that lie back to back in an array that is {@link #checked}. */
  static Blocks blocks(
      @Nullable Object buffer, int offset, int[] counts, io.verbena.Datatype type, int ranks) {
    return CACHE.blocks(buffer, offset, type, ranks, counts, null);
  }

  static long total(int[] counts, int ranks) {
    Errors.requireLength(Errors.required(counts, "counts").length, ranks, "counts");
    long total = 0;
    for (int rank = 0; rank < ranks; rank++) {
      if (counts[rank] < 0) {
        throw new MpiException(ErrorKind.COUNT, "block " + rank + " has the count " + counts[rank]);
      }
      total += counts[rank];
    }
    return total;
  }

  /** The data, or a copy if the result overlaps it: programs pass one array for both. */
  static Span apart(Communicator on, Span data, Datatype datatype, @Nullable Span result) {
    return result != null && data.overlaps(result) ? copy(on, data, datatype) : data;
  }

  static Span copy(Communicator on, Span data, Datatype datatype) {
    MemorySegment copy =
        MemorySegment.ofArray(new long[(int) Math.ceilDiv(data.bytes(), Long.BYTES)]);
    on.pack(data, Span.of(copy), 0);
    return Span.of(copy, datatype.base.element, data.bytes() >> datatype.shift);
  }
}
