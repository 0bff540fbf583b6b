package io.verbena.layer;

import io.verbena.Blocks;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.Span;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes spans for code that is handed a buffer, a count and a datatype at every call. A repeated
 * question gets the same object, and allocates nothing. It keeps no buffer alive, since a garbage
 * collection empties it. Any thread may call.
 */
@SuppressWarnings("ReferenceEquality")
public final class SpanCache {
  private static final int SLOT_BITS = 14;
  private static final int GOLDEN = 0x9e3779b9;

  /** Threads share these without a lock, which is safe since all fields are final. */
  private record Entry(
      Object storage, long offset, Datatype datatype, long count, Span span, @Nullable Blocks cut) {
    boolean isFor(@Nullable Object buffer, long start, Datatype type, long items) {
      return storage == buffer && count == items && datatype == type && offset == start;
    }
  }

  /** An entry lies in the slot of its hash, or in the other slot of that pair. */
  private WeakReference<@Nullable Entry[]> table = new WeakReference<>(null);

  /** An empty one. */
  public SpanCache() {}

  /** As {@link Storages#spanOf}. */
  public Span span(@Nullable Object storage, long offset, Datatype datatype, long count) {
    Entry entry = find(storage, offset, datatype, count);
    return entry != null ? entry.span : add(storage, offset, datatype, count);
  }

  /**
   * So many blocks in a storage that is read as by {@link Storages#spanOf}. The arrays may be
   * longer than that. Only the blocks need lie within the storage, and not the items between them.
   *
   * @param displacements in extents from the offset, or null if the blocks lie back to back
   */
  public Blocks blocks(
      @Nullable Object storage,
      long offset,
      Datatype datatype,
      int blocks,
      int[] counts,
      int @Nullable [] displacements) {
    Storages.checkLength(counts, blocks, ErrorKind.COUNT, "counts");
    if (displacements != null) {
      Storages.checkLength(displacements, blocks, ErrorKind.ARGUMENT, "displacements");
    }
    long first = 0;
    long end = 0;
    for (int block = 0; block < blocks; block++) {
      if (counts[block] > 0) {
        long start = displacements == null ? end : displacements[block];
        first = Math.min(first, start);
        end = Math.max(end, start + counts[block]);
      }
    }
    if (displacements != null
        && (first < 0
            || datatype.extent() < datatype.trueExtent()
            || datatype.trueLowerBound() < 0)) {
      return separate(storage, offset, datatype, blocks, counts, displacements);
    }
    Entry entry = find(storage, offset, datatype, end);
    if (entry != null && entry.cut != null && isCut(entry.cut, blocks, counts, displacements)) {
      return entry.cut;
    }
    Span whole = entry != null ? entry.span : Storages.spanOf(storage, offset, datatype, end);
    int[] lengths = Arrays.copyOf(counts, blocks);
    Blocks cut =
        displacements == null
            ? Blocks.of(whole, lengths)
            : Blocks.of(whole, lengths, Arrays.copyOf(displacements, blocks));
    // A collective takes one object for both sides to be in place, which two empty ones are not.
    if (storage != null && end > 0) {
      put(new Entry(storage, offset, datatype, end, whole, cut));
    }
    return cut;
  }

  /** With no displacements, the blocks lie back to back. */
  private static boolean isCut(Blocks cut, int blocks, int[] lengths, int @Nullable [] starts) {
    boolean same = blocks == cut.size();
    long next = 0;
    for (int block = 0; same && block < blocks; next += lengths[block++]) {
      same =
          cut.count(block) == lengths[block]
              && cut.displacement(block) == (starts == null ? next : starts[block]);
    }
    return same;
  }

  /** For items that no one span could hold: those between the blocks may overlap, or stick out. */
  private static Blocks separate(
      @Nullable Object storage,
      long offset,
      Datatype datatype,
      int blocks,
      int[] counts,
      int[] displacements) {
    List<Span> spans = new ArrayList<>(blocks);
    for (int block = 0; block < blocks; block++) {
      long start = displacements[block] * datatype.extent();
      spans.add(Span.ofStorage(storage, offset, start, datatype, counts[block]));
    }
    return Blocks.of(spans);
  }

  private static int slotOf(@Nullable Object storage, long offset, long count) {
    int key = System.identityHashCode(storage) + 31 * (int) offset + (int) count;
    return (key * GOLDEN) >>> (Integer.SIZE - SLOT_BITS);
  }

  private @Nullable Entry find(
      @Nullable Object storage, long offset, Datatype datatype, long count) {
    @Nullable Entry[] entries = table.get();
    if (entries == null) {
      return null;
    }
    int slot = slotOf(storage, offset, count);
    Entry entry = entries[slot];
    if (entry != null && entry.isFor(storage, offset, datatype, count)) {
      return entry;
    }
    entry = entries[slot ^ 1];
    return entry != null && entry.isFor(storage, offset, datatype, count) ? entry : null;
  }

  private Span add(@Nullable Object storage, long offset, Datatype datatype, long count) {
    Span span = Storages.spanOf(storage, offset, datatype, count);
    if (storage != null) {
      put(new Entry(storage, offset, datatype, count, span, null));
    }
    return span;
  }

  private void put(Entry entry) {
    @Nullable Entry[] entries = table.get();
    if (entries == null) {
      entries = new Entry[1 << SLOT_BITS];
      table = new WeakReference<>(entries);
    }
    int slot = slotOf(entry.storage, entry.offset, entry.count);
    Entry former = entries[slot];
    if (former != null && former.span != entry.span) {
      entries[slot ^ 1] = former;
    }
    entries[slot] = entry;
  }
}
