package io.verbena.launcher.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.support.Quietly;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class ControlServerTest {
  private static final byte[] SECRET = {1, 2, 3, 4};

  @Test
  void admitsEachRankOnceAndOnlyWithTheSecret() throws IOException {
    try (ControlServer server = new ControlServer(SECRET, List.of(0, 1), _ -> {});
        Socket silent = connect(server);
        Socket stranger = connect(server)) {
      server.start();
      stranger.getOutputStream().write(new byte[] {1, 2, 3, 5});
      assertThat(stranger.getInputStream().read()).isEqualTo(-1);
      assertThat(joins(server, 2)).isFalse();
      assertThat(joins(server, 1)).isTrue();
      assertThat(joins(server, 1)).isFalse();
      assertThat(silent.getInputStream().available()).isZero();
    }
  }

  @Test
  void silentStrangersMakeRoomForARank() throws IOException {
    List<Socket> strangers = new ArrayList<>();
    try (ControlServer server = new ControlServer(SECRET, List.of(0), _ -> {})) {
      server.start();
      while (strangers.size() < 3 * Gate.STRANGERS) {
        strangers.add(connect(server));
      }
      assertThat(joins(server, 0)).isTrue();
      for (Socket dropped : strangers.subList(0, 2 * Gate.STRANGERS)) {
        // Well before their own time is up.
        dropped.setSoTimeout(1000);
        assertThat(dropped.getInputStream().read()).isEqualTo(-1);
      }
    } finally {
      strangers.forEach(Quietly::close);
    }
  }

  private static Socket connect(ControlServer server) throws IOException {
    return new Socket(ControlMessage.loopback(), server.port());
  }

  private static boolean joins(ControlServer server, int rank) throws IOException {
    try (Socket socket = connect(server)) {
      socket.getOutputStream().write(SECRET);
      socket.getOutputStream().write(new ControlMessage(Kind.JOIN, rank, 0).toBytes());
      return ControlMessage.read(new DataInputStream(socket.getInputStream())).number() == 1;
    }
  }
}
