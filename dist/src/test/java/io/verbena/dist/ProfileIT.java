package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.pages.browser.Browser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code verbena run --profile}, by the rows of its page. */
class ProfileIT {
  private static final String QUICK = "-XX:TieredStopAtLevel=1";
  private static final String PROFILED = "--profile page.html " + QUICK;
  private static final String WRITTEN = "verbena: the profile is in page.html\n";

  @TempDir Path folder;

  private String page() throws IOException {
    return Files.readString(folder.resolve("page.html"));
  }

  /** Of all tables, with bars between the cells. */
  private List<String> rows() throws IOException {
    return Pattern.compile("<tr>(.*?)</t[dh]></tr>")
        .matcher(page())
        .results()
        .map(row -> row.group(1).replaceAll("</t[dh]>", "|").replaceAll("<[^>]*>", ""))
        .toList();
  }

  private List<String> rows(String pattern) throws IOException {
    return rows().stream().filter(row -> row.matches(pattern)).toList();
  }

  private void expectRowsThatStart(String... starts) throws IOException {
    List<String> rows = rows();
    for (String start : starts) {
      assertThat(rows).as(start).anyMatch(row -> row.startsWith(start));
    }
  }

  /** Each rank prints where its recorder keeps files. */
  private static void expectNoFileLeft(Launch.Result result, int ranks) {
    assertThat(result.out().lines().filter(line -> line.startsWith("/")))
        .hasSize(ranks)
        .allSatisfy(line -> assertThat(Path.of(line, "../..").normalize()).doesNotExist());
  }

  @Test
  void knownTrafficIsCountedExactly() throws Exception {
    Launch.Result result =
        Launch.run(folder, Launch.job("-n 3 " + PROFILED, Profiled.class, "known"));
    assertThat(result.error()).isEqualTo(WRITTEN);
    assertThat(result.exitCode()).isZero();
    assertThat(result.out()).containsPattern("send\\(destination=99.* at Profiled.java:\\d+: ");
    expectNoFileLeft(result, 3);
    assertThat(rows("(messages|collectives|windows)\\|rank .*"))
        .containsExactlyInAnyOrder(
            "messages|rank 2|rank 0|1,801|43,200",
            "messages|rank 1|rank 0|2|5,012",
            "messages|rank 0|rank 1|7|507",
            "collectives|rank 2|rank 0|2|1,012",
            "collectives|rank 2|rank 1|2|1,008",
            "collectives|rank 1|rank 0|1|12",
            "collectives|rank 0|rank 1|1|8",
            "collectives|rank 0|rank 2|1|4",
            "collectives|rank 1|rank 2|1|4",
            "windows|rank 1|rank 2|2|40",
            "windows|rank 2|rank 1|1|16");
    assertThat(rows())
        .contains(
            "messages|0 B|3",
            "messages|16 B – 32 B|1,800",
            "messages|64 B – 128 B|5",
            "collectives|8 B – 16 B|1,800",
            "files|256 B – 512 B|3");
    expectRowsThatStart(
        "allReduceLong|1,800|14,400|",
        "split|3||",
        "Job.finish|3||",
        "ParallelFile.writeAtAll|3|900|",
        "ParallelFile.readAtAll|3|150|",
        "rank 0|receive|1,800|43,200|",
        "rank 0|persistent().send|1|500|",
        "rank 0|Request.start|5||",
        "rank 0|objects().receive|1|5,012|",
        "rank 1|async().receive|5|500|",
        "rank 1|Message.receive|1|7|");
    assertThat(rows("allGather.*")).as("the calls that a file makes").isEmpty();
    assertThat(rows("Profiled.java:\\d+\\|allReduceLong\\|.*")).hasSize(1);
    assertThat(rows(".*\\|as the last to a collective\\|.*")).isNotEmpty();
    assertThat(page()).doesNotContain("charged to nobody", "is missing", "Nothing is known");
    String[] wait = rows("rank 0\\|rank 1\\|as the sender\\|.* m?s").getFirst().split("[| ]", -1);
    double millis = Double.parseDouble(wait[7]) * (wait[8].equals("s") ? 1000 : 1);
    assertThat(millis).isGreaterThanOrEqualTo(Profiled.LATE_MILLIS);
    if (Boolean.getBoolean("thorough")) {
      assertThat(Browser.open(folder, folder.resolve("page.html")).getFirst().faults()).isEmpty();
    }
  }

  @Test
  void aDeadlockIsStillFoundAndItsCallsAreShown() throws Exception {
    Launch.Result result =
        Launch.run(
            folder, Launch.job("-n 2 --stall-seconds 1 " + PROFILED, Profiled.class, "deadlock"));
    result.expectFailure("deadlock", "rank 0: fence() on a window at Profiled.java:", WRITTEN);
    assertThat(result.error()).contains(Profiled.MARKUP);
    assertThat(page()).contains("&lt;script").doesNotContain("<script", "is missing");
    expectRowsThatStart(
        "rank 0|Window.fence||Profiled.java:",
        "rank 1|receive|rank 0|Profiled.java:",
        "allocateWindow|2|");
  }

  @Test
  void anInterruptedJobHasItsPageWhichNamesTheDead() throws Exception {
    List<String> command = Launch.job("-n 2 --survive on " + PROFILED, Profiled.class, "death");
    try (Launch launch = new Launch(folder, command)) {
      launch.awaitLines(3);
      launch.process.destroy();
      Launch.Result result = launch.finish();
      assertThat(result.error()).endsWith(WRITTEN);
      assertThat(result.exitCode()).isEqualTo(143);
      expectNoFileLeft(result, 2);
    }
    assertThat(page())
        .contains("ended by a signal")
        .containsPattern("(Nothing is known of|The end is missing for) rank 1,");
    assertThat(rows()).contains("messages|rank 0|rank 1|1|77");
  }

  @Test
  void twoProgramsOnHostsThatShareNoFiles() throws Exception {
    assumeTrue(Launch.whyWithout("HOSTS").isEmpty());
    Files.writeString(
        folder.resolve("Old.java"),
        """
        import mpi.*;
        class Old {
          public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            MPI.COMM_WORLD.iSend(MPI.newIntBuffer(10), 10, MPI.INT, 1, 0).waitFor();
            MPI.Finalize();
          }
        }
        """);
    List<String> command =
        Launch.job("-H host1,host2 -n 1 " + PROFILED + " Old.java : -n 1 " + QUICK, Profiled.class);
    try (Hosts hosts = new Hosts(folder, 2)) {
      Launch.Result result = hosts.run(Launch.concat(command, List.of("receive")));
      assertThat(result.error()).isEqualTo(WRITTEN);
      assertThat(hosts.on("host2", "find /tmp -maxdepth 1 -name 'verbena-profile*'")).isEmpty();
    }
    assertThat(rows()).contains("messages|rank 0|rank 1|1|40");
    expectRowsThatStart(
        "rank 0|host1|program 0|", "rank 1|host2|program 1|", "Old.java:5|Request.await|");
  }

  @Test
  void aPlainFlightRecordingHasTheEventsOfAnMpjProgram() throws Exception {
    Files.writeString(
        folder.resolve("Old.java"),
        """
        import mpi.*;
        class Old {
          public static void main(String[] args) {
            MPI.Init(args);
            MPI.COMM_WORLD.Sendrecv(new int[5], 0, 5, MPI.INT, 0, 0, new int[5], 0, 5, MPI.INT, 0, 0);
            MPI.Finalize();
          }
        }
        """);
    String recording =
        "-XX:StartFlightRecording:filename=own.jfr,settings=none,+verbena.Call#threshold=0ms";
    Launch.run(folder, Launch.verbena("run", "-n", "1", "--api=mpj", QUICK, recording, "Old.java"))
        .lines();
    List<RecordedEvent> events = RecordingFile.readAllEvents(folder.resolve("own.jfr"));
    assertThat(ofType(events, "verbena.Call"))
        .filteredOn(call -> call.getString("call").equals("sendReceive"))
        .singleElement()
        .satisfies(
            call ->
                assertThat(call.getStackTrace().getFrames().getLast().getLineNumber())
                    .isEqualTo(5));
    assertThat(ofType(events, "verbena.Traffic").getLast().getLong("bytes")).isEqualTo(20);
  }

  private static List<RecordedEvent> ofType(List<RecordedEvent> events, String name) {
    return events.stream()
        .filter(event -> event.getEventType().getName().equals(name))
        .sorted(Comparator.comparing(RecordedEvent::getStartTime))
        .toList();
  }

  @Test
  void aJobThatIsNotProfiledLoadsNoneOfIt() throws Exception {
    String options = "-n 1 -Xlog:class+load " + QUICK;
    assertThat(Launch.run(folder, Launch.job(options, Profiled.class, "nothing")).lines())
        .anyMatch(line -> line.contains(" io.verbena.provider.Profiler "))
        .noneMatch(line -> line.matches(".* (jdk\\.jfr|io\\.verbena\\.profile)\\..*"));
  }

  @ParameterizedTest
  @CsvSource({
    "Program.java, must be a file whose name ends in .html",
    "none/page.html, there is no folder none",
    "/proc/page.html, cannot write the profile to /proc/page.html"
  })
  void aPageThatCannotBeWrittenIsRefusedFirst(String page, String words) throws Exception {
    Launch.Result result =
        Launch.run(folder, Launch.verbena("run", "-n", "1", "--profile", page, "echo", "started"));
    assertThat(result.error()).contains(words);
    assertThat(result.out()).isEmpty();
    assertThat(result.exitCode()).isEqualTo(2);
  }
}
