package io.verbena.bench.compare;

import io.verbena.bench.Benchmark;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What carries the messages, and the rows on which the speed targets judge it. */
enum Transport {
  SHM,
  TCP;

  /**
   * The judged rows of messages, or of one-sided accesses, with this kind of buffer in those that
   * do not have one of their own.
   */
  List<Row> judgedRows(BufferKind kind, boolean oneSided) {
    return Arrays.stream(Benchmark.values())
        .filter(benchmark -> benchmark.isOneSided() == oneSided)
        .flatMap(benchmark -> benchmark.rows(List.of(), List.of()).stream())
        .filter(row -> judges(row) && (row.kind() == kind || hasOwnKind(row)))
        .toList();
  }

  private boolean judges(Row row) {
    return switch (row.benchmark()) {
      case LATENCY -> this == SHM || row.bytes() == 8;
      case FRESH -> this == SHM || row.bytes() >= 256 << 10;
      case ECHO, STREAM, FETCHADD, FETCHOP -> true;
      case STRIDED, MATCHING -> this == SHM;
      case PUT -> row.bytes() == 8 || (this == SHM && row.bytes() == 1 << 20);
      case GET -> row.bytes() == 8;
      case BARRIER, BROADCAST, ALLREDUCE, ACCUMULATE, PUTSTREAM, LOCKPUT -> false;
    };
  }

  /** In shared memory each kind of buffer takes another path, and echo has a row for each. */
  private boolean hasOwnKind(Row row) {
    return !row.benchmark().hasBuffer() || (this == SHM && row.benchmark() == Benchmark.ECHO);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
