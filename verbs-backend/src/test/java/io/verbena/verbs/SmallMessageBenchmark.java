package io.verbena.verbs;

import io.verbena.Communicator;
import io.verbena.Span;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The library's own share of an 8-byte message: one thread makes the send and the receive, through
 * the public interface, over a device that is a copy in memory. The device's time is included.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(2)
public class SmallMessageBenchmark {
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
    if (received[0] != sent[0]) {
      throw new AssertionError("sent " + sent[0] + ", but received " + received[0]);
    }
  }
}
