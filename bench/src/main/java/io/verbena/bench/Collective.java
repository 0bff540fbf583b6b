package io.verbena.bench;

import io.verbena.Request;
import io.verbena.bench.CollectiveCall.Flow;
import io.verbena.bench.CollectiveCall.Share;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/**
 * Any collective, from one buffer into another. The row's size is that of one block, and reductions
 * sum doubles.
 *
 * <p>A rank that only gives could run ahead into buffers, and the figure would be that of a stream.
 * So in one step every rank is the root in turn, and a scan runs up the ranks and then down: each
 * call waits for the one before, and no barrier is timed with it.
 */
final class Collective implements Exercise {
  private final CollectiveCall kind;
  private final int rank;
  private final int ranks;
  private final long bytes;
  private final boolean fresh;
  private final Buffer out;
  private final Buffer in;
  private final int turns;
  private final IntConsumer plainCall;
  private final IntConsumer call;
  private double round;

  @SuppressWarnings("UnusedVariable") // It keeps the JIT from dropping the reads.
  private boolean read;

  private Collective(
      Workbench bench, CollectiveCall kind, BiFunction<Buffer, Buffer, IntConsumer> onBuffers) {
    this.kind = kind;
    rank = bench.world().rank();
    ranks = bench.world().size();
    bytes = bench.row().bytes();
    fresh = bench.row().variant().fresh();
    out = bench.buffer(kind.blocksGiven(ranks));
    in = bench.buffer(kind.blocksGotten(ranks));
    turns = kind.turns(ranks);
    plainCall = onBuffers.apply(out, in);
    call = fresh ? this::callWithFreshData : plainCall;
  }

  static Collective blocking(Workbench bench, CollectiveCall kind) {
    return new Collective(
        bench, kind, (data, result) -> bench.calls().collective(bench, kind, data, result));
  }

  /** The nonblocking form, with that work between its start and the wait. */
  static Collective around(Workbench bench, CollectiveCall kind, Runnable work) {
    return new Collective(
        bench,
        kind,
        (data, result) -> {
          IntFunction<Request> start = OwnCalls.start(bench, kind, data, result);
          return turn -> {
            Request request = start.apply(turn);
            work.run();
            request.await();
          };
        });
  }

  @Override
  public void prepare(int seed) {
    for (int block = 0; block < kind.blocksGiven(ranks); block++) {
      out.fill(seed + block * ranks + rank, block * bytes, bytes);
    }
  }

  @Override
  public void step() {
    for (int turn = 0; turn < turns; turn++) {
      call.accept(turn);
    }
  }

  /** The stamp is a whole number, since sums of denormal ones are slow. */
  private void callWithFreshData(int turn) {
    long stamp = Double.doubleToRawLongBits(++round);
    if (kind.flow != Flow.FROM_ROOT || turn == rank) {
      out.stamp(stamp);
    }
    plainCall.accept(turn);
    if (turn == rank ? kind != CollectiveCall.BROADCAST : kind.flow != Flow.TO_ROOT) {
      read = in.hasStamp(stamp);
    }
  }

  @Override
  public int operations() {
    return turns;
  }

  /** The buffer holds what the last turn that wrote it brought. */
  @Override
  public void verify(int seed) {
    if (fresh) {
      prepare(seed);
      for (int turn = 0; turn < turns; turn++) {
        plainCall.accept(turn);
      }
    }
    int fromFirst = kind.given == Share.EACH ? seed + rank * ranks : seed;
    switch (kind.gotten) {
      case ONE -> checkLastRoot(fromFirst);
      case SUM -> checkSum(fromFirst);
      case EACH -> {
        for (int source = 0; source < ranks; source++) {
          in.check(fromFirst + source, source * bytes, bytes);
        }
      }
      case SIDES -> {
        int upperBlock = kind.given == Share.SIDES ? ranks : 0;
        in.check(seed + upperBlock + (rank + ranks - 1) % ranks, 0, bytes);
        in.check(seed + (rank + 1) % ranks, bytes, bytes);
      }
    }
  }

  /** The root of a broadcast gets nothing. */
  private void checkLastRoot(int fromFirst) {
    int root = kind == CollectiveCall.BROADCAST && rank == ranks - 1 ? ranks - 2 : ranks - 1;
    if (root >= 0) {
      in.check(fromFirst + root);
    }
  }

  /** The words of consecutive seeds are an arithmetic series. A scan's last turn ran downwards. */
  private void checkSum(int fromFirst) {
    int lowest = kind.flow != Flow.ALONG ? 0 : kind == CollectiveCall.SCAN ? rank : rank + 1;
    int terms = ranks - lowest;
    int first = fromFirst + lowest;
    int last = fromFirst + ranks - 1;
    in.checkWords(
        0,
        terms > 0 ? bytes / Double.BYTES : 0,
        index -> (Buffer.word(first, index) + Buffer.word(last, index)) * terms / 2);
  }
}
