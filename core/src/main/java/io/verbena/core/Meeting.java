package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.spi.ProcessManager;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The process manager of ranks that all live in this JVM. */
final class Meeting {
  private final int size;
  private final ObjIntConsumer<String> onAbort;
  private final Phaser barrier;
  private final Map<String, String> table = new ConcurrentHashMap<>();
  private byte @Nullable [] secret;

  Meeting(int size, ObjIntConsumer<String> onAbort) {
    this.size = size;
    this.onAbort = onAbort;
    barrier = new Phaser(size);
  }

  /** Makes every barrier throw. */
  void breakUp() {
    barrier.forceTermination();
  }

  private synchronized byte[] secret() {
    if (secret == null) {
      secret = new byte[32];
      new SecureRandom().nextBytes(secret);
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
        return Meeting.this.secret();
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
