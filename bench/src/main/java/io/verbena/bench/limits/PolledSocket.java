package io.verbena.bench.limits;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * A TCP connection that never sleeps, with no header, from and to native memory. For one thread.
 */
public final class PolledSocket implements Wire {
  private final SocketChannel socket;

  public PolledSocket(SocketChannel connected) throws IOException {
    socket = connected.setOption(StandardSocketOptions.TCP_NODELAY, true);
    socket.configureBlocking(false);
  }

  @Override
  public void send(MemorySegment data) {
    try {
      for (ByteBuffer rest = data.asByteBuffer(); rest.hasRemaining(); ) {
        socket.write(rest);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void receive(MemorySegment buffer) {
    try {
      for (ByteBuffer rest = buffer.asByteBuffer(); rest.hasRemaining(); ) {
        if (socket.read(rest) < 0) {
          throw new EOFException("the other end has closed the connection");
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
