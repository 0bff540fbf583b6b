package io.verbena.profile.page;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * The newest totals in a rank's recordings.
 *
 * @param head the event {@code verbena.Rank}
 * @param isLast whether it was taken as the rank exited
 */
record Snapshot(RecordedEvent head, List<RecordedEvent> events, boolean isLast) {
  static Optional<Snapshot> of(Path folder, int rank) {
    return read(folder.resolve(rank + ".jfr"), true)
        .or(() -> read(folder.resolve(rank + ".early.jfr"), false));
  }

  private static Optional<Snapshot> read(Path file, boolean isLast) {
    List<RecordedEvent> totals;
    try {
      totals =
          RecordingFile.readAllEvents(file).stream()
              .filter(event -> event.getEventType().getName().startsWith("verbena."))
              .filter(event -> event.hasField("snapshot"))
              .toList();
    } catch (IOException | RuntimeException | InternalError absentOrCutOff) {
      return Optional.empty();
    }
    return totals.stream()
        .filter(event -> is(event, "Rank"))
        .max(Comparator.comparingInt(Snapshot::numberOf))
        .map(head -> new Snapshot(head, beside(head, totals), isLast));
  }

  private static List<RecordedEvent> beside(RecordedEvent head, List<RecordedEvent> totals) {
    return totals.stream().filter(event -> numberOf(event) == numberOf(head)).toList();
  }

  private static int numberOf(RecordedEvent event) {
    return event.getInt("snapshot");
  }

  private static boolean is(RecordedEvent event, String type) {
    return event.getEventType().getName().equals("verbena." + type);
  }

  static double seconds(RecordedEvent event, String field) {
    return event.getLong(field) * 1e-9;
  }

  List<RecordedEvent> all(String type) {
    return events.stream().filter(event -> is(event, type)).toList();
  }
}
