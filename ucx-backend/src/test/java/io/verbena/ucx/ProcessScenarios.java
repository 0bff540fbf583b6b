package io.verbena.ucx;

import static io.verbena.ucx.Rank.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.verbena.memreg.Host;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What takes a whole process, over whichever UCX and transports it is given. */
final class ProcessScenarios {
  private static final long BYTES = 512 << 10;

  @SuppressWarnings("FieldCanBeFinal") // The compiler must not know that it is null.
  private static volatile Object nothing = null;

  private ProcessScenarios() {}

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "kill" -> {
        haltEndsGets();
        killPeerInMidTransfer();
      }
      case "peer" -> serveUntilKilled();
      case "signals" -> keepSignals();
      case "survey" -> survey(Settings.defaults().with("--transport", args[1]));
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  /** A command that runs a class of these tests. */
  static List<String> java(Path temporaryFolder, Class<?> main, String... args) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + temporaryFolder,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            Stream.of(args))
        .toList();
  }

  private static void haltEndsGets() throws IOException {
    Map<Integer, String> addresses = new HashMap<>();
    try (Rank origin = new Rank(0, addresses);
        Rank target = new Rank(1, addresses)) {
      Exposed local = Exposed.onHeap(origin, BYTES);
      Exposed remote = Exposed.onHeap(target, local.bytes());
      local.getFrom(remote, origin);
      until(() -> origin.completions == 1, origin, target);
      remote.fill(1);
      for (int get = 0; get < 20; get++) {
        local.getFrom(remote, origin);
      }
      origin.transport.halt();
      local.fill(2);
      Rank.pollFor(Duration.ofMillis(100), target);
      remote.fill(2);
      assertThat(local.equalsInContent(remote)).isTrue();
    }
  }

  private static void killPeerInMidTransfer() throws Exception {
    Path folder = Files.createTempDirectory("peer");
    Process peer =
        new ProcessBuilder(java(folder, ProcessScenarios.class, "peer"))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    Map<Integer, String> addresses = new HashMap<>();
    try (Rank rank = new Rank(0, addresses)) {
      BufferedReader lines = peer.inputReader(UTF_8);
      peer.outputWriter(UTF_8).append(addresses.get(0)).append('\n').flush();
      addresses.put(1, lines.readLine());
      Exposed remote =
          new Exposed(Long.parseLong(lines.readLine()), BYTES, Long.parseLong(lines.readLine()));
      Exposed local = Exposed.onHeap(rank, BYTES);
      local.getFrom(remote, rank);
      until(() -> rank.completions == 1, rank);
      for (int transfer = 0; transfer < 100; transfer++) {
        local.getFrom(remote, rank);
        local.putTo(remote, rank);
        rank.write(4000);
      }
      rank.link().flush(false);
      peer.destroyForcibly().waitFor();
      // UCX's own interval between checks of a peer is 20 s.
      long start = System.nanoTime();
      while (rank.losses.isEmpty() && System.nanoTime() - start < 15e9) {
        rank.transport.prepareSleep();
        if (rank.transport.poll(1) == 0) {
          rank.transport.sleep();
        }
      }
      assertThat(System.nanoTime() - start).isLessThan((long) 15e9);
      assertThat(rank.losses).singleElement().asString().startsWith("1: UCX reports");
    } finally {
      peer.destroyForcibly();
    }
    assertThat(folder).as("the killed process's temporary folder").isEmptyDirectory();
    Files.delete(folder);
  }

  private static void serveUntilKilled() throws IOException {
    Map<Integer, String> addresses = new HashMap<>();
    try (Rank rank = new Rank(1, addresses)) {
      Exposed exposed = Exposed.onHeap(rank, BYTES);
      System.out.println(addresses.get(1) + "\n" + exposed.address() + "\n" + exposed.key());
      addresses.put(0, IO.readln());
      until(() -> false, rank);
    }
  }

  /** Ends by SIGHUP, through the JVM's orderly shutdown. */
  private static void keepSignals() throws Exception {
    Rank _ = new Rank(0, new HashMap<>());
    int caught = 0;
    for (int attempt = 0; attempt < 1_000_000; attempt++) {
      try {
        nothing = nothing.getClass();
      } catch (NullPointerException expected) {
        caught++;
      }
    }
    String report = "caught " + caught;
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(report)));
    new ProcessBuilder("sh", "-c", "kill -HUP " + ProcessHandle.current().pid()).start();
    Thread.sleep(30_000);
  }

  /** Prints the survey, and checks that opening agrees with it. */
  private static void survey(Settings settings) {
    Transport.Survey survey = new UcxProvider().survey(settings);
    survey.facts().forEach(System.out::println);
    System.out.println("obstacle: " + survey.obstacle());
    if (survey.obstacle() != null) {
      Rank.Job job = new Rank.Job(0, new HashMap<>(), "");
      assertThatIOException()
          .isThrownBy(() -> new UcxProvider().open(job, settings, Host.openHeap(), null))
          .withMessage(survey.obstacle());
    }
  }
}
