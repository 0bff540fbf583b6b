package io.verbena.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Blocks;
import io.verbena.Span;
import io.verbena.conformance.CollectiveModel.Piece;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A collective's buffer of one or more blocks. Every check also covers the room between them. */
final class BlockBuffer {
  enum Cut {
    BACK_TO_BACK,
    /** Last to first, with gaps. */
    DISPLACED,
    SEPARATE,
    /** Back to back with room to spare, and the library is not told the counts. */
    FITTED
  }

  private static final int GAP = 3;
  private static final byte BLANK = 0x77;

  private final Cut cut;
  private final int elementBytes;
  private final long[] counts;
  private final long[] displacements;
  private final List<Region> regions;
  private final Blocks blocks;

  /** The regions' items are single elements, unless each block has its own or there is just one. */
  BlockBuffer(List<Piece> pieces, Cut cut, int elementBytes, IntFunction<Region> regionOf) {
    this.cut = cut;
    this.elementBytes = elementBytes;
    counts = pieces.stream().mapToLong(Piece::count).toArray();
    displacements = new long[counts.length];
    int end = 0;
    for (int turn = 0; cut != Cut.SEPARATE && turn < counts.length; turn++) {
      int block = cut == Cut.DISPLACED ? counts.length - 1 - turn : turn;
      displacements[block] = end + (cut == Cut.DISPLACED ? GAP : 0L);
      end = (int) (displacements[block] + counts[block]);
    }
    regions =
        cut == Cut.SEPARATE
            ? pieces.stream().map(piece -> regionOf.apply(piece.count())).toList()
            : List.of(regionOf.apply(cut == Cut.BACK_TO_BACK ? end : end + GAP));
    blocks =
        switch (cut) {
          case BACK_TO_BACK ->
              span().count() == end ? Blocks.of(span(), counts) : Blocks.even(span(), 1);
          case DISPLACED -> Blocks.of(span(), counts, displacements);
          case SEPARATE -> Blocks.of(regions.stream().map(Region::span).toList());
          case FITTED -> Blocks.fitted(span());
        };
  }

  /** Null if each block has its own. */
  Span span() {
    return cut == Cut.SEPARATE ? null : regions.getFirst().span();
  }

  Blocks blocks() {
    return blocks;
  }

  void fill(List<Piece> pieces, int run) {
    byte[][] images = images(pieces, run);
    IntStream.range(0, images.length).forEach(index -> regions.get(index).fill(images[index]));
  }

  void expect(List<Piece> pieces, int run) {
    byte[][] images = images(pieces, run);
    IntStream.range(0, images.length).forEach(index -> regions.get(index).expect(images[index]));
    if (cut == Cut.FITTED) {
      assertThat(blocks.counts()).as("the fitted counts").isEqualTo(counts);
      assertThat(IntStream.range(0, counts.length).mapToLong(blocks::displacement).toArray())
          .as("the fitted displacements")
          .isEqualTo(displacements);
    }
  }

  private byte[][] images(List<Piece> pieces, int run) {
    byte[][] images = new byte[regions.size()][];
    for (int index = 0; index < images.length; index++) {
      images[index] = new byte[(int) regions.get(index).bytes()];
      Arrays.fill(images[index], BLANK);
    }
    for (int block = 0; block < counts.length; block++) {
      if (pieces.get(block).content() != null) {
        byte[] content = pieces.get(block).content().apply(run);
        byte[] image = images[cut == Cut.SEPARATE ? block : 0];
        System.arraycopy(
            content, 0, image, (int) displacements[block] * elementBytes, content.length);
      }
    }
    return images;
  }

  @Override
  public String toString() {
    return cut + " " + Arrays.toString(counts) + " in " + regions;
  }
}
