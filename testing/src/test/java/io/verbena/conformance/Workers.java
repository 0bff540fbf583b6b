package io.verbena.conformance;

import static io.verbena.conformance.Checks.eventually;

import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs part of a case on other threads, and brings their failures back. */
final class Workers {
  interface Work {
    void run(int number) throws Exception;
  }

  enum Kind {
    PLATFORM,
    VIRTUAL;

    Thread start(Runnable task) {
      return (this == VIRTUAL ? Thread.ofVirtual() : Thread.ofPlatform().daemon()).start(task);
    }
  }

  private Workers() {}

  static void awaitParked(Thread thread) {
    Set<Thread.State> parked = EnumSet.of(Thread.State.WAITING, Thread.State.TIMED_WAITING);
    eventually("the waiter parks", () -> parked.contains(thread.getState()));
  }

  /** Returns when all have finished, or throws as soon as one fails. */
  static void run(Kind kind, int threads, Work work) {
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    AtomicInteger running = new AtomicInteger(threads);
    for (int i = 0; i < threads; i++) {
      int number = i;
      kind.start(
          () -> {
            try {
              work.run(number);
              if (running.decrementAndGet() == 0) {
                outcome.complete(null);
              }
            } catch (Throwable failure) {
              outcome.completeExceptionally(failure);
            }
          });
    }
    outcome.join();
  }
}
