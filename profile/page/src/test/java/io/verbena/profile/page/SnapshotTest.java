package io.verbena.profile.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest {
  @TempDir Path folder;

  @Name("verbena.Rank")
  static final class Head extends Event {
    int snapshot;
  }

  @Test
  void aLastRecordingThatIsCutOffGivesWayToTheEarlyOne() throws IOException {
    Path early = folder.resolve("0.early.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      for (int number = 1; number <= 2; number++) {
        Head head = new Head();
        head.snapshot = number;
        head.commit();
      }
      recording.dump(early);
    }
    byte[] whole = Files.readAllBytes(early);
    for (int length : new int[] {0, 10, 100, whole.length / 2, whole.length}) {
      Files.write(folder.resolve("0.jfr"), Arrays.copyOf(whole, length));
      Snapshot snapshot = Snapshot.of(folder, 0).orElseThrow();
      assertThat(snapshot.isLast()).isEqualTo(length == whole.length);
      assertThat(snapshot.all("Rank")).map(head -> head.getInt("snapshot")).containsExactly(2);
    }
    assertThat(Snapshot.of(folder, 1)).isEmpty();
  }
}
