package io.verbena.dist;

import static io.verbena.dist.Launch.TEST_CLASSES;
import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.verbena;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Mpi;
import io.verbena.Op;
import io.verbena.dist.Launch.Result;
import io.verbena.spi.ProcessManager;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Jobs on hosts that are reached by ssh and have nothing but a JDK. */
@Tag("slow")
@Timeout(300)
@DisabledIfEnvironmentVariable(named = "WITHOUT_HOSTS", matches = ".+")
class ClusterIT {
  @TempDir Path folder;
  private Hosts hosts;

  @BeforeEach
  void startHosts() throws Exception {
    hosts = new Hosts(folder, 3);
  }

  @AfterEach
  void nothingIsLeft() throws Exception {
    try (Hosts ending = hosts) {
      ending.assertNothingIsLeft();
    }
  }

  static class Census {
    static void main(String[] arguments) {
      Mpi.run(
          world -> {
            String note =
                new String(Census.class.getResourceAsStream("/note").readAllBytes(), UTF_8);
            IO.println(
                String.join(
                    " ",
                    world.job().hostName(),
                    "" + world.job().programNumber(),
                    "" + world.allReduceDouble(world.rank(), Op.SUM),
                    note,
                    System.getenv("WORD"),
                    System.getProperty("user.dir"),
                    "" + System.in.readAllBytes().length,
                    "" + List.of(arguments)));
          });
    }
  }

  @Test
  void twoProgramsRunOnThreeHostsAsTypedAndTravelOnce() throws Exception {
    Path note = Files.createDirectory(folder.resolve("my data")).resolve("note");
    Files.writeString(note, "first");
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Census.class.getName());
    String path = "my%20data/ " + Path.of(TEST_CLASSES).toUri();
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, path);
    new JarOutputStream(Files.newOutputStream(folder.resolve("app.jar")), manifest).close();
    Path wrapper = folder.resolve("wrap.sh");
    Files.writeString(
        wrapper, "#!/bin/sh\nWORD=$PMI_RANK/$OMPI_COMM_WORLD_LOCAL_RANK \"$@\"\nexit\n");
    assertThat(wrapper.toFile().setExecutable(true)).isTrue();
    hosts.on("host2", "echo 'echo chatter; echo more >&2' > ~/.bashrc");

    List<String> words = List.of("a b", "$HOME", "'\"", "", "`id`;*");
    List<String> command =
        verbena("run", "-H", "host1,host2,host3:2", "-l", "--stdin", "1", "-x", "WORD=$x 'y'");
    command.addAll(concat(List.of("-n", "2", "-wdir", "/usr", "app.jar"), words));
    command.addAll(List.of(":", "-n", "2", "-wdir", folder.toString(), "./wrap.sh", "java"));
    command.addAll(List.of("-jar", "app.jar"));
    hosts.on("host3", "mkdir -p '" + folder + "'");
    // The shell adds a word beyond ASCII, which this JVM's locale may not allow.
    String script = "head -c 3000000 /dev/zero | \"$@\" \"$(printf '\\303\\251')\"";
    assertThat(hosts.run(concat(List.of("sh", "-c", script, "sh"), command)).lines())
        .containsExactlyInAnyOrder(
            "[0] host1 0 6.0 first $x 'y' /usr 0 " + words,
            "[1] host2 0 6.0 first $x 'y' /usr 3000000 " + words,
            "[2] host3 1 6.0 first 2/0 " + folder + " 0 [é]",
            "[3] host3 1 6.0 first 3/1 " + folder + " 0 [é]");

    String listing = "find ~/.cache/verbena/shipped -type f -printf '%i %p\\n'";
    List<String> before = hosts.on("host1", listing);
    assertThat(hosts.on("host1", "ls ~/.cache/verbena")).containsExactly("shipped");
    Files.writeString(note, "later");
    List<String> again =
        verbena("run", "-H", "host1", "--stdin", "none", "--aot-cache", "auto", "app.jar");
    assertThat(hosts.run(again).lines()).singleElement().asString().contains(" later ");
    List<String> after = new ArrayList<>(hosts.on("host1", listing));
    assertThat(after).containsAll(before);
    after.removeAll(before);
    assertThat(after).singleElement().asString().endsWith("my data/note");
    assertThat(hosts.on("host1", "find ~/.cache/verbena/aot -type f -size +1M")).hasSize(1);
  }

  @Test
  void aHostThatCannotTakePartIsNamedOnceAndNoRankStarts() throws Exception {
    hosts.on(
        "host3",
        """
        for jdk in /usr/lib/jvm "$JAVA_HOME" /opt; do
          [ ! -d "$jdk" ] || mount -t tmpfs tmpfs "$jdk"
        done
        mkdir -p /opt/old/bin
        cp /bin/true /opt/old/bin/javac
        echo 'JAVA_VERSION="17.0.1"' > /opt/old/release
        """);
    hosts.on(
        "host2",
        "ssh-keygen -q -t ed25519 -N '' -f /tmp/key; mount --bind /tmp/key.pub /run/hosts/user-key.pub");
    Map<String, String> causes =
        Map.of(
            "-H host1,host9",
            "host host9: ssh: Could not resolve",
            "-H host1,host2 --ssh no-such-ssh",
            "no-such-ssh",
            "-H host1,host2",
            "cannot ask for a password",
            "-H host1,host3",
            "host host3: found no JDK 25 or later (/opt/old is 17.0.1)",
            "-H localhost,host1 -wdir " + folder,
            "host host1: there is no folder " + folder,
            "-f other-name",
            "host host1: ifhn=host1-ib is not a known name there",
            "-f closed-port",
            "host host1: ssh: connect to host host1 port 23: Connection refused");
    Files.writeString(folder.resolve("closed-port"), "host1 port=23 slots=1\n");
    Files.writeString(folder.resolve("other-name"), "host1:1 ifhn=host1-ib\n");
    for (Map.Entry<String, String> cause : causes.entrySet()) {
      Result result =
          hosts.run(verbena(("run " + cause.getKey() + " /bin/echo started").split(" ")));
      assertThat(result.error()).startsWith("verbena: ").contains(cause.getValue()).hasLineCount(1);
      assertThat(result.exitCode()).isOne();
      assertThat(result.out()).isEmpty();
    }
  }

  /** Joins, and finishes once rank 0's input has ended. */
  static class Waiting {
    static void main() throws Exception {
      ProcessManager manager = Rank.join();
      manager.listen(new Rank.Hearer(manager));
      manager.barrier();
      IO.println(manager.rank() + " " + ProcessHandle.current().pid());
      System.in.read();
      manager.barrier();
      manager.finish();
    }
  }

  private Launch startWaiting(String options) throws Exception {
    Launch launch = hosts.start(job(options, Waiting.class));
    launch.awaitLines(2);
    return launch;
  }

  private static String pidOfRankOne(Launch launch) throws Exception {
    return launch.out().replaceAll("(?sm).*^1 (\\d+)$.*", "$1");
  }

  private static ProcessHandle launcherOf(Launch launch) {
    return launch.process.children().findAny().orElseThrow();
  }

  @Test
  void deathsAndSignalsReachEveryHost() throws Exception {
    try (Launch launch = startWaiting("-H host1,host2")) {
      assertThat(hosts.shell("ss -Hltn")).as("what the launcher listens on").isEmpty();
      assertThat(hosts.on("host2", "ss -Hltn 'sport != 22'"))
          .singleElement()
          .asString()
          .contains("127.0.0.1");
      String environment = "tr '\\0' '\\n' < /proc/" + pidOfRankOne(launch) + "/environ";
      String secret =
          hosts.on("host2", environment + " | sed -n s/VERBENA_JOB_SECRET=//p").getFirst();
      assertThat(hosts.shell("ps -eww -o args")).noneMatch(line -> line.contains(secret));

      hosts.on("host2", "kill -KILL " + pidOfRankOne(launch));
      Result result = launch.finish();
      assertThat(result.error())
          .isEqualTo("verbena: rank 1 was killed by signal 9 (SIGKILL) on host host2\n");
      assertThat(result.exitCode()).isEqualTo(137);
    }
    List<String> sleepers =
        verbena(
            "run",
            "-H",
            "host1,host2",
            "sh",
            "-c",
            "trap 'echo bye; exit' TERM; sleep 300 & echo up; wait");
    try (Launch launch = hosts.start(sleepers)) {
      launch.awaitLines(2);
      launcherOf(launch).destroy();
      assertThat(launch.finish().out()).isEqualTo("up\nup\nbye\nbye\n");
    }
    try (Launch launch = hosts.start(sleepers)) {
      launch.awaitLines(2);
      launcherOf(launch).destroyForcibly();
      hosts.assertNothingIsLeft();
    }
    try (Launch plain = startWaiting("-H host1,host3");
        Launch lenient = startWaiting("-H host1,host3 --survive")) {
      hosts.shell("kill -KILL $(cat /run/hosts/host3.pid)");
      assertThat(plain.finish().error())
          .startsWith("verbena: lost host host3 (rank 1): ")
          .hasLineCount(1);
      assertThat(plain.finish().exitCode()).isOne();
      lenient.process.getOutputStream().close();
      assertThat(lenient.finish().out()).contains("rank 0 lost rank 1: lost host host3");
      assertThat(lenient.finish().exitCode()).isZero();
    }
  }

  /** The three jobs run side by side, since each must last longer than a line may be silent. */
  @Test
  void aPartitionEndsAJobButAPauseOrAnIdleReaderDoesNot() throws Exception {
    long bytes = 100 << 20;
    ProcessBuilder flood =
        Launch.builder(
            folder,
            hosts.beside(verbena("run", "-H", "host1:2", "sh", "-c", "yes | head -c " + bytes)));
    flood.environment().put("JDK_JAVA_OPTIONS", "-Xmx32m");
    Process unread = flood.start();
    try (Launch paused = startWaiting("-H host1,host2");
        Launch cut = startWaiting("-H host1,host3")) {
      hosts.on("host2", "kill -STOP " + pidOfRankOne(paused));
      hosts.on("host3", Outpost.dropping(""));
      cut.finish().expectFailure("verbena: lost host host3 (rank 1): nothing has come from it");

      hosts.on("host2", "kill -CONT " + pidOfRankOne(paused));
      paused.process.getOutputStream().close();
      assertThat(paused.finish().lines()).hasSize(2);
      assertThat(unread.getInputStream().transferTo(OutputStream.nullOutputStream()))
          .isEqualTo(2 * bytes);
      assertThat(unread.waitFor()).isZero();
    }
  }
}
