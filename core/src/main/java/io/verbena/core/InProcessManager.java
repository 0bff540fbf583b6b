package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Secrets;
import io.verbena.stalls.StallWatch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The process manager of ranks that all live in this JVM. */
final class InProcessManager implements StallWatch.Job {
  private final int size;
  private final ObjIntConsumer<String> onAbort;
  private final Phaser barrier;
  private final Map<String, String> table = new ConcurrentHashMap<>();
  private final StallWatch watch = new StallWatch(this);
  private volatile Supplier<List<@Nullable String>> describer = List::of;
  private byte @Nullable [] secret;

  InProcessManager(int size, ObjIntConsumer<String> onAbort) {
    this.size = size;
    this.onAbort = onAbort;
    barrier = new Phaser(size);
  }

  /** Makes every barrier throw. */
  void breakUp() {
    barrier.forceTermination();
  }

  /** Ranks that share their threads are described together, not each by its listener. */
  void describeWith(Supplier<List<@Nullable String>> allRanks) {
    describer = allRanks;
  }

  /** What every rank is doing now. */
  String report() {
    return watch.report();
  }

  @Override
  public List<@Nullable String> describeAll() {
    return describer.get();
  }

  @Override
  public void warn(String report) {
    System.err.println("verbena: " + report);
  }

  @Override
  public void end(String report) {
    onAbort.accept("verbena: " + report, 1);
  }

  private synchronized byte[] secret() {
    if (secret == null) {
      secret = Secrets.random(32);
    }
    return secret.clone();
  }

  ProcessManager managerOf(int rank) {
    return new ProcessManager() {
      @Override
      public int rank() {
        return rank;
      }

      @Override
      public int size() {
        return size;
      }

      @Override
      public byte[] secret() {
        return InProcessManager.this.secret();
      }

      @Override
      public void put(String key, String value) {
        table.put(rank + "/" + key, value);
      }

      @Override
      public @Nullable String get(int owner, String key) {
        return table.get(owner + "/" + key);
      }

      @Override
      public void listen(Listener listener) {
        if (size == 1) {
          describeWith(() -> List.of(listener.describe()));
        }
      }

      @Override
      public boolean reportStall() {
        watch.onStall();
        return true;
      }

      @Override
      public void barrier() {
        if (barrier.arriveAndAwaitAdvance() < 0) {
          throw new MpiException(ErrorKind.PEER_LOST, "the job is aborted");
        }
      }

      @Override
      public void finish() {}

      @Override
      public void abort(int exitCode, String message) {
        onAbort.accept(message, exitCode);
      }
    };
  }
}
