package io.verbena.conformance;

import static io.verbena.Datatype.DOUBLE_COMPLEX;
import static io.verbena.Datatype.DOUBLE_INT;
import static io.verbena.Datatype.FLOAT_COMPLEX;
import static io.verbena.Datatype.FLOAT_INT;
import static io.verbena.Datatype.INT_INT;
import static io.verbena.Datatype.LONG_INT;
import static io.verbena.Datatype.SHORT_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Collectives;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The predefined operations, on every type that they are defined for. */
final class ReductionCases {
  private ReductionCases() {}

  /** Each rank picks its own kinds of buffer and layouts. */
  @Case(ranks = {1, 2, 3, 5})
  static void everyOpOnEveryElement(Communicator world, Buffers buffers) {
    Random own = new Random(world.rank());
    int turn = 0;
    for (Datatype element : Buffers.ELEMENTS) {
      for (Op op : Op.values()) {
        for (int count : ReductionModel.isDefined(op, element) ? new int[] {1, 67} : new int[0]) {
          Supplier<Region> regions =
              () ->
                  buffers.region(
                      Storage.Main.number(own.nextInt(3)),
                      element,
                      own.nextInt(3) == 0 ? Layout.STRIDED : Layout.CONTIGUOUS,
                      count);
          ReductionModel model = new ReductionModel(element, op, world.size(), count);
          Region data = regions.get().fill(model.input(world.rank()));
          Region result = ++turn % 5 < 2 ? data : regions.get();
          Cycle.pick(Form.values(), turn)
              .collectives(world)
              .allReduce(data.span(), result.span(), op);
          expect(result, model);
          reduceLocally(world, new ReductionModel(element, op, 2, count), regions);
        }
      }
    }
  }

  private static void reduceLocally(
      Communicator world, ReductionModel model, Supplier<Region> regions) {
    Region data = regions.get().fill(model.input(0));
    Region buffer = regions.get().fill(model.input(1));
    world.reduceLocal(data.span(), buffer.span(), model.op());
    expect(buffer, model);
    data.expect(model.input(0));
  }

  private static void expect(Region result, ReductionModel model) {
    try {
      result.expect(model.result());
    } catch (AssertionError wrong) {
      throw new AssertionError(model + ": " + wrong.getMessage(), wrong);
    }
  }

  /** Ties are common here, and the least index is often not the least rank's. */
  @Case(ranks = {2, 5})
  static void extremesWithTheirLocations(Communicator world) {
    IntBinaryOperator value = (rank, item) -> (rank * (item + 1) + item / 5) % 3 - 1;
    IntBinaryOperator index = (rank, item) -> (rank * 3 + item) % 7 - 2;
    int turn = 0;
    for (Datatype pair : List.of(SHORT_INT, INT_INT, LONG_INT, FLOAT_INT, DOUBLE_INT)) {
      for (Op op : List.of(Op.MIN_LOCATION, Op.MAX_LOCATION)) {
        for (int count : new int[] {1, 35, Effort.rounds(9001)}) {
          int sign = op == Op.MIN_LOCATION ? 1 : -1;
          int[] winners = new int[count];
          Arrays.setAll(
              winners,
              item ->
                  IntStream.range(0, world.size())
                      .boxed()
                      .min(
                          Comparator.<Integer>comparingInt(
                                  rank -> sign * value.applyAsInt(rank, item))
                              .thenComparingInt(rank -> index.applyAsInt(rank, item)))
                      .orElseThrow());
          byte[] actual = pairs(pair, count, _ -> world.rank(), value, index);
          Cycle.pick(Form.values(), turn++ / 2)
              .collectives(world)
              .allReduce(Span.of(actual, 0, pair, count), op);
          byte[] expected = pairs(pair, count, item -> winners[item], value, index);
          assertThat(Arrays.mismatch(actual, expected))
              .as("the first wrong byte of %s of %d %s", op, count, pair)
              .isEqualTo(-1);
        }
      }
    }
  }

  private static byte[] pairs(
      Datatype pair,
      int count,
      IntUnaryOperator owner,
      IntBinaryOperator values,
      IntBinaryOperator indices) {
    int extent = (int) pair.extent();
    ByteBuffer bytes = ByteBuffer.allocate(count * extent).order(ByteOrder.nativeOrder());
    for (int item = 0; item < count; item++) {
      int value = values.applyAsInt(owner.applyAsInt(item), item);
      switch (pair.toString()) {
        case "SHORT_INT" -> bytes.putShort(item * extent, (short) value);
        case "INT_INT" -> bytes.putInt(item * extent, value);
        case "LONG_INT" -> bytes.putLong(item * extent, value);
        case "FLOAT_INT" -> bytes.putFloat(item * extent, value);
        default -> bytes.putDouble(item * extent, value);
      }
      bytes.putInt(item * extent + extent / 2, indices.applyAsInt(owner.applyAsInt(item), item));
    }
    return bytes.array();
  }

  /** (1 + 2i)(2 + 2i)(3 + 2i) is -18 + 14i. Multiplying the parts apart would give 6 + 8i. */
  @Case(ranks = 3)
  static void complexNumbers(Communicator world) {
    for (int count : new int[] {1, 10_001}) {
      for (Op op : List.of(Op.SUM, Op.PRODUCT)) {
        double[] doubles = new double[2 * count];
        float[] floats = new float[2 * count];
        for (int part = 0; part < doubles.length; part++) {
          floats[part] = part % 2 == 0 ? world.rank() + 1 : 2;
          doubles[part] = floats[part];
        }
        world.allReduce(Span.of(doubles, 0, DOUBLE_COMPLEX, count), op);
        world.allReduce(Span.of(floats, 0, FLOAT_COMPLEX, count), op);
        IntUnaryOperator expected = part -> op == Op.SUM ? 6 : part % 2 == 0 ? -18 : 14;
        assertThat(
                IntStream.range(0, doubles.length)
                    .filter(
                        at -> doubles[at] != expected.applyAsInt(at) || floats[at] != doubles[at])
                    .limit(1))
            .as("wrong parts in the %s of %d", op, count)
            .isEmpty();
      }
    }
  }

  /**
   * Sums round by their order, and the extremes of NaNs and signed zeros depend on it too. The runs
   * differ in their memory, and in the rank that comes last.
   */
  @Case(ranks = {2, 3, 5, 8})
  static void sameBitsOnEveryRankAndRun(Communicator world, Buffers buffers)
      throws InterruptedException {
    Random own = new Random(world.rank());
    int turn = world.size();
    for (Op op : EnumSet.range(Op.SUM, Op.MAX)) {
      for (int count : op == Op.SUM ? new int[] {6, 200, 20_001} : new int[] {6, 3001}) {
        double[] values = new double[count];
        Arrays.setAll(values, _ -> Math.scalb(own.nextGaussian(), own.nextInt(40)));
        values[0] = world.rank() % 2 == 0 ? 0.0 : -0.0;
        values[1] = Double.longBitsToDouble(0x7ff8_0000_0000_0001L + world.rank());
        values[2] = world.rank() == 1 ? Double.NaN : 1;
        Collectives on = Cycle.pick(Form.values(), turn++).collectives(world);
        agreedResult(world, on, bytesOf(values), op);

        // Java leaves open which of two NaNs an operation keeps, so only the ranks agree on that.
        values[1] = 0;
        byte[] input = bytesOf(values);
        byte[] first = agreedResult(world, on, input, op);
        for (int run = 0; run < 3; run++) {
          Storage storage = Storage.Main.number(run * (1 + world.rank()));
          Region region = buffers.region(storage, Datatype.DOUBLE, Layout.CONTIGUOUS, count);
          region.fill(input);
          if (op == Op.SUM && world.rank() == run) {
            Thread.sleep(1);
          }
          on.allReduce(region.span(), op);
          region.expect(first);
        }
      }
    }
  }

  private static byte[] bytesOf(double[] values) {
    return MemorySegment.ofArray(values).toArray(ValueLayout.JAVA_BYTE);
  }

  private static byte[] agreedResult(Communicator world, Collectives on, byte[] input, Op op) {
    byte[] own = input.clone();
    on.allReduce(Span.of(own, 0, Datatype.DOUBLE, own.length / 8), op);
    byte[] first = own.clone();
    world.broadcast(Span.of(first), 0);
    assertThat(Arrays.mismatch(own, first))
        .as("the first of %d bytes of %s that differs from rank 0's", own.length, op)
        .isEqualTo(-1);
    return own;
  }

  @Case(ranks = {1, 2, 3, 8})
  static void scalars(Communicator world) {
    int size = world.size();
    for (int i = 0; i < Effort.rounds(100); i++) {
      assertThat(world.allReduceDouble(world.rank() + 0.5, Op.SUM)).isEqualTo(size * size / 2.0);
      assertThat(world.allReduceDouble(i - world.rank(), Op.MIN)).isEqualTo(i - size + 1.0);
      assertThat(world.allReduceLong(1L << (40 + world.rank()), Op.BITWISE_OR))
          .isEqualTo(((1L << size) - 1) << 40);
    }
  }
}
