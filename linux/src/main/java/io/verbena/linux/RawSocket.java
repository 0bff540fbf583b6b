package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The descriptor under a nonblocking channel, for the calls that the JDK lacks. One thread at a
 * time may call, and only while the channel is open. A transfer gives how many bytes have moved.
 */
public final class RawSocket {
  private static final int EINTR = 4;
  private static final int EAGAIN = 11;
  private static final int ENOTSOCK = 88;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int MSG_MORE = 0x8000;
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_CORK = 3;
  private static final int TCP_CONGESTION = 13;
  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;
  private static final String UNPACED = "reno";

  /** The kernel gives out the lowest free descriptor, so none lies far beyond the others. */
  private static final int LONGEST_GAP = 4096;

  // In scratch: a struct sockaddr_storage, and a word for a call to read and update.
  private static final int PORT = 2;
  private static final int IPV4 = 4;
  private static final int IPV6 = 8;
  private static final int WORD = 128;

  private final MemorySegment scratch = Arena.ofAuto().allocate(WORD + Long.BYTES, Long.BYTES);
  private int descriptor;

  /** Weak, since they hold on to the program's arrays. */
  private WeakReference<@Nullable Tails> tails = new WeakReference<>(null);

  private RawSocket() {}

  /**
   * The JDK does not tell a channel's descriptor, but only one has its two addresses.
   *
   * @return null if none is found, as when the connection has been reset
   */
  public static @Nullable RawSocket under(SocketChannel channel) throws IOException {
    RawSocket socket = new RawSocket();
    for (int unused = 0; unused < LONGEST_GAP; socket.descriptor++) {
      long result = socket.ask(Syscall.GETPEERNAME);
      if (result == 0
          && socket.hasAnswered(channel.getRemoteAddress())
          && socket.ask(Syscall.GETSOCKNAME) == 0
          && socket.hasAnswered(channel.getLocalAddress())) {
        return socket;
      }
      unused = result == 0 || result == -ENOTSOCK ? 0 : unused + 1;
    }
    return null;
  }

  private long ask(Syscall query) {
    scratch.set(JAVA_INT, WORD, WORD);
    return query.call(descriptor, scratch.address(), scratch.address() + WORD);
  }

  private boolean hasAnswered(SocketAddress expected) throws IOException {
    int family = scratch.get(JAVA_SHORT, 0);
    if (family != AF_INET && family != AF_INET6) {
      return false;
    }
    MemorySegment host = family == AF_INET ? scratch.asSlice(IPV4, 4) : scratch.asSlice(IPV6, 16);
    int port = Short.toUnsignedInt(scratch.get(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), PORT));
    return new InetSocketAddress(InetAddress.getByAddress(host.toArray(JAVA_BYTE)), port)
        .equals(expected);
  }

  /**
   * Gives -1 at the end of the stream.
   *
   * @param array of a primitive type other than boolean; if null, the offset is an address
   */
  public int receive(@Nullable Object array, long offset, int bytes) throws IOException {
    long result = transfer(Syscall.RECVFROM, array, offset, bytes, 0);
    return result == 0 ? -1 : moved(result);
  }

  /** If more follows, the bytes may wait to share a packet with it. */
  public int send(@Nullable Object array, long offset, int bytes, boolean moreFollows)
      throws IOException {
    int flags = MSG_NOSIGNAL | (moreFollows ? MSG_MORE : 0);
    return moved(transfer(Syscall.SENDTO, array, offset, bytes, flags));
  }

  private long transfer(Syscall call, @Nullable Object array, long offset, int bytes, int flags) {
    if (array == null) {
      return call.call(descriptor, offset, bytes, flags, 0, 0);
    }
    Tails known = tails.get();
    if (known == null) {
      known = new Tails();
      tails = new WeakReference<>(known);
    }
    long result = ArrayCall.transfer(call, descriptor, known.of(array, offset), bytes, flags);
    // A broken connection shows at the next call: as the end of the stream, or at a write's header.
    return result < 0 ? -EAGAIN : result;
  }

  /** Sends a file's pages themselves. A change to them may show until the peer has read them. */
  public int sendFile(int file, long offset, int bytes) throws IOException {
    scratch.set(JAVA_LONG, WORD, offset);
    return moved(Syscall.SENDFILE.call(descriptor, file, scratch.address() + WORD, bytes, 0, 0));
  }

  /** While it is corked, only full packets leave. */
  public void cork(boolean on) {
    scratch.set(JAVA_INT, 0, on ? 1 : 0);
    setOption(TCP_CORK, Integer.BYTES);
  }

  /** Takes the congestion control that every kernel has, and that never paces. */
  public void sendUnpaced() {
    scratch.setString(0, UNPACED);
    setOption(TCP_CONGESTION, UNPACED.length());
  }

  /** A refusal costs only speed. */
  private void setOption(int name, int bytes) {
    Syscall.SETSOCKOPT.call(descriptor, IPPROTO_TCP, name, scratch.address(), bytes, 0);
  }

  private static int moved(long result) throws IOException {
    if (result >= 0 || result == -EAGAIN || result == -EINTR) {
      return (int) Math.max(result, 0);
    }
    throw new SocketException(Linux.describeError(result));
  }
}
