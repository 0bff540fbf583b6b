package io.verbena.bench;

import java.util.function.IntConsumer;

/**
 * Any collective, from one buffer into another. The row's size is that of one block, and reductions
 * sum doubles.
 *
 * <p>A rank that only gives could run ahead into buffers, and the figure would be that of a stream.
 * So in one step every rank is the root in turn, and a scan runs up the ranks and then down: each
 * call waits for the one before, and no barrier is timed with it.
 */
final class Collective implements Exercise {
  private final Benchmark benchmark;
  private final int rank;
  private final int ranks;
  private final long bytes;
  private final Buffer out;
  private final Buffer in;
  private final int turns;
  private final IntConsumer call;

  Collective(Workbench bench) {
    benchmark = bench.row().benchmark();
    rank = bench.world().rank();
    ranks = bench.world().size();
    bytes = bench.row().bytes();
    out = bench.buffer(blocksOut());
    in = bench.buffer(benchmark.getsFromEach() ? ranks : 1);
    turns =
        switch (benchmark) {
          case BROADCAST, GATHER, GATHERV, SCATTER, SCATTERV, REDUCE -> ranks;
          case SCAN, EXSCAN -> 2;
          default -> 1;
        };
    call = bench.calls().collective(bench, out.whole(), in.whole());
  }

  private int blocksOut() {
    return benchmark.givesToEach() ? ranks : 1;
  }

  @Override
  public void prepare(int seed) {
    for (int block = 0; block < blocksOut(); block++) {
      out.fill(seed + block * ranks + rank, block * bytes, bytes);
    }
  }

  @Override
  public void step() {
    for (int turn = 0; turn < turns; turn++) {
      call.accept(turn);
    }
  }

  @Override
  public int operations() {
    return turns;
  }

  /** The buffer holds what the last turn that wrote it brought. */
  @Override
  public void verify(int seed) {
    int fromFirst = benchmark.givesToEach() ? seed + rank * ranks : seed;
    int last = ranks - 1;
    switch (benchmark) {
      case BARRIER -> {}
      case BROADCAST -> {
        if (ranks > 1) {
          in.check(fromFirst + (rank == last ? last - 1 : last));
        }
      }
      case SCATTER, SCATTERV -> in.check(fromFirst + last);
      case REDUCE, ALLREDUCE, REDUCESCATTER -> checkSum(fromFirst, ranks);
      case SCAN -> checkSum(fromFirst + rank, ranks - rank);
      case EXSCAN -> checkSum(fromFirst + rank + 1, last - rank);
      default -> {
        for (int source = 0; source < ranks; source++) {
          in.check(fromFirst + source, source * bytes, bytes);
        }
      }
    }
  }

  /** The words of consecutive seeds are an arithmetic series. */
  private void checkSum(int seed, int terms) {
    for (int index = 0; terms > 0 && index < bytes / Double.BYTES; index++) {
      double ends = Buffer.word(seed, index) + Buffer.word(seed + terms - 1, index);
      in.checkWord((long) index * Double.BYTES, ends * terms / 2);
    }
  }
}
