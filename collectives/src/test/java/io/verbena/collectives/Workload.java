package io.verbena.collectives;

import static io.verbena.collectives.Simulator.require;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The data of a simulated job, and the results that MPI defines for it. */
final class Workload {
  private static final int[] NO_PARTS = {0};

  final Job job;

  /** The length of a vector, and of all blocks of a reduce-scatter. If it is zero, all is empty. */
  final int cells;

  final boolean inPlace;
  private final Kind kind;
  private final Store[] data;
  private final Store[] results;
  private final Map<Integer, int[]> layouts = new HashMap<>();
  private final Map<Long, Long> folds = new HashMap<>();

  Workload(Job job, IntUnaryOperator partsOfRank, int cells, boolean inPlace) {
    this.job = job;
    this.cells = cells;
    kind = job.kind();
    this.inPlace = inPlace || kind == Kind.ALL_TO_ALL_IN_PLACE;
    data = new Store[job.ranks()];
    results = new Store[job.ranks()];
    for (int rank = 0; rank < job.ranks(); rank++) {
      allocate(rank, partsOfRank.applyAsInt(rank));
      if (this.inPlace && data[rank].parts() > 0 && results[rank].parts() > 0) {
        overlay(rank);
      }
      Store input = kind == Kind.BROADCAST && rank == job.root() ? results[rank] : data[rank];
      for (int index = 0; index < input.offset(input.parts()); index++) {
        input.cells()[input.base() + index] = Cells.of(rank, index);
      }
    }
  }

  Store data(int rank) {
    return data[rank];
  }

  Store result(int rank) {
    return results[rank];
  }

  boolean mustKeepResult(int rank) {
    return (kind == Kind.BROADCAST && rank == job.root())
        || (kind == Kind.EXCLUSIVE_SCAN && rank == 0);
  }

  /** The cells of a rank's block, or of its part of a vector. */
  int block(int rank) {
    Team team = job.teams().get(rank);
    long size = team.size();
    long own = team.rank();
    if (kind == Kind.REDUCE_SCATTER) {
      return (int)
          (cells * (own + 1) * (own + 1) / (size * size) - cells * own * own / (size * size));
    }
    return Recipe.isVector(kind) ? part(team.rank(), team.size()) : block(rank, rank);
  }

  /** The cells that one rank has for another. */
  int block(int from, int to) {
    if (job.bytes() >= 0 && kind != Kind.ALL_GATHER_V) {
      return cells == 0 ? 0 : 1 + cells % 2;
    }
    int pair = kind == Kind.ALL_TO_ALL_IN_PLACE ? from + to : 5 * from + to;
    return cells == 0 ? 0 : (int) (Cells.mix(pair + cells) >>> 40) % 3;
  }

  private int part(int part, int parts) {
    return (int) ((part + 1L) * cells / parts - (long) part * cells / parts);
  }

  private void allocate(int rank, int parts) {
    Team team = job.teams().get(rank);
    int first = job.firstOfOthers(rank);
    int others = job.others(rank);
    boolean isRoot = rank == job.root();
    boolean serves = !Job.hasRoot(kind) || job.servesRoot(rank);
    int[] own = {0, block(rank)};
    int[] in = NO_PARTS;
    int[] out = NO_PARTS;
    switch (kind) {
      case BARRIER -> {}
      case BROADCAST, REDUCE, ALL_REDUCE, SCAN, EXCLUSIVE_SCAN -> {
        int[] vector =
            layouts.computeIfAbsent(parts, _ -> Store.starts(parts, at -> part(at, parts)));
        in = serves && kind != Kind.BROADCAST ? vector : NO_PARTS;
        out = isRoot || (serves && kind != Kind.REDUCE) ? vector : NO_PARTS;
      }
      case GATHER, GATHER_V, ALL_GATHER, ALL_GATHER_V, ALL_GATHER_UNKNOWN -> {
        in = serves ? own : NO_PARTS;
        out = isRoot || !Job.hasRoot(kind) ? blocks(first, others) : NO_PARTS;
      }
      case SCATTER, SCATTER_V -> {
        in = isRoot ? blocks(first, others) : NO_PARTS;
        out = serves ? own : NO_PARTS;
      }
      case REDUCE_SCATTER -> {
        in = blocks(job.firstOfGroup(rank), team.size());
        out = own;
      }
      case ALL_TO_ALL, ALL_TO_ALL_IN_PLACE, ALL_TO_ALL_V -> {
        in = Store.starts(others, at -> block(rank, first + at));
        out = Store.starts(others, at -> block(first + at, rank));
      }
      case NEIGHBOUR_ALL_GATHER -> {
        in = own;
        out =
            Store.starts(
                team.sources().length,
                at -> team.sources()[at] < 0 ? 1 : block(team.sources()[at]));
      }
      case NEIGHBOUR_ALL_TO_ALL -> {
        in = Store.starts(team.destinations().length, at -> block(rank, team.destinations()[at]));
        out = Store.starts(team.sources().length, at -> block(team.sources()[at], rank));
      }
    }
    data[rank] = Store.of(in);
    results[rank] = Store.of(out);
  }

  private int[] blocks(int first, int count) {
    return layouts.computeIfAbsent(first, _ -> Store.starts(count, at -> block(first + at)));
  }

  private void overlay(int rank) {
    Store in = data[rank];
    Store out = results[rank];
    switch (kind) {
      case GATHER, GATHER_V, ALL_GATHER, ALL_GATHER_V, ALL_GATHER_UNKNOWN ->
          data[rank] = in.at(out.cells(), out.offset(rank));
      case SCATTER, SCATTER_V -> results[rank] = out.at(in.cells(), in.offset(rank));
      case ALL_TO_ALL, ALL_TO_ALL_V, NEIGHBOUR_ALL_GATHER, NEIGHBOUR_ALL_TO_ALL -> {}
      default -> results[rank] = out.at(in.cells(), 0);
    }
  }

  void checkResults() {
    for (int rank = 0; rank < job.ranks(); rank++) {
      Store result = results[rank];
      for (int part = 0; part < result.parts() && !mustKeepResult(rank); part++) {
        int start = result.offset(part);
        int length = result.offset(part + 1) - start;
        IntToLongFunction expected = length == 0 ? null : expected(rank, part, start);
        for (int index = 0; index < length; index++) {
          long cell = result.cells()[result.base() + start + index];
          if (Cells.meaning(cell) != Cells.meaning(expected.applyAsLong(index))) {
            throw new AssertionError("rank " + rank + " has a wrong result in part " + part);
          }
        }
      }
      if (kind == Kind.ALL_REDUCE) {
        require(
            Arrays.equals(result.cells(), results[job.firstOfGroup(rank)].cells()),
            "ranks have different bits");
      }
    }
  }

  /** The cells of one part of a result. */
  private IntToLongFunction expected(int rank, int part, int start) {
    int first = job.firstOfOthers(rank);
    int own = job.teams().get(rank).rank();
    return switch (kind) {
      case BARRIER -> throw new AssertionError("a barrier has no result");
      case BROADCAST -> index -> Cells.of(job.root(), start + index);
      case REDUCE, ALL_REDUCE -> index -> fold(first, job.others(rank), start + index);
      case SCAN -> index -> fold(0, rank + 1, start + index);
      case EXCLUSIVE_SCAN -> index -> fold(0, rank, start + index);
      case REDUCE_SCATTER -> index -> fold(first, job.others(rank), data[rank].offset(own) + index);
      case GATHER, GATHER_V, ALL_GATHER, ALL_GATHER_V, ALL_GATHER_UNKNOWN -> sent(first + part, 0);
      case SCATTER, SCATTER_V -> sent(job.root(), own);
      case ALL_TO_ALL, ALL_TO_ALL_IN_PLACE, ALL_TO_ALL_V -> sent(first + part, own);
      case NEIGHBOUR_ALL_GATHER, NEIGHBOUR_ALL_TO_ALL -> fromNeighbour(rank, part);
    };
  }

  private IntToLongFunction sent(int rank, int part) {
    int start = data[rank].offset(part);
    return index -> Cells.of(rank, start + index);
  }

  /** In a graph, the nth edge from a source is the nth edge to this destination. */
  private IntToLongFunction fromNeighbour(int rank, int part) {
    Team team = job.teams().get(rank);
    int source = team.sources()[part];
    if (source < 0) {
      return _ -> 0;
    }
    if (kind == Kind.NEIGHBOUR_ALL_GATHER || team.isGrid()) {
      return sent(source, kind == Kind.NEIGHBOUR_ALL_GATHER ? 0 : part ^ 1);
    }
    long earlier = Arrays.stream(team.sources(), 0, part).filter(at -> at == source).count();
    int[] destinations = job.teams().get(source).destinations();
    return sent(
        source,
        IntStream.range(0, destinations.length)
            .filter(at -> destinations[at] == rank)
            .skip(earlier)
            .findFirst()
            .orElseThrow());
  }

  /** One cell of so many ranks, reduced in rank order. A scan builds on the rank before. */
  private long fold(int first, int count, int index) {
    long key = (long) (first * job.ranks() + count) << 32 | index;
    Long known = folds.get(key);
    if (known == null) {
      Long shorter = folds.get(key - (1L << 32));
      long value = shorter == null ? Cells.of(first, index) : shorter;
      for (int next = shorter == null ? 1 : count - 1; next < count; next++) {
        value = Cells.combine(value, Cells.of(first + next, index), job.commutative());
      }
      folds.put(key, value);
      return value;
    }
    return known;
  }
}
