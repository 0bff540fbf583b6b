package io.verbena.bench;

import static io.verbena.bench.BufferKind.ARENA;
import static io.verbena.bench.BufferKind.ARRAY;
import static io.verbena.bench.BufferKind.NATIVE;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** The timed benchmarks and their standard rows. Immutable. */
public enum Benchmark {
  LATENCY,
  FRESH,
  ECHO,
  STREAM,
  STRIDED,
  MATCHING,
  BARRIER,
  BROADCAST,
  GATHER,
  GATHERV,
  SCATTER,
  SCATTERV,
  ALLGATHER,
  ALLGATHERV,
  ALLTOALL,
  ALLTOALLV,
  REDUCE,
  ALLREDUCE,
  REDUCESCATTER,
  SCAN,
  EXSCAN,
  PUT,
  GET,
  FETCHADD,
  FETCHOP,
  ACCUMULATE,
  PUTSTREAM,
  LOCKPUT,
  WRITEALL,
  READALL,
  SUBARRAY,
  FILEWRITE,
  CHANNELWRITE,
  FILEREAD,
  CHANNELREAD;

  private static final long KIB = 1 << 10;
  private static final long MIB = 1 << 20;
  private static final long LARGEST_BUFFER = 1 << 30;

  /** The rows for these sizes and kinds. An empty list stands for the standard ones. */
  public List<Row> rows(List<Long> sizes, List<BufferKind> kinds) {
    boolean fixed = this == MATCHING || this == FETCHOP || !hasBuffer();
    List<Row> rows = new ArrayList<>();
    for (long size : sizes.isEmpty() || fixed ? standardSizes() : sizes) {
      for (BufferKind kind : kinds.isEmpty() || !hasBuffer() ? standardKinds(size) : kinds) {
        rows.add(new Row(this, messageBytes(size), kind));
      }
    }
    return rows;
  }

  public Family family() {
    if (EnumSet.range(BARRIER, EXSCAN).contains(this)) {
      return Family.COLLECTIVES;
    }
    if (EnumSet.range(WRITEALL, CHANNELREAD).contains(this)) {
      return Family.FILES;
    }
    return isOneSided() ? Family.ONE_SIDED : Family.MESSAGES;
  }

  boolean isInEveryDialect() {
    return EnumSet.range(LATENCY, ALLREDUCE).contains(this);
  }

  public boolean isOneSided() {
    return EnumSet.range(PUT, LOCKPUT).contains(this);
  }

  /** If not, it has one row, which is listed under {@link BufferKind#ARENA}. */
  public boolean hasBuffer() {
    return this != BARRIER && this != FETCHADD;
  }

  /** Whether a collective's data has a block for each rank. */
  boolean givesToEach() {
    return EnumSet.of(SCATTER, SCATTERV, ALLTOALL, ALLTOALLV, REDUCESCATTER).contains(this);
  }

  /** Whether its result has. */
  boolean getsFromEach() {
    return EnumSet.of(GATHER, GATHERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV).contains(this);
  }

  Exercise open(Workbench bench) {
    return switch (this) {
      case LATENCY -> new Latency(bench);
      case FRESH -> new Fresh(bench);
      case ECHO -> new Echo(bench);
      case STREAM -> new Stream(bench);
      case STRIDED -> new Strided(bench);
      case MATCHING -> new Matching(bench);
      case PUT -> new Put(bench);
      case GET -> new Get(bench);
      case FETCHADD -> new FetchAdd(bench);
      case FETCHOP -> new FetchOp(bench);
      case ACCUMULATE -> new Accumulate(bench);
      case PUTSTREAM -> new PutStream(bench);
      case LOCKPUT -> new LockPut(bench);
      default -> family() == Family.FILES ? new FileExercise(bench) : new Collective(bench);
    };
  }

  private List<Long> standardSizes() {
    return switch (this) {
      case LATENCY -> List.of(8L, KIB);
      case FRESH -> List.of(16 * KIB, 256 * KIB, 4 * MIB);
      case ECHO -> List.of(256 * KIB, 4 * MIB);
      case STREAM -> List.of(8L, 64 * KIB);
      case STRIDED -> List.of(256 * KIB);
      case MATCHING, FETCHADD, FETCHOP, PUTSTREAM, LOCKPUT -> List.of(8L);
      case BARRIER -> List.of(0L);
      case BROADCAST -> List.of(8L, MIB);
      case GATHER, GATHERV, SCATTER, SCATTERV, ALLGATHER, ALLGATHERV -> List.of(8L, 64 * KIB);
      case ALLTOALL, ALLTOALLV -> List.of(KIB, 64 * KIB);
      case REDUCE, REDUCESCATTER, SCAN, EXSCAN -> List.of(8L, 64 * KIB);
      case ALLREDUCE -> List.of(8L, 64 * KIB, MIB, 4 * MIB);
      case PUT, GET -> List.of(8L, KIB, 64 * KIB, MIB);
      case ACCUMULATE -> List.of(8L, MIB);
      case WRITEALL, READALL, SUBARRAY -> List.of(4 * MIB);
      case FILEWRITE, CHANNELWRITE, FILEREAD, CHANNELREAD -> List.of(64 * KIB, 4 * MIB);
    };
  }

  private List<BufferKind> standardKinds(long size) {
    if (!hasBuffer()) {
      return List.of(ARENA);
    }
    return this == ECHO && size == 256 * KIB
        ? List.of(ARENA, NATIVE, ARRAY)
        : List.of(ARENA, ARRAY);
  }

  /** Throws {@link IllegalArgumentException} unless a job of so many ranks can run that size. */
  void check(long size, int ranks) {
    if (family() != Family.COLLECTIVES && family() != Family.FILES && ranks != 2) {
      throw new IllegalArgumentException(this + " needs exactly 2 ranks, but the job has " + ranks);
    }
    long largest =
        switch (this) {
          case STREAM, PUTSTREAM -> LARGEST_BUFFER / Stream.WINDOW;
          case STRIDED -> LARGEST_BUFFER / Strided.STRIDE;
          default -> LARGEST_BUFFER / (givesToEach() || getsFromEach() ? ranks : 1);
        };
    if (size > largest) {
      throw new IllegalArgumentException(this + " takes sizes up to " + largest + ", not " + size);
    }
  }

  private long messageBytes(long size) {
    long grain =
        switch (this) {
          case WRITEALL, READALL -> FileExercise.BLOCK;
          case SUBARRAY -> FileExercise.PLANE;
          case STRIDED, ACCUMULATE, REDUCE, ALLREDUCE, REDUCESCATTER, SCAN, EXSCAN -> Double.BYTES;
          default -> family() == Family.FILES ? Double.BYTES : 1;
        };
    return grain == 1 ? size : Math.max(1, size / grain) * grain;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
