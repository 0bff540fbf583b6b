package mpi;

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Span;
import io.verbena.layer.SpanCache;
import io.verbena.layer.Storages;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** From a buffer, a count and a datatype, as programs pass them, to what Verbena takes. */
final class Buffers {
  private static final SpanCache SPANS = new SpanCache();

  private Buffers() {}

  static Span span(@Nullable Object buffer, long count, @Nullable Datatype type) {
    return SPANS.span(buffer, 0, Datatype.committed(type), count);
  }

  /** Nothing goes to or comes from the null rank, so its buffer is not looked at. */
  static Span message(@Nullable Object buffer, int count, @Nullable Datatype type, int peer) {
    return peer == Communicator.NULL_RANK && count >= 0 ? Span.empty() : span(buffer, count, type);
  }

  /** An empty result is never the very span of the data, which would mean a call in place. */
  static Span result(@Nullable Object buffer, long count, @Nullable Datatype type) {
    return span(count == 0 ? null : buffer, count, type);
  }

  static Blocks blocks(
      @Nullable Object buffer,
      int blocks,
      int[] counts,
      int @Nullable [] displacements,
      @Nullable Datatype type) {
    return SPANS.blocks(buffer, 0, Datatype.committed(type), blocks, counts, displacements);
  }

  /** A block that is empty needs no datatype. */
  static Blocks blocks(
      @Nullable Object buffer,
      int blocks,
      int[] counts,
      int[] byteDisplacements,
      Datatype[] types) {
    Refusal.requireLength(blocks, Math.min(types.length, counts.length), "counts and datatypes");
    List<io.verbena.Datatype> used = new ArrayList<>(blocks);
    for (int block = 0; block < blocks; block++) {
      used.add(Datatype.committed(counts[block] == 0 ? MPI.BYTE : types[block]));
    }
    return Storages.blocksOf(buffer, counts, byteDisplacements, used);
  }

  static ByteBuffer allocate(int capacity, int elementBytes) {
    long bytes = (long) capacity * elementBytes;
    if (bytes < 0 || bytes > Integer.MAX_VALUE - Long.BYTES) {
      throw new IllegalArgumentException(
          "no buffer can hold " + capacity + " elements, which are " + bytes + " bytes");
    }
    return Mpi.allocate(bytes).asByteBuffer().order(ByteOrder.nativeOrder());
  }

  /** A view from an index to the capacity. The buffer's own position and limit stay as they are. */
  @SuppressWarnings("unchecked") // Each kind of buffer gives views of its own kind.
  static <B extends Buffer> B from(B buffer, int index) {
    Buffer whole = buffer.limit() == buffer.capacity() ? buffer : buffer.duplicate().clear();
    return (B) whole.slice(index, buffer.capacity() - index);
  }
}
