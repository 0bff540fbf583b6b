package io.verbena.tcp;

import io.verbena.linux.RawSocket;
import java.io.IOException;

/** A stream by Linux's own calls. They also reach arrays. */
record KernelStream(RawSocket socket) implements Stream {
  @Override
  public int read(long address, int bytes) throws IOException {
    return socket.receive(null, address, bytes);
  }

  @Override
  public int write(long address, int bytes, boolean moreFollows) throws IOException {
    return socket.send(null, address, bytes, moreFollows);
  }
}
