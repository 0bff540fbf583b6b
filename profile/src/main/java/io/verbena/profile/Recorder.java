package io.verbena.profile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/**
 * The recording that the launcher collects from a folder. The JVM writes {@code PID.jfr} as it
 * exits. Since it may be killed instead, a thread writes {@code PID.early.jfr} now and then.
 */
final class Recorder {
  private static final String TEMPORARY_FOLDER = "java.io.tmpdir";
  private static final long FIRST_PAUSE_MILLIS = 1000;
  private static final long LONGEST_PAUSE_MILLIS = Duration.ofMinutes(1).toMillis();

  private Recorder() {}

  static void start(Path folder) {
    String name = Long.toString(ProcessHandle.current().pid());
    try {
      keepRepositoryIn(folder.toRealPath());
      Recording recording = new Recording();
      recording.setName("verbena");
      recording.disable(Events.Call.class);
      // The newest chunk always stays, and it has all the totals.
      recording.setMaxSize(1);
      recording.setDestination(folder.resolve(name + ".jfr"));
      recording.setDumpOnExit(true);
      recording.start();
      Thread.ofPlatform()
          .name("verbena-profile")
          .daemon()
          .start(() -> writeEarly(recording, folder, name));
    } catch (IOException | IllegalStateException e) {
      System.err.println("verbena: this rank is not profiled: " + e);
    }
  }

  /**
   * The recorder's own files would outlive a killed rank. It has no call that sets their place, and
   * a script that starts the JVM takes no options, but it reads this property once.
   */
  private static void keepRepositoryIn(Path folder) {
    String usual = System.setProperty(TEMPORARY_FOLDER, folder.toString());
    try {
      FlightRecorder.getFlightRecorder();
    } finally {
      System.setProperty(TEMPORARY_FOLDER, usual);
    }
  }

  private static void writeEarly(Recording recording, Path folder, String name) {
    Path draft = folder.resolve(name + ".draft");
    try {
      for (long elapsed = 0; recording.getState() == RecordingState.RUNNING; ) {
        long pause = Math.clamp(elapsed / 4, FIRST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
        Thread.sleep(pause);
        elapsed += pause;
        recording.dump(draft);
        Files.move(draft, folder.resolve(name + ".early.jfr"), StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException | IllegalStateException | InterruptedException exiting) {
      // The page says how far a rank's record reaches.
    }
  }
}
