package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchIOException;

import io.verbena.dist.Outpost.Pair;
import io.verbena.spi.Ports;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Tries transports against four hosts at once: one that is cut off, one whose process is stopped,
 * one behind a bad link, and one with many addresses. Its arguments are the transports.
 */
final class Weather {
  /** More than the buffers of two kernels and a transport hold. */
  private static final int FLOOD = 4000;

  private static final Duration PROMISED = Duration.ofSeconds(30);

  /** Longer than a cut takes to be noticed. */
  private static final Duration BAD_SPELL = Duration.ofSeconds(26);

  private final Outpost cut = new Outpost("host1");
  private final Outpost stopped = new Outpost("host2");
  private final Outpost lossy = new Outpost("host3");
  private final Outpost plain = new Outpost("host4");
  private final List<Pair> idle = new ArrayList<>();
  private final List<Pair> doomed = new ArrayList<>();
  private final List<Pair> spared = new ArrayList<>();

  Weather() throws IOException {}

  void main(String[] transports) throws Exception {
    for (String transport : transports) {
      connect(transport, transport.equals("ucx") ? "eth0" : "auto");
    }
    Ports.Line line = Outpost.PORTS.dial(cut.ask("port"), Settings.defaults());
    CompletableFuture<IOException> lineEnd =
        CompletableFuture.supplyAsync(() -> catchIOException(line::receive));
    String pid = stopped.ask("pid");
    stopped.run("kill -STOP " + pid);
    lossy.run(Outpost.dropping("numgen random mod 100 < 10"));
    onCablesOfLossyHost("add", "tbf rate 256kbit burst 4k latency 500ms");
    cut.run(Outpost.dropping(""));
    Instant start = Instant.now();
    doomed.forEach(pair -> pair.near().send(FLOOD));
    spared.forEach(pair -> pair.near().send(FLOOD));

    findTheWay();
    chooseInterfaces();
    for (String transport : transports) {
      closeOneOfTwo(transport);
    }

    for (Pair pair : idle) {
      Launch.await("the far end's loss", () -> !pair.ask("losses").equals("[]"));
    }
    doomed.addAll(idle);
    Launch.await("losses", () -> doomed.stream().noneMatch(pair -> pair.near().losses.isEmpty()));
    assertThat(lineEnd.get()).isNotNull();
    Duration noticed = Duration.between(start, Instant.now());
    assertThat(noticed).isLessThan(PROMISED);

    Thread.sleep(Duration.between(Instant.now(), start.plus(BAD_SPELL)));
    assertThat(spared).allMatch(pair -> pair.near().sent < pair.near().toSend());
    stopped.run("kill -CONT " + pid);
    lossy.run("nft flush ruleset");
    onCablesOfLossyHost("delete", "");
    for (Pair pair : spared) {
      pair.ask("read");
    }
    for (Pair pair : spared) {
      pair.awaitFrames(pair.near().toSend());
      assertThat(pair.ask("losses")).isEqualTo("[]");
    }
    assertThat(doomed).allMatch(pair -> pair.near().losses.size() == 1);
    IO.println("every cut was noticed within " + noticed.toMillis() + " ms");
  }

  private static void onCablesOfLossyHost(String verb, String queue) throws Exception {
    for (String cable : List.of("host3", "host3-b")) {
      Outpost.outputOf("sh", "-c", "tc qdisc %s dev %s root %s".formatted(verb, cable, queue));
    }
  }

  /** Links that are in use, that have not been used, and whose receiver does not read. */
  private void connect(String transport, String iface) throws Exception {
    idle.add(cut.pair(transport, iface).greet());
    for (Outpost outpost : List.of(cut, stopped, lossy)) {
      Pair deaf = outpost.pair(transport, iface).greet();
      deaf.ask("rest");
      deaf.near().send(FLOOD);
      (outpost == cut ? doomed : spared)
          .addAll(
              List.of(
                  outpost.pair(transport, iface).greet(), outpost.pair(transport, iface), deaf));
    }
  }

  /** Before its true addresses, a peer lists all that can be wrong with one. */
  private void findTheWay() throws Exception {
    String otherJob = lossy.ask("port").replaceAll(".*(192\\.0\\.2\\.3:\\d+).*", "$1");
    try (ServerSocket own = new ServerSocket(0)) {
      Pair pair = plain.pair("tcp", "auto");
      String listed = pair.near().peers.get("tcp");
      assertThat(listed).contains("172.17.0.1:", "198.51.100.4:", "2001:db8:");
      String wrong =
          String.join(
              ",",
              "192.0.2.99:1",
              "192.0.2.1:22",
              "192.0.2.254:" + own.getLocalPort(),
              stopped.run("ss -Hltn src 192.0.2.2 | awk '{ print $4; exit }'").strip(),
              "192.0.2.4:22",
              otherJob,
              "203.0.113.1:1");
      pair.near().peers.put("tcp", listed.replaceFirst(",", "," + wrong + ","));
      Instant start = Instant.now();
      pair.greet();
      // Sooner than the first dead address is given up.
      assertThat(Duration.between(start, Instant.now())).isLessThan(Duration.ofSeconds(15));
      own.setSoTimeout(1);
      assertThatIOException().as("a call at this host's own address").isThrownBy(own::accept);
    }
  }

  private void chooseInterfaces() throws Exception {
    for (String[] choice :
        new String[][] {
          {"eth1", "198.51.100.4"},
          {"192.0.2.0/24", "192.0.2.4"},
          {"absent,2001:db8::/64", "2001:db8:0:0:0:0:0:4"}
        }) {
      assertThat(plain.pair("tcp", choice[0]).greet().near().peers.get("tcp"))
          .matches("127.0.0.1:\\d+," + choice[1] + ":\\d+");
    }
    assertThatIOException()
        .isThrownBy(() -> new LinkEnd(0, "tcp", "ib0"))
        .withMessageContainingAll("--iface ib0", "eth1 198.51.100.254/24");
    assertThatIOException()
        .isThrownBy(() -> new LinkEnd(0, "tcp", "192.0.2.0/33"))
        .withMessageContaining("'192.0.2.0/33'");
    try (Ports.Port port = Outpost.PORTS.open(Settings.defaults(), true);
        Ports.Line _ = Outpost.PORTS.dial(port.name(), Settings.defaults())) {
      String number = port.name().replaceAll("verbena:127.0.0.1:(\\d+),.*", "$1");
      assertThat(Outpost.outputOf("ss", "-Htn", "dst", "127.0.0.1:" + number)).hasLineCount(1);
    }
  }

  private void closeOneOfTwo(String transport) throws Exception {
    Pair stays = plain.pair(transport, "eth1").greet();
    Pair goes = plain.pair(transport, "eth1").greet();
    goes.ask("close");
    Launch.await("the loss", () -> !goes.near().losses.isEmpty());
    goes.near().close();
    stays.near().send(100);
    stays.awaitFrames(101);
  }
}
