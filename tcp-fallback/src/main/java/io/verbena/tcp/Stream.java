package io.verbena.tcp;

import java.io.IOException;

/** A connection's bytes, to and from native memory. No call waits: each gives how many moved. */
interface Stream {
  /** Gives -1 once the peer has closed the connection. */
  int read(long address, int bytes) throws IOException;

  /** More follows if another write comes at once. */
  int write(long address, int bytes, boolean moreFollows) throws IOException;
}
