package io.verbena.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Threads;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EngineLockTest {
  private final EngineLock lock = new EngineLock(() -> {});
  private long count;
  private long ownerTurns;

  @Test
  void excludesWhileTheBiasIsTakenAwayAgainAndAgain() {
    lock.allowBias();
    AtomicBoolean done = new AtomicBoolean();
    Thread owner =
        Thread.ofPlatform()
            .daemon()
            .start(
                () -> {
                  for (; !done.get(); ownerTurns++) {
                    increment();
                  }
                });
    int revocations = 3000;
    for (int left = revocations; left > 0; left--) {
      while (!lock.isBiased()) {
        Thread.onSpinWait();
      }
      increment();
    }
    done.set(true);
    Threads.join(owner);
    assertThat(count).isEqualTo(ownerTurns + revocations);
  }

  private void increment() {
    lock.enter();
    long before = count;
    Thread.onSpinWait();
    count = before + 1;
    lock.exit();
  }
}
