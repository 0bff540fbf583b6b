package io.verbena.tcp;

import static java.util.Objects.requireNonNull;

import io.verbena.linux.RawSocket;
import io.verbena.spi.Inbox;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rest of a long frame, while it is offered to the inbox. It is reused. */
final class UnreadPayload implements Inbox.Payload {
  private @Nullable RawSocket socket;
  private int bytes;
  private int read;
  private @Nullable IOException failure;

  void prepare(RawSocket source, int left) {
    socket = source;
    bytes = left;
    read = 0;
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public int readInto(@Nullable Object array, long offset) {
    try {
      read = requireNonNull(socket).receive(array, offset, bytes);
    } catch (IOException e) {
      failure = e;
    }
    return Math.max(read, 0);
  }

  /** How many bytes the inbox has read, or -1 if the peer has closed the connection. */
  int outcome() throws IOException {
    if (failure != null) {
      throw failure;
    }
    return read;
  }
}
