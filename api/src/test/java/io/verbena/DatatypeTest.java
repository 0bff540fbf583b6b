package io.verbena;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.DOUBLE_COMPLEX;
import static io.verbena.Datatype.INT;
import static io.verbena.ErrorKind.COUNT;
import static io.verbena.ErrorKind.RANK;
import static io.verbena.ErrorKind.TYPE;
import static io.verbena.Refusals.assertRefused;
import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.MemoryLayout.unionLayout;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemoryLayout;
import java.nio.ByteOrder;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Examples and refusals. The property tests are beside the packer, which they also need. */
class DatatypeTest {
  private static long[] longs(long... values) {
    return values;
  }

  private static Datatype struct(Datatype first, long displacement, Datatype second) {
    return Datatype.struct(longs(1, 1), longs(0, displacement), new Datatype[] {first, second});
  }

  private static Datatype distributed(int rank, long size, Distribution how, int processes) {
    return INT.distributedArray(
        rank, longs(size), new Distribution[] {how}, new int[] {processes}, ArrayOrder.C);
  }

  @Test
  void structsArePaddedAsInC() {
    assertThat(Datatype.DOUBLE_INT.size()).isEqualTo(12);
    assertThat(Datatype.DOUBLE_INT.extent()).isEqualTo(16);
    assertThat(Datatype.SHORT_INT.size()).isEqualTo(6);
    assertThat(Datatype.SHORT_INT.extent()).isEqualTo(8);
    assertThat(struct(DOUBLE, 8, BYTE).extent()).isEqualTo(16);
  }

  @Test
  void resizedBoundsOutliveNesting() {
    Datatype two = INT.resized(-3, 9).contiguous(2);
    assertThat(two.lowerBound()).isEqualTo(-3);
    assertThat(two.extent()).isEqualTo(18);
    assertThat(two.trueExtent()).isEqualTo(13);
  }

  @Test
  void regularTypesBecomeOneLoopOrRun() {
    long[] evenlySpaced = LongStream.range(0, 1000).map(block -> 5 + 4 * block).toArray();
    for (Datatype type :
        new Datatype[] {
          DOUBLE.blockIndexed(1, evenlySpaced),
          DOUBLE.vector(10, 1, 4).byteVector(100, 1, 320),
          DOUBLE.resized(0, 32).contiguous(1000),
          DOUBLE.subarray(longs(1000, 4), longs(1000, 1), longs(0, 2), ArrayOrder.C)
        }) {
      Shape.Loop loop = (Shape.Loop) type.shape();
      assertThat(longs(loop.count(), loop.stride(), loop.body().size()))
          .containsExactly(1000, 32, 8);
    }
    assertThat(INT.indexed(longs(2, 0, 3), longs(1, 9, 3)).shape()).isInstanceOf(Shape.Run.class);
  }

  @Test
  void hugeTypesAreNeverExpanded() {
    Datatype huge = struct(INT, 8, DOUBLE).vector(1_000_000_000_000L, 3, 5);
    assertThat(huge.size()).isEqualTo(36_000_000_000_000L);
    assertThat(huge.elementsIn(huge.size() - 8)).isEqualTo(6_000_000_000_000L - 1);
    assertThat(distributed(1, 1L << 50, Distribution.cyclic(), 4).size()).isEqualTo(1L << 50);

    Datatype doubling = struct(BYTE, 4, INT);
    MemoryLayout layout = structLayout(JAVA_BYTE, JAVA_INT_UNALIGNED);
    for (int level = 0; level < 50; level++) {
      doubling = struct(doubling, doubling.extent(), struct(BYTE, 4, doubling));
      layout = structLayout(layout, JAVA_BYTE, layout);
    }
    assertThat(doubling.elementsIn(doubling.size())).isEqualTo((3L << 50) - 1);
    assertThat(Datatype.of(layout).size()).isEqualTo(doubling.size());
  }

  @Test
  void layoutsKeepTheirOffsetsAndSize() {
    MemoryLayout inner = structLayout(JAVA_SHORT, paddingLayout(2), JAVA_INT);
    Datatype type =
        Datatype.of(
            structLayout(paddingLayout(8), JAVA_DOUBLE, sequenceLayout(3, inner), paddingLayout(16))
                .withName("cell"));
    assertThat(type).hasToString("of(cell)");
    assertThat(longs(type.size(), type.lowerBound(), type.extent())).containsExactly(26, 0, 56);
    assertThat(longs(type.trueLowerBound(), type.trueExtent())).containsExactly(8, 32);
    assertThat(longs(type.elementsIn(10), type.elementsIn(12))).containsExactly(2, -1);
    assertThat(Datatype.of(structLayout(JAVA_BYTE, JAVA_INT_UNALIGNED)).extent()).isEqualTo(5);
    assertThat(Datatype.of(JAVA_DOUBLE)).isSameAs(DOUBLE);
  }

  @Test
  void layoutsWithoutOneMeaningAreRefused() {
    ByteOrder foreign =
        ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
            ? ByteOrder.LITTLE_ENDIAN
            : ByteOrder.BIG_ENDIAN;
    assertRefused(
        () -> Datatype.of(structLayout(JAVA_INT.withOrder(foreign))), TYPE, foreign.toString());
    assertRefused(() -> Datatype.of(unionLayout(JAVA_INT, JAVA_DOUBLE)), TYPE, "union");
    assertRefused(() -> Datatype.of(sequenceLayout(2, ADDRESS)), TYPE, "address");
  }

  @Test
  void complexNumbersAreToldFromTheirParts() {
    assertThat(DOUBLE_COMPLEX.indexed(longs(1, 2), longs(0, 4)).consistsOf(DOUBLE_COMPLEX))
        .isTrue();
    assertThat(DOUBLE_COMPLEX.consistsOf(DOUBLE)).isFalse();
    assertThat(DOUBLE.contiguous(2).consistsOf(DOUBLE_COMPLEX)).isFalse();
    assertThat(struct(DOUBLE, 8, DOUBLE_COMPLEX).consistsOf(DOUBLE)).isFalse();
  }

  @Test
  void namesAreShortExpressions() {
    assertThat(DOUBLE.vector(64, 1, 64)).hasToString("DOUBLE.vector(64, 1, 64)");
    assertThat(INT.blockIndexed(2, new long[1000]))
        .hasToString("INT.blockIndexed(2, [0, 0, 0, 0, ... 1000 in all])");
    Datatype type = INT;
    for (int level = 0; level < 1000; level++) {
      type = type.resized(0, level);
    }
    assertThat(type.toString()).startsWith("INT.").endsWith("999)").hasSizeLessThan(200);
  }

  @Test
  void laterChangesToTheArgumentsDoNotReachTheType() {
    long[] displacements = {0, 7, 3};
    Shape.Runs runs = (Shape.Runs) BYTE.byteBlockIndexed(1, displacements).shape();
    displacements[1] = 99;
    assertThat(runs.offset(1)).isEqualTo(7);
  }

  @Test
  void badCountsAreRefused() {
    assertRefused(() -> INT.contiguous(-1), COUNT, "INT.contiguous(-1): the count is negative");
    assertRefused(() -> INT.vector(-2, 1, 1), COUNT, "count is negative: -2");
    assertRefused(() -> INT.byteVector(0, -3, 1), COUNT, "block length is negative: -3");
    assertRefused(() -> INT.blockIndexed(-1, longs()), COUNT, "block length is negative");
    assertRefused(() -> INT.indexed(longs(1, -4), longs(0, 1)), COUNT, "block 1", "-4");
    assertRefused(() -> INT.indexed(longs(1), longs(0, 1)), TYPE, "1 block", "2 displacements");
    assertRefused(() -> Datatype.struct(longs(1), longs(0), new Datatype[0]), TYPE, "0 types");
    assertRefused(() -> INT.elementsIn(-1), COUNT, "-1");
  }

  @Test
  void badArraysAreRefused() {
    ArrayOrder c = ArrayOrder.C;
    assertRefused(
        () -> INT.subarray(longs(4), longs(3), longs(2), c), TYPE, "3 items from index 2");
    assertRefused(() -> INT.subarray(longs(4), longs(1), longs(-1), c), TYPE, "index -1");
    assertRefused(() -> INT.subarray(longs(4, 4), longs(1), longs(0, 0), c), TYPE, "1 subsizes");
    assertRefused(() -> INT.subarray(longs(), longs(), longs(), c), TYPE, "0 sizes");
    assertRefused(() -> INT.subarray(longs(0), longs(0), longs(0), c), COUNT, "not 0");
    assertRefused(() -> distributed(4, 8, Distribution.block(), 4), RANK, "rank 4", "[4]");
    assertRefused(() -> distributed(-1, 8, Distribution.block(), 4), RANK, "rank -1");
    assertRefused(() -> distributed(0, 8, Distribution.block(), 0), TYPE, "0 processes");
    assertRefused(() -> distributed(0, 9, Distribution.block(2), 4), TYPE, "block(2)", "9 items");
    assertRefused(() -> distributed(0, 8, Distribution.none(), 2), TYPE, "none()", "2 processes");
    assertRefused(() -> Distribution.cyclic(0), COUNT, "not 0");
  }

  @Test
  void overflowIsRefused() {
    long max = Long.MAX_VALUE;
    assertRefused(() -> INT.contiguous(max / 2), TYPE, "overflow");
    assertRefused(() -> INT.vector(2, 1, max / 2), TYPE, "overflow");
    assertRefused(() -> INT.byteVector(max / 2, 1, 0), TYPE, "overflow");
    assertRefused(() -> INT.byteBlockIndexed(1, longs(max - 1)), TYPE, "overflow");
    assertRefused(() -> INT.byteBlockIndexed(1, longs(0, -max / 2, max - 8)), TYPE, "overflow");
    assertRefused(() -> INT.resized(1, max), TYPE, "overflow");
    assertRefused(() -> INT.resized(0, max).contiguous(2), TYPE, "overflow");
    assertRefused(() -> distributed(0, max, Distribution.cyclic(), 2), TYPE, "overflow");
  }

  @Test
  void nestingPastTheLimitIsRefused() {
    assertRefused(
        () -> {
          Datatype type = INT;
          for (int level = 1; level <= Datatype.MAX_DEPTH; level++) {
            type = struct(type, 16L * level, DOUBLE);
          }
        },
        TYPE,
        "at most 256 levels");
    assertRefused(
        () -> {
          MemoryLayout layout = JAVA_INT;
          for (int level = 0; level < 100_000; level++) {
            layout = structLayout(layout);
          }
          Datatype.of(layout);
        },
        TYPE,
        "at most 256 levels");
  }
}
