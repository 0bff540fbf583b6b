package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.net.SocketException;
import java.nio.channels.NetworkChannel;
import java.util.concurrent.ThreadLocalRandom;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * The descriptor under a nonblocking channel, for the calls that the JDK lacks. One thread at a
 * time may call, and only while the channel is open. A transfer gives how many bytes have moved.
 */
public final class RawSocket {
  private static final int EINTR = 4;
  private static final int EBADF = 9;
  private static final int EAGAIN = 11;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int MSG_MORE = 0x8000;
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_KEEPIDLE = 4;
  private static final int TCP_CONGESTION = 13;
  private static final String UNPACED = "reno";

  /** The kernel gives out the lowest free descriptor, so none lies far beyond the others. */
  private static final int LONGEST_GAP = 4096;

  private static final int MARKS = 4;
  private static final int LEAST_MARK = 1 << 14;

  /** In scratch, after an option's value: a word for a call to read and update. */
  private static final int WORD = 16;

  private final MemorySegment scratch = Arena.ofAuto().allocate(WORD + Long.BYTES, Long.BYTES);
  private int descriptor;

  /** Weak, since they hold on to the program's arrays. */
  private WeakReference<@Nullable Tails> tails = new WeakReference<>(null);

  private RawSocket() {}

  /**
   * The JDK does not tell a channel's descriptor. So a harmless option of the channel is given
   * several random values, and only one descriptor shows them all.
   *
   * @return null if none is found
   */
  public static @Nullable RawSocket under(NetworkChannel channel) throws IOException {
    int usual = channel.getOption(ExtendedSocketOptions.TCP_KEEPIDLE);
    try {
      RawSocket socket = new RawSocket();
      int mark = mark(channel);
      for (int unused = 0; unused < LONGEST_GAP; socket.descriptor++) {
        long found = socket.idleSeconds();
        for (int shown = 1; found == mark; shown++) {
          if (shown == MARKS) {
            return socket;
          }
          mark = mark(channel);
          found = socket.idleSeconds();
        }
        unused = found == -EBADF ? unused + 1 : 0;
      }
      return null;
    } finally {
      channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, usual);
    }
  }

  private static int mark(NetworkChannel channel) throws IOException {
    int seconds = LEAST_MARK + ThreadLocalRandom.current().nextInt(LEAST_MARK);
    channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, seconds);
    return seconds;
  }

  /** Or the negated errno. */
  private long idleSeconds() {
    scratch.set(JAVA_INT, WORD, Integer.BYTES);
    long value = scratch.address();
    long result =
        Syscall.GETSOCKOPT.call(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, value, value + WORD, 0);
    return result < 0 ? result : scratch.get(JAVA_INT, 0);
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

  /**
   * Takes the congestion control that every kernel has, and that never paces. Call it before the
   * socket connects or listens: the pacing that BBR turns on outlasts BBR.
   */
  public void sendUnpaced() {
    scratch.setString(0, UNPACED);
    // A refusal costs only speed.
    Syscall.SETSOCKOPT.call(
        descriptor, IPPROTO_TCP, TCP_CONGESTION, scratch.address(), UNPACED.length(), 0);
  }

  private static int moved(long result) throws IOException {
    if (result >= 0 || result == -EAGAIN || result == -EINTR) {
      return (int) Math.max(result, 0);
    }
    throw new SocketException(Linux.describeError(result));
  }
}
