package io.verbena.profile;

import io.verbena.provider.MpiProvider;
import io.verbena.provider.Profiler;
import java.nio.file.Path;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;

/** Watches the job that this process is a rank of. Any thread may call. */
public final class FlightProfiler extends Profiler {
  private final Visits visits = new Visits();

  /** For {@link java.util.ServiceLoader}. */
  public FlightProfiler() {}

  @Override
  public MpiProvider watch(MpiProvider provider) {
    String folder = System.getenv(FOLDER_VARIABLE);
    if (folder != null) {
      Recorder.start(Path.of(folder));
    }
    if (!EventType.getEventType(Events.Rank.class).isEnabled()) {
      return provider;
    }
    Events.register();
    FlightRecorder.addPeriodicEvent(Events.Rank.class, visits::publish);
    return new WatchedProvider(provider, visits).proxy();
  }

  @Override
  public void enterFile(String method) {
    visits.current().enterFile("ParallelFile." + method);
  }

  @Override
  public void leaveFile() {
    visits.current().leaveFile();
  }

  @Override
  public void carry(long bytes) {
    visits.current().carry(bytes);
  }
}
