package io.verbena.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.linux.RawSocket;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
@Timeout(60)
class KernelStreamTest {
  private static final int SOCKETS = 40;

  @Test
  void eachOfManyChannelsIsFoundBeforeItConnectsAndKeepsItsOptions() throws IOException {
    List<SocketChannel> channels = new ArrayList<>();
    try (Arena arena = Arena.ofConfined();
        ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      for (int index = 0; index < SOCKETS; index++) {
        channels.add(SocketChannel.open().setOption(TCP_KEEPIDLE, 100 + index));
      }
      List<RawSocket> sockets = new ArrayList<>();
      for (SocketChannel channel : channels) {
        sockets.add(RawSocket.under(channel));
      }
      for (byte index = 0; index < SOCKETS; index++) {
        assertThat(channels.get(index).getOption(TCP_KEEPIDLE)).isEqualTo(100 + index);
        channels.get(index).connect(listener.getLocalAddress());
        long mark = arena.allocateFrom(JAVA_BYTE, index).address();
        assertThat(new KernelStream(sockets.get(index)).write(mark, 1, false)).isOne();
        try (SocketChannel accepted = listener.accept()) {
          ByteBuffer received = ByteBuffer.allocate(1);
          assertThat(accepted.read(received)).isOne();
          assertThat(received.get(0)).isEqualTo(index);
        }
      }
    } finally {
      channels.forEach(Sockets::close);
    }
  }
}
