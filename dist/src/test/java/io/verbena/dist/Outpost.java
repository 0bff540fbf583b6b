package io.verbena.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Ports;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** A process on a host of {@code tools/with-hosts} that holds the far ends of links, by order. */
final class Outpost {
  static final Ports PORTS = ServiceLoader.load(Ports.class).findFirst().orElseThrow();

  private final String host;
  private final Process process;
  private int ends;

  /** A link from this process to the outpost. */
  record Pair(String transport, LinkEnd near, Outpost outpost, int far) {
    /** Returns once the far end has all that the near one was to send. */
    Pair awaitFrames(int frames) throws Exception {
      Launch.await("frames", () -> !near.losses.isEmpty() || ask("received").equals("" + frames));
      assertThat(near.losses).as(transport + " to " + outpost.host).isEmpty();
      return this;
    }

    Pair greet() throws Exception {
      near.send(1);
      return awaitFrames(1);
    }

    String ask(String order) throws IOException {
      return outpost.ask(order + " " + far);
    }
  }

  Outpost(String host) throws IOException {
    this.host = host;
    List<String> command = new ArrayList<>(List.of("on-host", host));
    command.addAll(java(Outpost.class));
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  static List<String> java(Class<?> main) {
    return List.of(
        System.getProperty("java.home") + "/bin/java",
        "--enable-native-access=ALL-UNNAMED",
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-cp",
        System.getProperty("java.class.path"),
        main.getName());
  }

  Pair pair(String transport, String iface) throws IOException {
    LinkEnd near = new LinkEnd(0, transport, iface);
    near.learn(ask(String.join(" ", "open", transport, iface, near.card())));
    return new Pair(transport, near, this, ends++);
  }

  String ask(String order) throws IOException {
    process.outputWriter(UTF_8).append(order).append('\n').flush();
    String answer = process.inputReader(UTF_8).readLine();
    assertThat(answer).as(order).isNotNull();
    return answer;
  }

  /** Runs a shell's command on its host, and gives the output. */
  String run(String command) throws Exception {
    return outputOf("on-host", host, "sh", "-ec", command);
  }

  static String outputOf(String... command) throws Exception {
    Process shell = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(output).isZero();
    return output;
  }

  /** The command by which a host drops the packets that match, unless they are on loopback. */
  static String dropping(String match) {
    return ("nft 'add table inet weather; "
            + "add chain inet weather in { type filter hook input priority 0; }; "
            + "add chain inet weather out { type filter hook postrouting priority 0; }; "
            + "add rule inet weather in iifname != lo %1$s drop; "
            + "add rule inet weather out oifname != lo %1$s drop'")
        .formatted(match);
  }

  static void main() throws IOException {
    List<LinkEnd> ends = new ArrayList<>();
    List<Ports.Port> ports = new ArrayList<>();
    for (String order; (order = IO.readln()) != null; ) {
      String[] words = order.split(" ", -1);
      LinkEnd end = words.length == 2 ? ends.get(Integer.parseInt(words[1])) : null;
      IO.println(
          switch (words[0]) {
            case "open" -> {
              ends.add(new LinkEnd(1, words[1], words[2]));
              ends.getLast().learn(words[3]);
              yield ends.getLast().card();
            }
            case "port" -> {
              ports.add(PORTS.open(Settings.defaults(), true));
              yield ports.getLast().name();
            }
            case "close" -> {
              end.close();
              yield "";
            }
            case "rest", "read" -> {
              end.reads = words[0].equals("read");
              yield "";
            }
            case "received" -> end.received;
            case "losses" -> end.losses;
            case "pid" -> ProcessHandle.current().pid();
            default -> throw new IllegalArgumentException(order);
          });
    }
  }
}
