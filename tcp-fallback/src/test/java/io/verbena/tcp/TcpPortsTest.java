package io.verbena.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.verbena.spi.Ports;
import io.verbena.spi.Ports.Line;
import io.verbena.spi.Ports.Port;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.HexFormat;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Ports over real loopback sockets. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TcpPortsTest {
  private static final Settings SETTINGS = Settings.defaults();

  private final Ports ports = ServiceLoader.load(Ports.class).findFirst().orElseThrow();
  private int callers;

  @Test
  void callersWaitInOrderAndTheirLinesOutliveThePort() throws Exception {
    Port port = ports.open(SETTINGS, false);
    assertThat(port.name()).doesNotContainAnyWhitespaces();
    try (Line first = ports.dial(port.name(), SETTINGS);
        Line second = ports.dial("\ufeff" + port.name() + "\r\n", SETTINGS);
        Line taken = port.accept()) {
      port.close();
      assertThatIOException().isThrownBy(second::receive);
      assertThatIOException().isThrownBy(port::accept).withMessage("the port is closed");
      assertThatIOException()
          .isThrownBy(() -> ports.dial(port.name(), SETTINGS))
          .withMessageContaining("no connection")
          .withMessageNotContaining(secretOf(port));

      first.send(new byte[0]);
      assertThat(taken.receive()).isEmpty();
      byte[] large = new byte[5 << 20];
      new Random(1).nextBytes(large);
      FutureTask<byte[]> received = new FutureTask<>(first::receive);
      Thread.startVirtualThread(received);
      taken.send(large);
      assertThat(received.get()).isEqualTo(large);
    }
  }

  @Test
  void closingEndsAWaitForACallerOrAMessage() throws Exception {
    Port port = ports.open(SETTINGS, false);
    Line caller = ports.dial(port.name(), SETTINGS);
    Line taken = port.accept();
    Thread closer =
        Thread.startVirtualThread(
            () -> {
              caller.close();
              port.close();
            });
    assertThatIOException().isThrownBy(caller::receive);
    assertThatIOException().isThrownBy(taken::receive).withMessageContaining("closed");
    assertThatIOException().isThrownBy(port::accept);
    closer.join();
    taken.close();
  }

  @Test
  void onlyTheWholeNameGetsThroughACrowd() throws Exception {
    try (Port port = ports.open(SETTINGS, false);
        Strangers strangers = new Strangers(addressOf(port))) {
      strangers.awaitCrowd();
      String guess = port.name().replace(secretOf(port), "0".repeat(32));
      assertThatIOException()
          .isThrownBy(() -> ports.dial(guess, SETTINGS))
          .withMessageContaining("does not know the secret");
      assertThatIOException()
          .isThrownBy(() -> ports.dial("service", SETTINGS))
          .withMessageContaining("'service' is not the name of a port");
      assertThatIOException()
          .isThrownBy(() -> ports.dial("verbena:127.0.0.1:65536/" + secretOf(port), SETTINGS))
          .withMessageContaining("'127.0.0.1:65536' is not an address");
      try (Line caller = ports.dial(port.name(), SETTINGS);
          Line taken = port.accept()) {
        caller.send(new byte[] {7});
        assertThat(taken.receive()).containsExactly(7);
      }
    }
  }

  @Test
  void aHugeLengthAllocatesNothing() throws Exception {
    try (Port port = ports.open(SETTINGS, false)) {
      for (int length : new int[] {-1, Integer.MAX_VALUE, TcpLine.MAX_MESSAGE}) {
        try (SocketChannel channel = prove(port)) {
          channel.write(ByteBuffer.allocate(8).putInt(0, length));
        }
        try (Line taken = port.accept()) {
          assertThatIOException()
              .isThrownBy(taken::receive)
              .withMessageContaining(length == TcpLine.MAX_MESSAGE ? "closed" : "limit");
        }
      }
    }
  }

  private SocketChannel prove(Port port) throws Exception {
    CompletableFuture<Switchboard.Outcome> outcome = new CompletableFuture<>();
    byte[] secret = HexFormat.of().parseHex(secretOf(port));
    try (Switchboard switchboard =
        new Switchboard(new Handshake.Identity(secret, ++callers), 0, outcome::complete)) {
      switchboard.start();
      switchboard.call(TcpPort.LISTENER, () -> addressesOf(port));
      return outcome.get().channel();
    }
  }

  private static String secretOf(Port port) {
    return port.name().substring(port.name().indexOf('/') + 1);
  }

  private static String addressesOf(Port port) {
    return port.name().substring(port.name().indexOf(':') + 1, port.name().indexOf('/'));
  }

  private static InetSocketAddress addressOf(Port port) throws IOException {
    return Addresses.parse(addressesOf(port)).getFirst();
  }
}
