package io.verbena.ucx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.memreg.Host;
import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** One end of a two-rank job. Its frames are numbered, and it checks those that arrive. */
final class Rank implements Inbox, Link.Completion, AutoCloseable {
  static final Settings FORCED = Settings.defaults().with("--transport", "ucx");
  private static final long PATIENCE_NANOS = 60_000_000_000L;

  /** A table of UCX's addresses alone, so that no lifeline does UCX's work. */
  record Job(int rank, Map<Integer, String> addresses, String password) implements Directory {
    @Override
    public int size() {
      return 2;
    }

    @Override
    public byte[] secret() {
      return password.getBytes(UTF_8);
    }

    @Override
    public void put(String key, String value) {
      if (key.equals(Address.KEY)) {
        addresses.put(rank, value);
      }
    }

    @Override
    public String get(int peer, String key) {
      return key.equals(Address.KEY) ? addresses.get(peer) : null;
    }
  }

  final Heap heap = Host.openHeap();
  final Transport transport;
  final List<String> losses = new ArrayList<>();
  Runnable afterFrame = () -> {};
  int sent;
  int received;
  int completions;
  private final int peer;

  Rank(int rank, Map<Integer, String> addresses) throws IOException {
    this(new Job(rank, addresses, "secret"));
  }

  Rank(Job job) throws IOException {
    peer = 1 - job.rank();
    transport = new UcxProvider().open(job, FORCED, heap, this);
  }

  /** Polls all until the condition holds. */
  static void until(BooleanSupplier condition, Rank... ranks) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        throw new AssertionError("it never happened");
      }
      for (Rank rank : ranks) {
        rank.transport.poll(64);
      }
    }
  }

  static void pollFor(Duration time, Rank... ranks) {
    long start = System.nanoTime();
    until(() -> System.nanoTime() - start > time.toNanos(), ranks);
  }

  Link link() {
    return transport.link(peer);
  }

  /** Commits a frame of at least 8 bytes, unless the link is full. */
  boolean write(int bytes) {
    long frame = link().claim(bytes);
    if (frame == Link.FULL) {
      return false;
    }
    Memory.putInt(frame, sent++);
    Memory.putInt(frame + bytes - Integer.BYTES, bytes);
    link().commit();
    return true;
  }

  void send() {
    assertThat(write(8)).isTrue();
    link().flush(false);
  }

  @Override
  public void onFrame(int sender, long address, int bytes) {
    if (sender != peer
        || address % Long.BYTES != 0
        || Memory.getInt(address) != received
        || Memory.getInt(address + bytes - Integer.BYTES) != bytes) {
      throw new AssertionError("frame " + received + " is wrong");
    }
    received++;
    afterFrame.run();
  }

  @Override
  public void onPeerLost(int lost, String cause) {
    losses.add(lost + ": " + cause);
  }

  @Override
  public void onCopied() {
    completions++;
  }

  @Override
  public void close() {
    transport.halt();
    transport.close();
    heap.close();
  }
}
