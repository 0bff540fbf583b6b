package io.verbena.conformance;

import static io.verbena.Datatype.BOOLEAN;
import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.CHAR;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.DOUBLE_COMPLEX;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.Datatype.SHORT;
import static io.verbena.conformance.Layout.CONTIGUOUS;
import static io.verbena.conformance.Layout.STRIDED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What accumulating accesses compute and fetch, and in which order, with one origin at a time. */
final class AccumulateCases {
  private AccumulateCases() {}

  /** Each form combines input 1 of the model into a target that holds input 0. */
  private static void combine(
      Communicator world, Buffers buffers, Parts parts, ReductionModel model, int turn) {
    Window window = parts.window;
    Op op = model.op();
    int count = model.count();
    Layout there = turn % 3 == 2 ? Layout.BLOCKS : CONTIGUOUS;
    Layout here = turn % 4 == 3 ? STRIDED : CONTIGUOUS;
    Datatype type = there.datatype(model.element(), count);
    int items = there.items(count);
    byte[] before = input(model, 0);
    Region own = parts.own(there, count).fill(before);
    Region data = buffers.region(origin(turn), model.element(), here, count).fill(input(model, 1));
    Region result = buffers.region(origin(turn / 4), model.element(), here, count);
    boolean fetches = op == Op.NO_OP || turn % 5 >= 2;
    Synchronisation.number(turn / 2)
        .run(
            world,
            window,
            turn % 11 == 0 ? 0 : 1,
            target -> {
              long at = parts.at(target, 0);
              if (there != CONTIGUOUS && fetches) {
                window.getAccumulate(data.span(), result.span(), target, at, type, items, op);
              } else if (there != CONTIGUOUS) {
                window.accumulate(data.span(), target, at, type, items, op);
              } else if (!fetches) {
                window.accumulate(data.span(), target, at, op);
              } else if (count == 1 && here == CONTIGUOUS) {
                window.fetchAndOp(data.span(), result.span(), target, at, op);
              } else {
                window.getAccumulate(data.span(), result.span(), target, at, op);
              }
            });
    try {
      own.expect(op == Op.NO_OP ? before : op == Op.REPLACE ? input(model, 1) : model.result());
      data.expect(input(model, 1));
      if (fetches) {
        result.expect(before);
      }
    } catch (AssertionError wrong) {
      throw new AssertionError(model + " in turn " + turn + ": " + wrong.getMessage(), wrong);
    }
  }

  /** The model has values only for the operations that reduce. */
  private static byte[] input(ReductionModel model, int rank) {
    if (ReductionModel.isDefined(model.op(), model.element())) {
      return model.input(rank);
    }
    int start = Payload.start(rank);
    int bytes = model.count() * (int) model.element().size();
    return Arrays.copyOfRange(Payload.pool(model.element()), start, start + bytes);
  }

  private static Storage origin(int turn) {
    return Cycle.pick(Storage.WRITABLE.toArray(Storage[]::new), turn * 7 + turn / 16);
  }

  private static boolean isDefined(Op op, Datatype element) {
    return op == Op.REPLACE || op == Op.NO_OP || ReductionModel.isDefined(op, element);
  }

  @Case
  static void everyOpOnEveryElement(Communicator world, Buffers buffers, Storage.Main main) {
    int turn = main.name().length();
    for (Datatype element : Buffers.ELEMENTS) {
      Parts parts = Parts.created(world, buffers.slab(main.storage, element, 120), 120);
      for (Op op : Effort.sample(List.of(Op.values()))) {
        if (isDefined(op, element)) {
          int count = ++turn % 2 == 0 ? 1 : 67;
          combine(world, buffers, parts, new ReductionModel(element, op, 2, count), turn / 2);
        }
      }
      parts.window.close();
    }
  }

  @Case
  static void fromNothingToAMegabyte(Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, DOUBLE, 220_000);
    int turn = backing.name().hashCode() & 0xff;
    for (int count : new int[] {0, 1, 2, 1023, 1025, 2049, 8200, 8200, 131_073}) {
      combine(world, buffers, parts, new ReductionModel(DOUBLE, Op.SUM, 2, count), turn++);
    }
    parts.window.close();
  }

  @Case
  static void atOddAddresses(Communicator world, Buffers buffers) {
    int turn = 0;
    for (Storage storage : Storage.WRITABLE) {
      if (storage.name().startsWith("UNALIGNED")) {
        Parts parts = Parts.created(world, buffers.slab(storage, LONG, 5000), 5000);
        for (int count : new int[] {1, 1, 2500}) {
          combine(world, buffers, parts, new ReductionModel(LONG, Op.SUM, 2, count), turn++);
        }
        parts.window.close();
      }
    }
  }

  @Case
  static void callsThatReturnALong(Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, LONG, 3);
    Window window = parts.window;
    Synchronisation.number(backing.name().length())
        .run(
            world,
            window,
            target -> {
              long at = parts.at(target, 1);
              assertThat(window.fetchAndAdd(target, at, Long.MAX_VALUE)).isZero();
              assertThat(window.fetchAndAdd(target, at, 3)).isEqualTo(Long.MAX_VALUE);
              assertThat(window.compareAndSwapLong(target, at, 2, 9)).isEqualTo(Long.MIN_VALUE + 2);
              assertThat(window.compareAndSwapLong(target, at, Long.MIN_VALUE + 2, -6))
                  .isEqualTo(Long.MIN_VALUE + 2);
              assertThat(window.fetchAndOpLong(target, at, 99, Op.NO_OP)).isEqualTo(-6);
              assertThat(window.fetchAndOpLong(target, at, 4, Op.MAX)).isEqualTo(-6);
              assertThat(window.fetchAndOpLong(target, at, -3, Op.PRODUCT)).isEqualTo(4);
              assertThat(window.fetchAndOpLong(target, at, 0xff, Op.BITWISE_AND)).isEqualTo(-12);
              assertThat(window.fetchAndOpLong(target, at, 7, Op.LOGICAL_AND)).isEqualTo(0xf4);
              assertThat(window.fetchAndOpLong(target, at, 50, Op.REPLACE)).isEqualTo(1);
              assertThat(window.fetchAndAdd(target, at, -8)).isEqualTo(50);
            });
    assertThat(new long[] {parts.load(0), parts.load(1), parts.load(2)}).containsExactly(0, 42, 0);
    window.close();
  }

  @Case
  static void compareAndSwapOnEveryInteger(Communicator world, Buffers buffers, Storage.Main main) {
    int turn = 0;
    for (Datatype element : List.of(BYTE, BOOLEAN, CHAR, SHORT, INT, LONG)) {
      Parts parts = Parts.created(world, buffers.slab(main.storage, element, 1), 1);
      byte[] first = new byte[(int) element.size()];
      Arrays.fill(first, (byte) (element.equals(BOOLEAN) ? 1 : 0x93));
      // The two differ in one bit of the top byte, which a narrower comparison would miss.
      byte[] second = first.clone();
      second[second.length - 1] ^= 1;
      for (boolean matches : new boolean[] {false, true}) {
        Region own = parts.own(CONTIGUOUS, 1).fill(first);
        Span expected =
            buffers
                .region(origin(turn++), element, CONTIGUOUS, 1)
                .fill(matches ? first : second)
                .span();
        Span replacement =
            buffers.region(origin(turn++), element, CONTIGUOUS, 1).fill(second).span();
        Region result = buffers.region(origin(turn++), element, CONTIGUOUS, 1);
        Synchronisation.number(turn / 3)
            .run(
                world,
                parts.window,
                to -> parts.window.compareAndSwap(expected, replacement, result.span(), to, 0));
        result.expect(first);
        own.expect(matches ? second : first);
      }
      parts.window.close();
    }
  }

  @Case
  static void noOpIgnoresItsData(Communicator world) {
    Window window = world.createWindow(Span.of(new int[] {4, 5, 6}));
    int[] fetched = new int[6];
    Synchronisation.FENCE.run(
        world,
        window,
        target -> {
          window.getAccumulate(Span.empty(), Span.of(fetched, 0, 3), target, 0, Op.NO_OP);
          window.fetchAndOp(Span.empty(), Span.of(fetched, 3, 1), target, 1, Op.NO_OP);
          Span last = Span.of(fetched, 4, 2);
          window.getAccumulate(
              Span.of(new double[9]), last, target, 0, INT.vector(2, 1, 2), 1, Op.NO_OP);
        });
    window.close();
    assertThat(fetched).containsExactly(4, 5, 6, 5, 4, 6);
  }

  /** Each pair has a gap at the target, and no frame may end inside one. */
  @Case
  static void pairsKeepTheGreatestWithItsLeastIndex(
      Communicator world, Buffers buffers, Backing backing) {
    int count = 3001;
    Datatype pair = Datatype.SHORT_INT;
    Parts parts = backing.open(world, buffers, BYTE, 8 * count);
    MemorySegment memory = parts.memory();
    MemorySegment data = MemorySegment.ofArray(new byte[8 * count]);
    MemorySegment fetched = MemorySegment.ofArray(new byte[8 * count]);
    for (int i = 0; i < count; i++) {
      setPair(memory, i, 1, 500);
      setPair(data, i, i % 3, i % 1000);
    }
    Synchronisation.FENCE.run(
        world,
        parts.window,
        to ->
            parts.window.getAccumulate(
                Span.of(data, pair),
                Span.of(fetched, pair),
                to,
                parts.at(to, 0),
                pair,
                count,
                Op.MAX_LOCATION));
    MemorySegment expected = MemorySegment.ofArray(new byte[8 * count]);
    IntStream.range(0, count).forEach(i -> setPair(expected, i, 1, 500));
    assertThat(fetched.mismatch(expected)).isEqualTo(-1);
    IntStream.range(0, count)
        .filter(i -> i % 3 == 2 || (i % 3 == 1 && i % 1000 < 500))
        .forEach(i -> setPair(expected, i, i % 3, i % 1000));
    assertThat(memory.asSlice(0, 8L * count).mismatch(expected)).isEqualTo(-1);
    parts.window.close();
  }

  private static void setPair(MemorySegment pairs, int place, int value, int index) {
    pairs.set(JAVA_SHORT_UNALIGNED, 8L * place, (short) value);
    pairs.set(JAVA_INT_UNALIGNED, 8L * place + 4, index);
  }

  /** A loop of compare-and-swaps that compared values and not bits would never end on a NaN. */
  @Case
  static void floatingPointAsInJava(Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, DOUBLE, 6);
    double[] before = {Double.NaN, 1, -0.0, 0.0, 1.5, 2};
    parts.memory().copyFrom(MemorySegment.ofArray(before));
    Window window = parts.window;
    Synchronisation.FENCE.run(
        world,
        window,
        to -> {
          window.accumulate(Span.of(new double[] {1}), to, parts.at(to, 0), Op.SUM);
          window.accumulate(Span.of(new double[] {Double.NaN}), to, parts.at(to, 1), Op.MAX);
          window.accumulate(Span.of(new double[] {0.0}), to, parts.at(to, 2), Op.MAX);
          window.accumulate(Span.of(new double[] {-0.0}), to, parts.at(to, 3), Op.REPLACE);
          Span complex = Span.of(new double[] {0.25, -3}, 0, DOUBLE_COMPLEX, 1);
          window.accumulate(complex, to, parts.at(to, 4), Op.SUM);
        });
    double[] after = parts.memory().asSlice(0, 48).toArray(JAVA_DOUBLE);
    assertThat(Arrays.toString(after)).isEqualTo("[NaN, NaN, 0.0, -0.0, 1.75, -1.0]");
    window.close();
  }

  /**
   * Long accesses are followed by short ones that could overtake them, and single longs, which an
   * adapter may apply, by those that it cannot. Nothing is flushed in between.
   */
  @Case
  static void thoseOfOneOriginTakeEffectInOrder(
      Communicator world, Buffers buffers, Backing backing) {
    int count = 20_000;
    Parts parts = backing.open(world, buffers, LONG, count);
    Window window = parts.window;
    long[] threes = new long[count];
    Arrays.fill(threes, 3);
    long[] all = new long[count];
    long[] seen = new long[5];
    Span one = Span.of(new long[] {1});
    Synchronisation.ALL_LOCKS.run(
        world,
        window,
        to -> {
          long last = parts.at(to, count - 1);
          for (int i = 0; i < 40; i++) {
            window.accumulate(one, to, last, Op.SUM);
          }
          window.compareAndSwap(Span.of(new long[] {40}), one, Span.of(seen, 0, 1), to, last);
          window.accumulate(one, to, last, Op.SUM);
          window.accumulate(Span.of(threes), to, parts.at(to, 0), Op.PRODUCT);
          window.fetchAndOp(one, Span.of(seen, 1, 1), to, last, Op.SUM);
          window.getAccumulate(Span.empty(), Span.of(all), to, parts.at(to, 0), Op.NO_OP);
          window.fetchAndOp(one, Span.of(seen, 2, 1), to, last, Op.REPLACE);
          window.accumulate(Span.of(threes), to, parts.at(to, 0), Op.SUM);
          seen[3] = window.fetchAndAdd(to, last, 10);
          window.accumulate(Span.of(threes, 0, 2), to, last, LONG.vector(2, 1, -5), 1, Op.PRODUCT);
          seen[4] = window.compareAndSwapLong(to, last, 42, 43);
        });
    assertThat(seen).containsExactly(40, 6, 7, 4, 42);
    assertThat(all[count - 1]).isEqualTo(7);
    assertThat(parts.load(count - 1)).isEqualTo(43);
    window.close();
  }
}
