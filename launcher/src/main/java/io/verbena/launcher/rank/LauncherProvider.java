package io.verbena.launcher.rank;

import io.verbena.linux.Linux;
import io.verbena.linux.Yama;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Joins a job that {@code verbena run} started. Any thread may call. */
public final class LauncherProvider implements ProcessManager.Provider {
  /** It stays open after its job has finished, for the rank's last words. */
  private static final AtomicReference<@Nullable LauncherLink> LATEST = new AtomicReference<>();

  /** For {@link java.util.ServiceLoader}. */
  public LauncherProvider() {}

  @Override
  public @Nullable ProcessManager connect(Settings settings) {
    String launcher = System.getenv(JobVariables.LAUNCHER);
    if (launcher == null
        || System.getenv(JobVariables.ID) == null
        || !isFirstJvmBelow(Long.parseLong(launcher))) {
      return null;
    }
    int rank = Integer.parseInt(System.getenv(JobVariables.RANK));
    int size = Integer.parseInt(System.getenv(JobVariables.SIZE));
    int port = Integer.parseInt(System.getenv(JobVariables.PORT));
    byte[] secret = HexFormat.of().parseHex(System.getenv(JobVariables.SECRET));
    BitSet share = BitSet.valueOf(HexFormat.of().parseHex(System.getenv(JobVariables.CPUS)));
    if (size > 1
        && Linux.isAvailable()
        && !settings.get(Setting.CROSS_PROCESS_COPY).equals("off")) {
      Yama.admitDescendantsOf(Long.parseLong(launcher));
    }
    try {
      Binding binding = new Binding(share, settings.get(Setting.BIND));
      LauncherLink link = LauncherLink.join(port, secret, rank, size, binding);
      LauncherLink earlier = LATEST.getAndSet(link);
      if (earlier != null) {
        earlier.close();
      }
      return link;
    } catch (IOException e) {
      throw new UncheckedIOException("rank " + rank + " cannot join its job: " + e.getMessage(), e);
    }
  }

  /**
   * A JVM that a wrapper starts is the rank, even in a container that hides the launcher. One that
   * a rank starts inherits the variables too, but is none.
   */
  private static boolean isFirstJvmBelow(long launcher) {
    for (Optional<ProcessHandle> above = ProcessHandle.current().parent();
        above.isPresent() && above.get().pid() != launcher;
        above = above.get().parent()) {
      if (new File(above.get().info().command().orElse("")).getName().matches("java(\\.exe)?")) {
        return false;
      }
    }
    return true;
  }
}
