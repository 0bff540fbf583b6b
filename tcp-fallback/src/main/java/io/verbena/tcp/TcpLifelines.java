package io.verbena.tcp;

import io.verbena.spi.Directory;
import io.verbena.spi.Lifelines;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Lifelines as links that never leave their switchboard. Any thread may call. */
public final class TcpLifelines implements Lifelines.Provider {
  /** For {@link java.util.ServiceLoader}. */
  public TcpLifelines() {}

  @Override
  public Lifelines open(Directory job, Settings settings, String transport, Runnable onBreak)
      throws IOException {
    Open open = new Open(job, transport + "-lifeline", onBreak);
    open.switchboard.publish(job, open.key, settings);
    return open;
  }

  private static final class Open implements Lifelines, Switchboard.Owner {
    final Switchboard switchboard;
    final String key;

    private final Directory job;
    private final Runnable onBreak;
    private final Set<Integer> connected = new HashSet<>();
    private final Queue<Break> breaks = new ConcurrentLinkedQueue<>();

    Open(Directory job, String key, Runnable onBreak) throws IOException {
      this.job = job;
      this.key = key;
      this.onBreak = onBreak;
      switchboard = Switchboard.of(job, this);
    }

    @Override
    public boolean takesConnections() {
      return false;
    }

    @Override
    public void onOutcome(Switchboard.Outcome outcome) {
      if (outcome.channel() != null) {
        connected.add(outcome.peer());
      } else {
        breaks.add(new Break(outcome.peer(), connected.remove(outcome.peer()), outcome.failure()));
        onBreak.run();
      }
    }

    @Override
    public void attach(int peer) {
      String published = job.get(peer, key);
      if (published != null) {
        switchboard.call(peer, () -> published);
      }
    }

    @Override
    public @Nullable Break nextBreak() {
      return breaks.poll();
    }

    @Override
    public void close() {
      switchboard.close();
    }
  }
}
