package io.verbena.bench;

import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A ping-pong on each of several threads at once, under a tag each. The time is one way, as one
 * thread sees it.
 */
final class ThreadLatency implements Exercise {
  private final List<Lane> lanes;
  private final CompletionService<Boolean> threads;

  private static final class Lane extends Latency {
    final int tag;

    Lane(Workbench bench, int tag) {
      super(bench);
      this.tag = tag;
    }

    @Override
    public void step() {
      if (leads) {
        calls.send(outgoing, peer, tag);
      }
      calls.receive(incoming, peer, tag);
      if (!leads) {
        calls.send(outgoing, peer, tag);
      }
    }
  }

  ThreadLatency(Workbench bench) {
    int count = bench.row().variant().threads();
    lanes = IntStream.range(0, count).mapToObj(tag -> new Lane(bench, tag)).toList();
    threads = new ExecutorCompletionService<>(bench.threads());
  }

  @Override
  public void prepare(int seed) {
    lanes.forEach(lane -> lane.prepare(seed + 2 * lane.tag));
  }

  @Override
  public void step() {
    repeat(1);
  }

  @Override
  public void repeat(long steps) {
    inEach(lane -> lane.repeat(steps));
  }

  @Override
  public void repeatClocked(long[] nanos) {
    inEach(lane -> lane.repeatClocked(lane.tag == 0 ? nanos : new long[nanos.length]));
  }

  @Override
  public void verify(int seed) {
    lanes.forEach(lane -> lane.verify(seed + 2 * lane.tag));
  }

  @Override
  public int operations() {
    return 2;
  }

  /** The first failure is thrown at once, since the other threads may then wait for ever. */
  @SuppressWarnings("FutureReturnValueIgnored") // They are taken below.
  private void inEach(Consumer<Lane> work) {
    lanes.forEach(lane -> threads.submit(() -> work.accept(lane), true));
    try {
      for (int left = lanes.size(); left > 0; left--) {
        threads.take().get();
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
