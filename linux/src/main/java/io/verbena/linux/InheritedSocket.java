package io.verbena.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;

/**
 * A blocking Unix socket that the process was started with, which Java cannot open by its number.
 * One thread may read while another writes. An interrupt does not close it.
 */
public final class InheritedSocket implements ByteChannel {
  private static final long SOL_SOCKET = 1;
  private static final long SO_PEERCRED = 17;
  private static final int CREDENTIAL_BYTES = 12;
  private static final long INTERRUPTED = -4;

  private final int descriptor;
  private volatile boolean open = true;

  public InheritedSocket(int descriptor) {
    this.descriptor = descriptor;
  }

  /**
   * The id of the process that made the pair of sockets: 0 if it is outside this container, and
   * negative if the descriptor is no such socket.
   */
  public long maker() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment credentials = arena.allocate(CREDENTIAL_BYTES, Integer.BYTES);
      MemorySegment length = arena.allocateFrom(JAVA_INT, CREDENTIAL_BYTES);
      long result =
          Syscall.GETSOCKOPT.call(
              descriptor, SOL_SOCKET, SO_PEERCRED, credentials.address(), length.address(), 0);
      boolean hasUser = credentials.get(JAVA_INT, Integer.BYTES) != -1;
      return result == 0 && hasUser ? credentials.get(JAVA_INT, 0) : -1;
    }
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocate(target.remaining());
      int count = transfer(Syscall.READ, bytes);
      target.put(bytes.asSlice(0, count).toArray(JAVA_BYTE));
      return count == 0 ? -1 : count;
    }
  }

  /** Waits until the other end has read all that went before, so that no two writes merge. */
  @Override
  public int write(ByteBuffer source) throws IOException {
    Pipes.awaitSocketRead(descriptor);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocate(source.remaining());
      int count = transfer(Syscall.WRITE, bytes.copyFrom(MemorySegment.ofBuffer(source)));
      source.position(source.position() + count);
      return count;
    }
  }

  private int transfer(Syscall call, MemorySegment bytes) throws IOException {
    long result;
    do {
      result = call.call(descriptor, bytes.address(), bytes.byteSize());
    } while (result == INTERRUPTED);
    if (result < 0) {
      throw new IOException(Linux.describeError(result));
    }
    return (int) result;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public synchronized void close() {
    if (open) {
      open = false;
      Syscall.CLOSE.call(descriptor, 0, 0);
    }
  }
}
