package io.verbena.conformance;

import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Communicator.ROOT;
import static io.verbena.Datatype.INT;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Blocks;
import io.verbena.Collectives;
import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Mistakes in collectives. Where only one rank errs, the others never make the call: so a refusal
 * that had sent anything, or counted as a collective, would spoil what follows.
 */
final class BadCollectiveCases {
  private BadCollectiveCases() {}

  private static Span ints(int count) {
    return Span.of(new int[count]);
  }

  private static Blocks blocks(int... counts) {
    return Blocks.of(ints(Arrays.stream(counts).sum()), counts);
  }

  /** Rank 1 makes the call in each form. */
  static void refused(
      Communicator world,
      ErrorKind kind,
      String call,
      Consumer<Collectives> code,
      Object... values) {
    for (Form form : world.rank() == 1 ? Form.values() : new Form[0]) {
      assertThat(expectRefusal(kind, () -> code.accept(form.collectives(world)), values))
          .hasMessageContaining(": " + call + "(");
    }
  }

  @Case(ranks = 3)
  static void roots(Communicator world) {
    ErrorKind kind = ErrorKind.ROOT;
    for (int bad : new int[] {3, -1, NULL_RANK, ROOT}) {
      refused(world, kind, "gather", on -> on.gather(ints(1), ints(3), bad), bad);
      refused(world, kind, "gatherv", on -> on.gatherv(ints(1), blocks(1, 1, 1), bad), bad);
      refused(world, kind, "scatter", on -> on.scatter(ints(3), ints(1), bad), bad);
      refused(world, kind, "scatterv", on -> on.scatterv(blocks(1, 1, 1), ints(1), bad), bad);
      refused(world, kind, "reduce", on -> on.reduce(ints(1), Op.SUM, bad), bad);
    }
    expectUsable(world);
  }

  @Case(ranks = 3)
  static void counts(Communicator world) {
    ErrorKind kind = ErrorKind.COUNT;
    refused(world, kind, "gather", on -> on.gather(ints(2), ints(7), 1), 7);
    refused(world, kind, "gather", on -> on.gather(ints(5), ints(6), 1), 5);
    refused(world, kind, "scatter", on -> on.scatter(ints(7), ints(2), 1), 7);
    refused(world, kind, "allGather", on -> on.allGather(ints(5), ints(6)), 5);
    refused(world, kind, "allGather", on -> on.allGather(ints(7)), 7);
    refused(world, kind, "allToAll", on -> on.allToAll(ints(9), ints(6)));
    refused(world, kind, "gatherv", on -> on.gatherv(ints(1), blocks(1, 1), 1), 2, 3);
    refused(world, kind, "scatterv", on -> on.scatterv(blocks(1, 1, 1, 1), ints(1), 1), 4, 3);
    refused(world, kind, "allGatherv", on -> on.allGatherv(ints(5), blocks(1, 4, 1)), 5);
    refused(world, kind, "allToAllv", on -> on.allToAllv(blocks(1, 1, 1), blocks(1, 1)), 2, 3);
    refused(world, kind, "allToAllv", on -> on.allToAllv(blocks(1, 5, 1), blocks(1, 4, 1)), 5);
    refused(world, kind, "reduce", on -> on.reduce(ints(4), ints(5), Op.SUM, 1), 4, 5);
    refused(world, kind, "scan", on -> on.scan(ints(5), ints(4), Op.SUM), 4, 5);
    refused(world, kind, "reduceScatter", on -> on.reduceScatter(ints(7), ints(2), Op.SUM), 7);
    refused(world, kind, "reduceScatter", on -> on.reduceScatter(ints(12), ints(2), Op.SUM), 2);
    refused(
        world,
        kind,
        "reduceScatterv",
        on -> on.reduceScatterv(blocks(1, 5, 1), ints(4), Op.SUM),
        4);
    expectRefusal(kind, () -> world.reduceLocal(ints(4), ints(5), Op.SUM), 4, 5);
    expectUsable(world);
  }

  @Case(ranks = 3)
  static void buffers(Communicator world) {
    ErrorKind kind = ErrorKind.BUFFER;
    int[] ones = {1, 1, 1};
    int[] array = new int[9];
    Span front = Span.of(array, 0, 6);
    Span middle = Span.of(array, 3, 6);
    Blocks clashing = Blocks.of(ints(3), ones, new int[] {0, 2, 0});
    Blocks apart = Blocks.of(ints(9), ones, new int[] {0, 2, 4});
    Blocks fitted = Blocks.fitted(ints(9));
    Span readOnly = Span.of(MemorySegment.ofArray(new int[3]).asReadOnly(), INT);
    refused(world, kind, "gatherv", on -> on.gatherv(ints(1), clashing, 1));
    refused(world, kind, "allToAllv", on -> on.allToAllv(blocks(ones), clashing));
    refused(world, kind, "reduceScatterv", on -> on.reduceScatterv(apart, ints(1), Op.SUM));
    refused(world, ErrorKind.COUNT, "scatterv", on -> on.scatterv(fitted, ints(1), 1));
    refused(world, ErrorKind.COUNT, "allToAllv", on -> on.allToAllv(fitted));
    refused(world, kind, "allGatherv", on -> on.allGatherv(fitted));
    refused(world, kind, "allToAll", on -> on.allToAll(front, middle));
    refused(world, kind, "allGather", on -> on.allGather(Span.of(array, 4, 2), middle));
    refused(world, kind, "scan", on -> on.scan(front, middle, Op.SUM));
    refused(world, kind, "allGather", on -> on.allGather(ints(1), readOnly));
    refused(world, kind, "allToAll", on -> on.allToAll(readOnly));
    refused(
        world,
        kind,
        "allToAllv",
        on -> on.allToAllv(blocks(1, 1, 3), Blocks.of(List.of(ints(1), ints(1), readOnly))));
    refused(world, kind, "broadcast", on -> on.broadcast(null, 0));
    refused(world, kind, "gather", on -> on.gather(ints(1), null, 1));
    refused(world, kind, "gather", on -> on.gather(null, null, 0));
    refused(world, kind, "scatterv", on -> on.scatterv(null, ints(1), 1));
    refused(world, kind, "reduce", on -> on.reduce(ints(1), null, Op.SUM, 1));
    expectUsable(world);
  }

  @Case(ranks = 3)
  static void typesAndOperations(Communicator world) {
    Span floats = Span.of(new float[3]);
    refused(world, ErrorKind.TYPE, "allGather", on -> on.allGather(ints(1), floats), INT, "FLOAT");
    refused(world, ErrorKind.TYPE, "allToAll", on -> on.allToAll(ints(3), floats), INT, "FLOAT");
    refused(world, ErrorKind.TYPE, "scan", on -> on.scan(ints(3), floats, Op.SUM), INT, "FLOAT");
    ErrorKind kind = ErrorKind.OP;
    for (Op op : List.of(Op.BITWISE_OR, Op.MIN_LOCATION, Op.REPLACE, Op.NO_OP)) {
      refused(world, kind, "reduce", on -> on.reduce(floats, op, 0), op);
      refused(world, kind, "reduceScatter", on -> on.reduceScatter(floats, floats, op), op);
      refused(world, kind, "scan", on -> on.scan(floats, op), op);
      refused(world, kind, "exclusiveScan", on -> on.exclusiveScan(floats, op), op);
      expectRefusal(kind, () -> world.reduceLocal(floats, Span.of(new float[3]), op), op);
    }
    refused(
        world,
        ErrorKind.TOPOLOGY,
        "neighbourAllGather",
        on -> on.neighbourAllGather(ints(1), ints(2)));
    expectUsable(world);
  }
}
