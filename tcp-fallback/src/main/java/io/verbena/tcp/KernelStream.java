package io.verbena.tcp;

import io.verbena.linux.RawSocket;
import io.verbena.memreg.SharedHeap;
import java.io.IOException;

/** A stream by Linux's own calls. The heap is a file, whose pages a socket takes uncopied. */
record KernelStream(RawSocket socket, SharedHeap heap) implements Stream {
  @Override
  public int read(long address, int bytes) throws IOException {
    return socket.receive(null, address, bytes);
  }

  @Override
  public int write(long address, int bytes, boolean moreFollows) throws IOException {
    return socket.send(null, address, bytes, moreFollows);
  }

  @Override
  public void batch(boolean begins) {
    socket.cork(begins);
  }

  @Override
  public int lend(long address, int bytes) throws IOException {
    return socket.sendFile(heap.descriptor(), heap.offsetOf(address, bytes), bytes);
  }
}
