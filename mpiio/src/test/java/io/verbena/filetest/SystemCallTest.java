package io.verbena.filetest;

import static io.verbena.Datatype.LONG;
import static io.verbena.filetest.Jobs.interleaved;
import static io.verbena.filetest.Jobs.temporary;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Span;
import io.verbena.file.FileMode;
import io.verbena.file.ParallelFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which rank reads, writes and syncs how much, as the JDK's flight recorder sees it. */
class SystemCallTest {
  private static final int LONGS = 6000;

  /** Its first rank. */
  private static final int SECOND_HOST = 2;

  @TempDir Path folder;

  @Test
  void hintsShapeTheCallsAndClosingForcesThem() throws Exception {
    Path dump = folder.resolve("dump.jfr");
    try (Recording recording = new Recording()) {
      for (String event : List.of("jdk.FileRead", "jdk.FileWrite", "jdk.FileForce")) {
        recording.enable(event).withThreshold(Duration.ZERO).with("throttle", "off");
      }
      recording.start();
      Jobs.run(
          4,
          Map.of("--simulated-hosts", "2"),
          world -> {
            Span data = Span.of(new long[LONGS]);
            Map<String, Map<String, String>> cases =
                new TreeMap<>(
                    Map.of(
                        "hosts", Map.of("cb_buffer_size", " 48000 ", "unknown", "x"),
                        "nodes", Map.of("cb_buffer_size", "64000", "cb_nodes", "3"),
                        "stripes", Map.of("cb_buffer_size", "70000", "striping_unit", "96000"),
                        "sieve", Map.of("collective_buffering", "false")));
            for (var entry : cases.entrySet()) {
              try (var file = temporary(world, folder.resolve(entry.getKey()), entry.getValue())) {
                assertThat(file.info())
                    .containsEntry("cb_nodes", entry.getValue().getOrDefault("cb_nodes", "2"))
                    .doesNotContainKey("unknown");
                file.setView(interleaved(world, LONG, 1));
                file.writeAll(data);
                file.readAtAll(0, data);
              }
            }
            try (var file =
                ParallelFile.open(
                    world, folder.resolve("kept"), FileMode.CREATE, FileMode.WRITE_ONLY)) {
              file.writeAt(8L * LONGS * world.rank(), data);
              file.sync();
              if (world.rank() == 3) {
                var _ = file.async().write(Span.of(new byte[1]));
              }
            }
          });
      recording.dump(dump);
    }
    List<RecordedEvent> events = RecordingFile.readAllEvents(dump);
    assertThat(calls(events, "hosts", 0))
        .containsExactly("write 48000", "write 48000", "read 48000", "read 48000");
    assertThat(calls(events, "hosts", SECOND_HOST)).isEqualTo(calls(events, "hosts", 0));
    assertThat(calls(events, "hosts", 3)).isEmpty();
    for (int rank = 0; rank < 3; rank++) {
      assertThat(calls(events, "nodes", rank)).containsExactly("write 64000", "read 64000");
    }
    assertThat(calls(events, "stripes", SECOND_HOST))
        .containsExactly("write 70000", "write 26000", "read 70000", "read 26000");
    assertThat(calls(events, "sieve", 2))
        .hasSizeLessThan(5)
        .endsWith("write 191976", "read 191976");
    assertThat(calls(events, "kept", 1)).containsExactly("write 48000", "force");
    assertThat(calls(events, "kept", 3)).containsExactly("write 48000", "force", "force");
    assertThat(calls(events, "", 0)).containsExactly("force");
  }

  private List<String> calls(List<RecordedEvent> events, String file, int rank) {
    return events.stream()
        .filter(event -> folder.resolve(file).toString().equals(event.getString("path")))
        .filter(event -> event.getThread().getJavaName().equals("rank-" + rank))
        .sorted(Comparator.comparing(RecordedEvent::getStartTime))
        .map(
            event ->
                switch (event.getEventType().getName()) {
                  case "jdk.FileRead" -> "read " + event.getLong("bytesRead");
                  case "jdk.FileWrite" -> "write " + event.getLong("bytesWritten");
                  default -> "force";
                })
        .toList();
  }
}
