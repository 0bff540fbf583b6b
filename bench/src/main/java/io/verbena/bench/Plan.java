package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Span;
import java.util.ArrayList;
import java.util.List;

/**
 * What a job is to measure. Rank 0 alone reads the command line, so that a mistake is told once,
 * and so that the parser is no part of the other ranks' memory.
 */
@SuppressWarnings("EnumOrdinal") // Every rank runs the same classes.
record Plan(boolean memory, List<Row> rows, double batchSeconds) {
  static final Plan NOTHING = new Plan(false, List.of(), 0);

  /** Without the rows that the API has no calls or buffers for. Some must be left. */
  Plan offeredBy(Calls<?, ?> calls) {
    List<Row> offered = rows.stream().filter(calls::offers).toList();
    if (offered.isEmpty() && !rows.isEmpty()) {
      throw new IllegalArgumentException(rows.getFirst() + " is not measured through this dialect");
    }
    return new Plan(memory, offered, batchSeconds);
  }

  /** Collectively gives every rank the plan of rank 0. */
  Plan broadcast(Communicator world) {
    long[] head = {memory ? 1 : 0, rows.size(), Double.doubleToLongBits(batchSeconds)};
    world.broadcast(Span.of(head), 0);
    List<Row> shared = new ArrayList<>();
    for (int index = 0; index < head[1]; index++) {
      long[] fields = world.rank() == 0 ? fields(rows.get(index)) : new long[3];
      world.broadcast(Span.of(fields), 0);
      shared.add(
          new Row(
              Benchmark.values()[(int) fields[0]],
              fields[1],
              BufferKind.values()[(int) fields[2]]));
    }
    return new Plan(head[0] == 1, shared, Double.longBitsToDouble(head[2]));
  }

  private static long[] fields(Row row) {
    return new long[] {row.benchmark().ordinal(), row.bytes(), row.kind().ordinal()};
  }
}
