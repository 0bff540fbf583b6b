package io.verbena;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A buffer cut into one block for each rank or neighbour, for the collectives whose blocks differ.
 * Counts and displacements are in items of the span's datatype, and are copied. Any thread may use
 * it; only a {@link #fitted} one ever changes.
 *
 * <p>The storage is lent to a collective as a {@link Span}'s is. So is a fitted object itself: read
 * its counts only once that collective is complete.
 */
public final class Blocks {
  private final Span whole;
  private final Span @Nullable [] separate;
  private final boolean fitted;
  private long[] counts;
  private long[] displacements;
  private boolean overlapping;

  private Blocks(
      Span whole, Span @Nullable [] separate, boolean fitted, long[] counts, long[] displacements) {
    this.whole = requireNonNull(whole, "whole");
    this.separate = separate;
    this.fitted = fitted;
    this.counts = counts;
    this.displacements = displacements;
  }

  /** Blocks that lie back to back from the start of the span. */
  public static Blocks of(Span whole, long[] counts) {
    long[] displacements = new long[counts.length];
    for (int block = 1; block < counts.length; block++) {
      displacements[block] = displacements[block - 1] + counts[block - 1];
    }
    return of(whole, counts, displacements);
  }

  /** Blocks anywhere within the span. Those that are to be filled must not overlap. */
  public static Blocks of(Span whole, long[] counts, long[] displacements) {
    if (counts.length != displacements.length) {
      throw Mistakes.of(
          ErrorKind.COUNT,
          "there are %d counts, but %d displacements"
              .formatted(counts.length, displacements.length));
    }
    Blocks blocks = new Blocks(whole, null, false, counts.clone(), displacements.clone());
    blocks.check();
    return blocks;
  }

  public static Blocks of(Span whole, int[] counts) {
    return of(whole, widen(counts));
  }

  public static Blocks of(Span whole, int[] counts, int[] displacements) {
    return of(whole, widen(counts), widen(displacements));
  }

  /** Blocks that each have their own storage and datatype, as in MPI's "w" forms. */
  public static Blocks of(List<Span> blocks) {
    Span[] separate = List.copyOf(blocks).toArray(new Span[0]);
    long[] counts = Arrays.stream(separate).mapToLong(Span::count).toArray();
    return new Blocks(Span.empty(), separate, false, counts, new long[counts.length]);
  }

  /** The whole span in so many blocks. The first ones get an item more if it does not divide. */
  public static Blocks even(Span whole, int blocks) {
    if (blocks <= 0) {
      throw Mistakes.of(ErrorKind.COUNT, "a span cannot be cut into " + blocks + " blocks");
    }
    long[] counts = new long[blocks];
    Arrays.setAll(
        counts, block -> whole.count() / blocks + (block < whole.count() % blocks ? 1 : 0));
    return of(whole, counts);
  }

  /**
   * Room for blocks whose counts the library works out: they arrive back to back, as long as they
   * were sent. When the collective is complete, this object has their counts and displacements. In
   * an allgather, all ranks use this form or none.
   */
  public static Blocks fitted(Span room) {
    return new Blocks(room, null, true, new long[0], new long[0]);
  }

  private static long[] widen(int[] values) {
    long[] wide = new long[values.length];
    for (int index = 0; index < wide.length; index++) {
      wide[index] = values[index];
    }
    return wide;
  }

  private void check() {
    long end = 0;
    boolean rising = true;
    for (int block = 0; block < counts.length; block++) {
      long count = counts[block];
      if (count < 0) {
        throw Mistakes.of(ErrorKind.COUNT, "block " + block + " has the count " + count);
      }
      if (count == 0) {
        continue;
      }
      if (displacements[block] < 0 || displacements[block] > whole.count() - count) {
        throw Mistakes.of(
            ErrorKind.BUFFER,
            "block %d has %d items at displacement %d, but the buffer holds %s"
                .formatted(block, count, displacements[block], whole));
      }
      rising &= displacements[block] >= end;
      end = displacements[block] + count;
    }
    overlapping = !rising && overlap();
  }

  /** Apart, the ends in rising order alternate with the starts. */
  private boolean overlap() {
    int[] used = IntStream.range(0, counts.length).filter(block -> counts[block] > 0).toArray();
    long[] starts = Arrays.stream(used).mapToLong(block -> displacements[block]).sorted().toArray();
    long[] ends =
        Arrays.stream(used)
            .mapToLong(block -> displacements[block] + counts[block])
            .sorted()
            .toArray();
    return IntStream.range(1, used.length).anyMatch(index -> starts[index] < ends[index - 1]);
  }

  /** How many blocks there are. */
  public int size() {
    return counts.length;
  }

  public long count(int block) {
    return counts[block];
  }

  /** Where a block starts in {@link #span(int)}. */
  public long displacement(int block) {
    return displacements[block];
  }

  public long[] counts() {
    return counts.clone();
  }

  /** The sum of the counts. */
  public long total() {
    return Arrays.stream(counts).sum();
  }

  /** The span that holds a block. */
  public Span span(int block) {
    return separate == null ? whole : separate[block];
  }

  /** The span that holds all blocks, or null if each has its own. */
  public @Nullable Span whole() {
    return separate == null ? whole : null;
  }

  /** Whether it came from {@link #fitted}. */
  public boolean isFitted() {
    return fitted;
  }

  /** Whether two blocks of one span share an item. */
  public boolean isOverlapping() {
    return overlapping;
  }

  /**
   * For the library: records a block of a fitted one, after those before it.
   *
   * @hidden
   */
  public void fit(int block, int blocks, long count) {
    if (!fitted) {
      throw new IllegalStateException("the counts are given");
    }
    if (counts.length != blocks) {
      counts = new long[blocks];
      displacements = new long[blocks];
    }
    counts[block] = count;
    displacements[block] = block == 0 ? 0 : displacements[block - 1] + counts[block - 1];
  }

  @Override
  public String toString() {
    return separate != null
        ? Arrays.toString(separate)
        : (fitted ? "room for " : counts.length + " blocks of ") + whole;
  }
}
