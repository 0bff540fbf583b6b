package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.bench.limits.Pipeline;
import io.verbena.bench.limits.PolledSocket;
import io.verbena.bench.limits.SharedLine;
import io.verbena.bench.limits.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** Times the programs that show the hardware's limits. Verbena only starts and checks them. */
final class BareExercises {
  private BareExercises() {}

  /** Across hosts it measures nothing, and says so. */
  static Benchmark.Method onOneHost(Benchmark.Method method) {
    return (bench, stopwatch) -> {
      if (Surroundings.isOneHost(bench.world())) {
        return method.measure(bench, stopwatch);
      }
      if (bench.world().rank() == 0) {
        System.err.println(bench.row() + " is left out, since it needs all ranks on one host");
      }
      return Measurement.of(0);
    };
  }

  static Measurement cacheLine(Workbench bench, Stopwatch stopwatch) {
    return stopwatch.measure(new Turns(bench, SharedFile.line(bench.world()), false));
  }

  static Measurement barrier(Workbench bench, Stopwatch stopwatch) {
    return stopwatch.measure(new Turns(bench, SharedFile.line(bench.world()), true));
  }

  static Measurement copy(Workbench bench, Stopwatch stopwatch) {
    return stopwatch.measure(new Copy(bench.world().rank() == 0, bench.buffer(1), bench.buffer(1)));
  }

  static Measurement pipeline(Workbench bench, Stopwatch stopwatch) {
    Wire wire = new Pipeline(SharedFile.map(bench.world(), Pipeline.SHARED_BYTES));
    return stopwatch.measure(new PingPong(bench, wire));
  }

  static Measurement socket(Workbench bench, Stopwatch stopwatch) {
    try (SocketChannel socket = connect(bench.world())) {
      return stopwatch.measure(new PingPong(bench, new PolledSocket(socket)));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Rank 0 takes only the call that comes from rank 1's port. */
  private static SocketChannel connect(Communicator world) throws IOException {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    if (world.rank() == 1) {
      SocketChannel caller = SocketChannel.open().bind(anyPort);
      caller.connect(peerAddress(world, caller.socket().getLocalPort()));
      return caller;
    }
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(anyPort)) {
      InetSocketAddress expected = peerAddress(world, listener.socket().getLocalPort());
      SocketChannel call = listener.accept();
      for (; !call.getRemoteAddress().equals(expected); call = listener.accept()) {
        call.close();
      }
      return call;
    }
  }

  private static InetSocketAddress peerAddress(Communicator world, int ownPort) {
    int port = world.objects(Integer.class).allGather(ownPort).get(1 - world.rank());
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  private record Turns(Workbench bench, SharedLine line, boolean isBarrier) implements Exercise {
    @Override
    public void prepare(int seed) {}

    @Override
    public void step() {
      if (isBarrier) {
        line.barrier();
      } else {
        line.pass();
      }
    }

    @Override
    public void verify(int seed) {
      if (!line.isLevel()) {
        throw bench.row().wrongData("in the count of turns");
      }
    }

    @Override
    public int operations() {
      return isBarrier ? 1 : 2;
    }
  }

  private record Copy(boolean copies, Buffer from, Buffer to) implements Exercise {
    @Override
    public void prepare(int seed) {
      from.fill(seed);
    }

    @Override
    public void step() {
      if (copies) {
        MemorySegment.copy(from.memory, 0, to.memory, 0, from.memory.byteSize());
      }
    }

    @Override
    public void verify(int seed) {
      if (copies) {
        to.check(seed);
      }
    }
  }

  /** As {@link Latency} and {@link Fresh} do it. */
  private static final class PingPong implements Exercise {
    private final Wire wire;
    private final int rank;
    private final boolean fresh;
    private final Buffer out;
    private final Buffer in;
    private long round;

    PingPong(Workbench bench, Wire wire) {
      this.wire = wire;
      rank = bench.world().rank();
      fresh = bench.row().variant().fresh();
      out = bench.buffer(1);
      in = bench.buffer(1);
    }

    @Override
    public void prepare(int seed) {
      out.fill(seed + rank);
    }

    @Override
    public void step() {
      trip(fresh);
    }

    private void trip(boolean touches) {
      round++;
      if (rank == 0) {
        send(touches);
      }
      wire.receive(in.memory);
      if (touches) {
        in.checkStamp(round);
      }
      if (rank == 1) {
        send(touches);
      }
    }

    private void send(boolean touches) {
      if (touches) {
        out.stamp(round);
      }
      wire.send(out.memory);
    }

    @Override
    public void verify(int seed) {
      if (fresh) {
        prepare(seed);
        trip(false);
      }
      in.check(seed + 1 - rank);
    }

    @Override
    public int operations() {
      return 2;
    }
  }
}
