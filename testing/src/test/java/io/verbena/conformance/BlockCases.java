package io.verbena.conformance;

import static io.verbena.Datatype.INT;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.verbena.Blocks;
import io.verbena.Collectives;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Ways to cut a buffer into blocks, with the results written out. */
final class BlockCases {
  private BlockCases() {}

  @Case(ranks = {1, 2, 3, 4})
  static void longsFromPlainArrays(Communicator world) {
    int size = world.size();
    int count = 16_384;
    long first = (long) world.rank() * count * size;
    long[] data = LongStream.range(first, first + (long) count * size).toArray();
    long[] result = new long[data.length];
    long[] expected = new long[data.length];
    int[] counts = new int[size];
    Arrays.fill(counts, count);

    world.allToAllv(Blocks.of(Span.of(data), counts), Blocks.of(Span.of(result), counts));
    Arrays.setAll(expected, at -> ((long) (at / count) * size + world.rank()) * count + at % count);
    assertThat(Arrays.mismatch(result, expected)).isEqualTo(-1);

    world.allGatherv(Span.of(data, 0, count), Blocks.of(Span.of(result), counts));
    Arrays.setAll(expected, at -> (long) (at / count) * size * count + at % count);
    assertThat(Arrays.mismatch(result, expected)).isEqualTo(-1);
  }

  @Case
  static void blocksShorterThanTheirRoom(Communicator world, Form form) {
    int[] data = {10 * world.rank(), 10 * world.rank() + 1};
    int[] result = {-1, -1, -1, -1};
    form.collectives(world)
        .allToAllv(
            Blocks.of(Span.of(data), new int[] {1, 1}),
            Blocks.of(Span.of(result), new int[] {2, 2}, new int[] {0, 2}));
    assertThat(result).containsExactly(world.rank(), -1, 10 + world.rank(), -1);
  }

  @Case(ranks = {3, 5})
  static void evenSharesGoOutAndComeBack(Communicator world) {
    for (int length : new int[] {2, 17}) {
      int[] all = world.rank() == 1 ? IntStream.range(0, length).toArray() : new int[length];
      Blocks shares = Blocks.even(Span.of(all), world.size());
      int start = (int) shares.displacement(world.rank());
      int[] mine = new int[(int) shares.count(world.rank())];
      world.scatterv(shares, Span.of(mine), 1);
      assertThat(mine).isEqualTo(IntStream.range(start, start + mine.length).toArray());

      Arrays.setAll(mine, index -> -mine[index]);
      world.allGatherv(Span.of(mine), shares);
      assertThat(all).isEqualTo(IntStream.range(0, length).map(value -> -value).toArray());

      world.reduceScatterv(shares, Span.of(mine), Op.SUM);
      assertThat(mine)
          .isEqualTo(
              IntStream.range(start, start + mine.length).map(at -> -at * world.size()).toArray());
    }
  }

  /** The blocks are columns, which interleave: their extent is far less than their reach. */
  @Case(ranks = {2, 5})
  static void columnsOfAMatrix(Communicator world) {
    int size = world.size();
    int turn = 0;
    for (int rows : new int[] {1, 7, 20_001}) {
      Collectives on = Cycle.pick(Form.values(), turn++).collectives(world);
      Datatype column = INT.vector(rows, 1, size).resized(0, 4);
      int[] numbered = IntStream.range(0, rows * size).toArray();
      int[] own = IntStream.range(0, rows).map(row -> row * size + world.rank()).toArray();
      int[] mine = new int[rows];
      on.scatter(Span.of(numbered, 0, column, size), Span.of(mine), size - 1);
      assertThat(Arrays.mismatch(mine, own)).isEqualTo(-1);

      int[] matrix = new int[rows * size];
      Span columns = Span.of(matrix, 0, column, size);
      on.allGather(Span.of(mine), columns);
      assertThat(Arrays.mismatch(matrix, numbered)).isEqualTo(-1);

      on.allToAll(columns);
      int[] repeated = IntStream.range(0, rows * size).map(at -> own[at / size]).toArray();
      assertThat(Arrays.mismatch(matrix, repeated)).isEqualTo(-1);

      on.gather(Span.of(mine), columns, 1);
      assertThat(Arrays.mismatch(matrix, world.rank() == 1 ? numbered : repeated)).isEqualTo(-1);
    }
  }

  @Case(ranks = 3)
  static void blocksThatAreSentMayOverlap(Communicator world) {
    int[] mine = new int[2];
    world.scatterv(
        Blocks.of(Span.of(new int[] {5, 6, 7}), new int[] {2, 2, 2}, new int[] {1, 0, 1}),
        Span.of(mine),
        0);
    assertThat(mine).isEqualTo(world.rank() == 1 ? new int[] {5, 6} : new int[] {6, 7});
  }

  @Case(ranks = 3)
  static void oneFittedRoomServesManyCalls(Communicator world) {
    int[] room = new int[12];
    Blocks fitted = Blocks.fitted(Span.of(room));
    for (int step : new int[] {3, 0, 1}) {
      int[] mine = new int[step * world.rank()];
      Arrays.fill(mine, step + world.rank());
      world.allGatherv(Span.of(mine), fitted);
      assertThat(fitted.counts()).containsExactly(0, step, 2L * step);
      for (int index = 0; index < fitted.total(); index++) {
        assertThat(room[index]).isEqualTo(step + (index < step ? 1 : 2));
      }
    }
  }

  @Case(ranks = 3)
  static void fittedRoomThatIsTooSmall(Communicator world, Form form) {
    for (int count : new int[] {2, 40_000}) {
      Span data = Span.of(new int[count]);
      int[] room = new int[3 * count];
      Arrays.fill(room, -1);
      Blocks fitted = Blocks.fitted(Span.of(room, 0, room.length - 1));
      // A rank may hear of another's failure before its own room is full.
      assertThatExceptionOfType(MpiException.class)
          .isThrownBy(() -> form.collectives(world).allGatherv(data, fitted))
          .extracting(MpiException::kind)
          .isIn(ErrorKind.TRUNCATE, ErrorKind.MISMATCH);
      assertThat(room[room.length - 1]).isEqualTo(-1);
      expectUsable(world);
    }
  }
}
