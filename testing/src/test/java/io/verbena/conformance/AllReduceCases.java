package io.verbena.conformance;

import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Reductions whose result every rank gets. */
final class AllReduceCases {
  private AllReduceCases() {}

  /** Each rank picks its own kinds of buffer and layouts. */
  private static void reduce(
      Communicator world, Buffers buffers, Form form, ReductionModel model, boolean inPlace) {
    Random random = new Random(model.count() + 31L * world.rank() + model.op().name().hashCode());
    Supplier<Region> regions =
        () ->
            buffers.region(
                Storage.Main.number(random.nextInt(3)),
                model.element(),
                random.nextInt(3) == 0 ? Layout.STRIDED : Layout.CONTIGUOUS,
                model.count());
    Region data = regions.get();
    reduce(world, form, model, data, inPlace ? data : regions.get());
  }

  private static void reduce(
      Communicator world, Form form, ReductionModel model, Region data, Region result) {
    byte[] input = model.input(world.rank());
    result.clear();
    form.allReduce(world, data.fill(input).span(), result.span(), model.op());
    try {
      result.expect(model.result());
      if (!data.equals(result)) {
        data.expect(input);
      }
    } catch (AssertionError wrong) {
      throw new AssertionError(model + ": " + wrong.getMessage(), wrong);
    }
  }

  @Case(ranks = {1, 2, 3, 4, 5, 8})
  static void everyOpOnEveryElement(Communicator world, Buffers buffers) {
    int turn = 0;
    for (Datatype element : Buffers.ELEMENTS) {
      for (Op op : Op.values()) {
        for (int count : ReductionModel.isDefined(op, element) ? new int[] {1, 67} : new int[0]) {
          ReductionModel model = new ReductionModel(element, op, world.size(), count);
          reduce(world, buffers, Cycle.pick(Form.values(), turn), model, turn++ % 5 < 2);
        }
      }
    }
  }

  @Case(ranks = {1, 2, 3, 4, 5, 8})
  static void fromNothingToMegabytes(Communicator world, Buffers buffers, Form form) {
    for (int count : new int[] {0, 1, 2, 7, 125, 2501, 37_501}) {
      ReductionModel model = new ReductionModel(DOUBLE, Op.SUM, world.size(), count);
      reduce(world, buffers, form, model, false);
      reduce(world, buffers, form, model, true);
    }
    ReductionModel large = new ReductionModel(LONG, Op.SUM, world.size(), 400_003);
    reduce(world, buffers, form, large, form == Form.ASYNC);
  }

  @Case(ranks = {2, 3})
  static void atEverySize(Communicator world, Buffers buffers, Storage.Main main) {
    Slab data = buffers.slab(main.storage, INT, 1 << 17);
    Slab results = buffers.slab(main.storage, INT, 1 << 17);
    for (int count : Sizes.sweepCounts(INT)) {
      if (count <= 1 << 17) {
        Region in = data.region(Layout.CONTIGUOUS, count);
        Region out = count % 3 == 0 ? in : results.region(Layout.CONTIGUOUS, count);
        reduce(world, Form.BLOCKING, new ReductionModel(INT, Op.SUM, world.size(), count), in, out);
      }
    }
  }

  @Case(ranks = 3)
  static void withEveryBufferKind(Communicator world, Buffers buffers) {
    int turn = 0;
    for (Storage storage : Storage.values()) {
      for (int count : new int[] {3, 30_001}) {
        Storage writable = storage.isWritable() ? storage : Storage.ARRAY;
        reduce(
            world,
            Cycle.pick(Form.values(), turn++),
            new ReductionModel(INT, Op.MAX, 3, count),
            buffers.region(storage, INT, Layout.CONTIGUOUS, count),
            buffers.region(writable, INT, Layout.CONTIGUOUS, count));
      }
    }
  }

  @Case(ranks = {2, 3, 4})
  static void persistentRunsSeeFreshData(Communicator world) {
    for (int count : new int[] {1, 50_000}) {
      long[] data = new long[count];
      long[] result = new long[count];
      try (PersistentRequest max =
          world.persistent().allReduce(Span.of(data), Span.of(result), Op.MAX)) {
        for (int run = 0; run < 20; run++) {
          Arrays.fill(data, world.rank() - 10L * run);
          max.start();
          max.await();
          assertThat(LongStream.of(result).distinct())
              .containsExactly(world.size() - 1 - 10L * run);
        }
      }
    }
  }

  /** Sums round by their order, and the extremes of NaNs and signed zeros depend on it too. */
  @Case(ranks = {2, 3, 4, 5, 8})
  static void allRanksGetTheSameBits(Communicator world, Form form) {
    Random random = new Random(world.rank());
    for (Op op : EnumSet.range(Op.SUM, Op.MAX)) {
      for (int count : new int[] {6, 200, 20_001}) {
        double[] values = new double[count];
        Arrays.setAll(values, _ -> Math.scalb(random.nextGaussian(), random.nextInt(40)));
        values[0] = world.rank() % 2 == 0 ? 0.0 : -0.0;
        values[1] = Double.longBitsToDouble(0x7ff8_0000_0000_0001L + world.rank());
        values[2] = world.rank() == 1 ? Double.NaN : 1;
        Span span = Span.of(values);
        form.allReduce(world, span, span, op);
        double[] first = values.clone();
        world.broadcast(Span.of(first), 0);
        assertThat(MemorySegment.ofArray(values).mismatch(MemorySegment.ofArray(first)))
            .as("the first byte of %d of %s that differs from rank 0's", count, op)
            .isEqualTo(-1);
      }
    }
  }

  @Case(ranks = {1, 2, 3, 4, 5, 8})
  static void scalars(Communicator world) {
    int size = world.size();
    for (int i = 0; i < Effort.rounds(100); i++) {
      assertThat(world.allReduceDouble(world.rank() + 0.5, Op.SUM)).isEqualTo(size * size / 2.0);
      assertThat(world.allReduceDouble(i - world.rank(), Op.MIN)).isEqualTo(i - size + 1.0);
      assertThat(world.allReduceLong(1L << (40 + world.rank()), Op.BITWISE_OR))
          .isEqualTo(((1L << size) - 1) << 40);
    }
  }

  /** (1 + 2i)(1 + 2i) is -3 + 4i. Multiplying the parts apart would give 1 + 4i. */
  @Case
  static void complexProductIsRightOrRefused(Communicator world) {
    double[] value = {1, 2};
    Span span = Span.of(value, 0, Datatype.DOUBLE_COMPLEX, 1);
    try {
      world.allReduce(span, Op.PRODUCT);
      assertThat(value).containsExactly(-3, 4);
    } catch (MpiException refused) {
      assertThat(refused.kind()).isEqualTo(ErrorKind.OP);
    }
  }
}
