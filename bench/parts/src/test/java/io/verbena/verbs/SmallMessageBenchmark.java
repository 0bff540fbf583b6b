package io.verbena.verbs;

import io.verbena.Communicator;
import io.verbena.Span;
import io.verbena.parts.Part;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The library's own share of an 8-byte message: one thread makes the send and the receive, through
 * the public interface, over a device that is a copy in memory. The device's time is included.
 */
public class SmallMessageBenchmark extends Part {
  private final long[] sent = new long[1];
  private final long[] received = new long[1];
  private final Span data = Span.of(sent);
  private final Span buffer = Span.of(received);
  private Pair pair;

  @Setup
  public void open() {
    pair = new Pair();
  }

  @TearDown
  public void close() {
    pair.close();
  }

  @Benchmark
  @OperationsPerInvocation(2)
  public void blocking() {
    sent[0]++;
    pair.first.send(data, 1, 0);
    pair.second.receive(buffer, 0, 0);
    pair.second.send(buffer, 0, 0);
    pair.first.receive(buffer, 1, 0);
    check();
  }

  /** A wildcard makes the receive go through matching and a poll. */
  @Benchmark
  @OperationsPerInvocation(2)
  public void anySource() {
    sent[0]++;
    pair.first.send(data, 1, 0);
    pair.second.receive(buffer, Communicator.ANY_SOURCE, 0);
    pair.second.send(buffer, 0, 0);
    pair.first.receive(buffer, Communicator.ANY_SOURCE, 0);
    check();
  }

  private void check() {
    require(received[0] == sent[0], "the word comes back");
  }
}
