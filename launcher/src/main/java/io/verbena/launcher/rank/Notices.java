package io.verbena.launcher.rank;

import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.spi.ProcessManager.Listener;
import io.verbena.spi.Threads;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Hands what the launcher asks or tells to the rank's listener. That happens on threads that last
 * only so long, since a listener may wait for a thread that waits for a reply from the launcher.
 * Any thread may call.
 */
final class Notices {
  /** The listener may need a lock that the caller of a barrier holds. */
  private static final long LOSS_NANOS = 1_000_000_000;

  private final LauncherLink link;

  /** The first stays until the listener has heard it. */
  private final Queue<ControlMessage> losses = new ArrayDeque<>();

  private @Nullable Listener listener;
  private @Nullable Thread describer;
  private int asked;

  Notices(LauncherLink link) {
    this.link = link;
  }

  synchronized void listen(Listener listener) {
    this.listener = listener;
    if (!losses.isEmpty()) {
      startTelling(listener);
    }
  }

  synchronized void announce(ControlMessage loss) {
    losses.add(loss);
    if (listener != null && losses.size() == 1) {
      startTelling(listener);
    }
  }

  /** Lets the listener hear of the ranks that a barrier has just skipped. */
  synchronized void awaitLosses() {
    long deadline = System.nanoTime() + LOSS_NANOS;
    boolean interrupted = false;
    while (listener != null && !losses.isEmpty() && deadline - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Requests that come while one is being answered are answered once, after it. */
  synchronized void describe(int request) {
    Listener source = listener;
    asked = request;
    if (source == null) {
      link.send(new ControlMessage(Kind.DESCRIBE, link.rank(), request));
    } else if (describer == null) {
      describer = Threads.start("describe", () -> answer(source, request));
    }
  }

  private void answer(Listener source, int request) {
    try {
      link.send(new ControlMessage(Kind.DESCRIBE, link.rank(), request, source.describe()));
    } finally {
      synchronized (this) {
        describer = null;
        if (asked != request) {
          describe(asked);
        }
      }
    }
  }

  private void startTelling(Listener hearer) {
    ControlMessage first = losses.element();
    Threads.start(
        "losses",
        () -> {
          for (ControlMessage loss = first; loss != null; loss = nextLoss()) {
            hearer.onRankLost(loss.number(), loss.text());
          }
        });
  }

  private synchronized @Nullable ControlMessage nextLoss() {
    losses.remove();
    notifyAll();
    return losses.peek();
  }
}
