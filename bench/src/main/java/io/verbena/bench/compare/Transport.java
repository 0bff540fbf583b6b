package io.verbena.bench.compare;

import io.verbena.bench.Benchmark;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Family;
import io.verbena.bench.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What carries the messages, and the rows on which the speed targets judge it. */
enum Transport {
  SHM,
  TCP;

  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;

  /** The job whose collectives are judged with more ranks than cores. */
  private static final int CROWD = 8;

  /** The judged rows of a family, with this kind of buffer in those that have none of their own. */
  List<Row> judgedRows(BufferKind kind, Family family, int ranks) {
    return Arrays.stream(Benchmark.values())
        .filter(benchmark -> benchmark.family() == family)
        .flatMap(benchmark -> benchmark.rows(List.of(), List.of()).stream())
        .filter(row -> ranks == 2 ? judgesPair(row) : ranks == CROWD && judgesCrowd(row))
        .filter(row -> row.kind() == kind || hasOwnKind(row))
        .toList();
  }

  private boolean judgesPair(Row row) {
    long bytes = row.bytes();
    return switch (row.benchmark()) {
      case LATENCY -> this == SHM || bytes == 8;
      case FRESH -> this == SHM || bytes >= 256 * KIB;
      case ECHO, STREAM, FETCHADD, FETCHOP -> true;
      case STRIDED, MATCHING, BARRIER, WRITEALL, READALL, SUBARRAY -> this == SHM;
      case PUT -> bytes == 8 || (this == SHM && bytes == MIB);
      case GET -> bytes == 8;
      case BROADCAST -> this == SHM && bytes == MIB;
      case ALLTOALL -> this == SHM && bytes == 64 * KIB;
      case ALLREDUCE -> bytes == 8 || bytes == 4 * MIB || (this == SHM && bytes == 64 * KIB);
      default -> false;
    };
  }

  private boolean judgesCrowd(Row row) {
    return this == SHM
        && switch (row.benchmark()) {
          case BARRIER -> true;
          case BROADCAST -> row.bytes() == MIB;
          case ALLTOALL -> row.bytes() == KIB;
          case ALLREDUCE -> row.bytes() == 8 || row.bytes() == MIB;
          default -> false;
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
