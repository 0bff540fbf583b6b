package io.verbena.tcp;

import io.verbena.spi.Ports;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Messages on a blocking connection, each after its length in four bytes. */
final class TcpLine implements Ports.Line {
  static final int MAX_MESSAGE = 256 << 20;

  private final SocketChannel channel;
  private final Runnable onClose;
  private final Lock sending = new ReentrantLock();
  private final Lock receiving = new ReentrantLock();
  private volatile @Nullable String cutFor;

  TcpLine(SocketChannel channel, Runnable onClose) throws IOException {
    this.channel = channel;
    this.onClose = onClose;
    channel.configureBlocking(true);
  }

  @Override
  public void send(byte[] message) throws IOException {
    requireFit(message.length);
    ByteBuffer whole = ByteBuffer.allocate(Integer.BYTES + message.length);
    sending.lock();
    try {
      channel.socket().getOutputStream().write(whole.putInt(message.length).put(message).array());
    } catch (IOException e) {
      throw explain(e);
    } finally {
      sending.unlock();
    }
  }

  @Override
  public byte[] receive() throws IOException {
    receiving.lock();
    try {
      return read(requireFit(ByteBuffer.wrap(read(Integer.BYTES)).getInt()));
    } catch (IOException e) {
      throw explain(e);
    } finally {
      receiving.unlock();
    }
  }

  /** Memory grows with what arrives, and not with what is announced. */
  private byte[] read(int length) throws IOException {
    byte[] bytes = channel.socket().getInputStream().readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException("the other side closed the connection");
    }
    return bytes;
  }

  private static int requireFit(int length) throws ProtocolException {
    if (length < 0 || length > MAX_MESSAGE) {
      throw new ProtocolException(
          "a message of " + length + " bytes is not within a port's limit of " + MAX_MESSAGE);
    }
    return length;
  }

  private IOException explain(IOException failure) {
    return cutFor == null ? failure : new IOException(cutFor, failure);
  }

  /** Makes its calls throw. */
  void cut(String cause) {
    cutFor = cause;
    Sockets.close(channel);
  }

  @Override
  public void close() {
    cut("the connection is closed");
    onClose.run();
  }
}
