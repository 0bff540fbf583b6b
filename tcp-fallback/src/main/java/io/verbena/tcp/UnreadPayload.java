package io.verbena.tcp;

import static java.util.Objects.requireNonNull;

import io.verbena.linux.RawSocket;
import io.verbena.spi.Inbox;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rest of a long frame, while it is offered to the inbox. It is reused. */
final class UnreadPayload implements Inbox.Payload {
  /** A read into an array starts only at a multiple of this: each new start allocates. */
  private static final int GRID = 8 << 10;

  private @Nullable RawSocket socket;
  private int bytes;
  private int read;
  private int leadIn;
  private @Nullable IOException failure;

  void prepare(RawSocket source, int left) {
    socket = source;
    bytes = left;
    read = 0;
    leadIn = 0;
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public int readInto(@Nullable Object array, long offset) {
    if (array != null && offset % GRID != 0) {
      leadIn = (int) (GRID - offset % GRID);
      return 0;
    }
    try {
      read = requireNonNull(socket).receive(array, offset, bytes);
    } catch (IOException e) {
      failure = e;
    }
    return Math.max(read, 0);
  }

  /** If not zero, nothing was read, and so many bytes must first come as a frame. */
  int leadIn() {
    return leadIn;
  }

  /** How many bytes the inbox has read, or -1 if the peer has closed the connection. */
  int outcome() throws IOException {
    if (failure != null) {
      throw failure;
    }
    return read;
  }
}
