package io.verbena;

import static io.verbena.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BlocksTest {
  private static final Span TEN = Span.of(new int[10]);

  private static long[] displacements(Blocks blocks) {
    return IntStream.range(0, blocks.size()).mapToLong(blocks::displacement).toArray();
  }

  @Test
  void worksOutDisplacementsAndKeepsNoArray() {
    long[] counts = {2, 0, 5};
    Blocks blocks = Blocks.of(TEN, counts);
    counts[0] = 9;
    blocks.counts()[1] = 9;

    assertThat(blocks.counts()).containsExactly(2, 0, 5);
    assertThat(displacements(blocks)).containsExactly(0, 2, 2);
    assertThat(blocks.total()).isEqualTo(7);
    assertThat(blocks.whole()).isSameAs(TEN);
  }

  @Test
  void evenGivesTheFirstOnesMore() {
    assertThat(Blocks.even(TEN, 4).counts()).containsExactly(3, 3, 2, 2);
    assertThat(displacements(Blocks.even(TEN, 4))).containsExactly(0, 3, 6, 8);
    assertThat(Blocks.even(Span.of(new int[1]), 3).counts()).containsExactly(1, 0, 0);
  }

  @Test
  void separateBlocksHaveTheirOwnSpans() {
    Span other = Span.of(new double[3]);
    Blocks blocks = Blocks.of(List.of(TEN, other));

    assertThat(blocks.counts()).containsExactly(10, 3);
    assertThat(blocks.span(1)).isSameAs(other);
    assertThat(blocks.whole()).isNull();
  }

  @Test
  void findsEveryOverlap() {
    Random random = new Random(1);
    for (int trial = 0; trial < 2000; trial++) {
      long[] counts = random.longs(4, 0, 3).toArray();
      long[] starts = random.longs(4, 0, 9).toArray();
      long covered =
          IntStream.range(0, 4)
              .mapToObj(block -> LongStream.range(starts[block], starts[block] + counts[block]))
              .flatMapToLong(items -> items)
              .distinct()
              .count();
      Blocks blocks = Blocks.of(TEN, counts, starts);

      assertThat(blocks.isOverlapping()).isEqualTo(covered < blocks.total());
    }
  }

  @Test
  void anEmptyBlockMayLieAnywhere() {
    assertThat(Blocks.of(TEN, new int[] {0, 10, 0}, new int[] {-5, 0, 99}).total()).isEqualTo(10);
  }

  @Test
  void refusesBadCountsAndDisplacements() {
    long[] one = {1};
    assertRefused(() -> Blocks.of(TEN, new int[] {1, -3}), ErrorKind.COUNT, "block 1", "-3");
    assertRefused(() -> Blocks.of(TEN, one, new long[2]), ErrorKind.COUNT, "1 counts", "2 disp");
    assertRefused(() -> Blocks.even(TEN, 0), ErrorKind.COUNT, "0 blocks");
    assertRefused(() -> Blocks.of(TEN, new int[] {6, 5}), ErrorKind.BUFFER, "block 1", "10 INT");
    assertRefused(() -> Blocks.of(TEN, one, new long[] {-1}), ErrorKind.BUFFER, "-1");
    assertRefused(() -> Blocks.of(TEN, one, new long[] {Long.MAX_VALUE}), ErrorKind.BUFFER, "10");
    assertRefused(
        () -> Blocks.of(TEN, new long[] {Long.MAX_VALUE, Long.MAX_VALUE, 2}),
        ErrorKind.BUFFER,
        "block 0");
  }
}
