package io.verbena.spi;

import java.io.IOException;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Idle connections, for a transport that cannot always tell a dead peer from a paused one. The
 * kernels keep them, so one breaks when the peer's process ends or its host stops answering, and
 * never for a pause. Any thread may call, and nothing waits for a peer.
 */
public interface Lifelines extends AutoCloseable {
  /** Lifelines that never break. */
  Lifelines NONE =
      new Lifelines() {
        @Override
        public void attach(int peer) {}

        @Override
        public @Nullable Break nextBreak() {
          return null;
        }

        @Override
        public void close() {}
      };

  /**
   * The end of a lifeline.
   *
   * @param wasConnected if not, it may be only the way that is missing, as behind a firewall
   */
  record Break(int peer, boolean wasConnected, String cause) {}

  /** Found with {@link ServiceLoader}. */
  interface Provider {
    /**
     * Listens, and publishes where.
     *
     * @param transport its name, which keeps it apart from the lifelines of others
     * @param onBreak runs on another thread, once {@link #nextBreak} has something
     */
    Lifelines open(Directory job, Settings settings, String transport, Runnable onBreak)
        throws IOException;
  }

  /** Those of the first {@link Provider}, or {@link #NONE}. */
  static Lifelines open(Directory job, Settings settings, String transport, Runnable onBreak)
      throws IOException {
    Provider provider =
        ServiceLoader.load(Provider.class, Lifelines.class.getClassLoader())
            .findFirst()
            .orElse(null);
    return provider == null ? NONE : provider.open(job, settings, transport, onBreak);
  }

  /** Makes one to that peer. Both ends hear of its break. Once for each peer. */
  void attach(int peer);

  @Nullable Break nextBreak();

  /** To the peers, this is a break. */
  @Override
  void close();
}
