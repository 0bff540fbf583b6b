package io.verbena.verbs;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open port with one protection domain, one completion queue and one shared receive queue. Work
 * requests and completions lie in native memory, as {@link Abi} says. Posts give zero or an errno.
 * One thread at a time may call; only {@link #sleep} and {@link #wake} run beside other calls.
 */
interface Device extends AutoCloseable {
  /** Where devices come from. */
  interface Driver {
    List<Port> ports() throws IOException;

    Device open(Choice choice, int completions, int sharedReceives) throws IOException;
  }

  record Region(long handle, int localKey, int remoteKey) {}

  /** A request on it may carry so many bytes inline. */
  record QueuePair(long handle, int number, int inlineBytes) {}

  /** It is about the queue pair with that number, or about the {@link #WHOLE_PORT}. */
  record Event(int type, int queuePair) {
    static final int WHOLE_PORT = -1;
  }

  /** Null if it is refused. */
  @Nullable Region register(long address, long bytes, int access);

  void deregister(Region region);

  /** A reliable queue pair, which receives through the shared queue. */
  QueuePair createReliable(int sends, int mostInlineBytes) throws IOException;

  /** Makes it ready to send. Each direction's packets are numbered from an agreed start. */
  void connect(QueuePair local, int firstSent, Route route, int remoteNumber, int firstReceived)
      throws IOException;

  /** A queue pair that is ready to send, and takes only datagrams with that key. */
  QueuePair createDatagram(int sends, int receives, int key) throws IOException;

  /** What a datagram names its destination by. It lasts until the device is closed. */
  long resolve(Route route) throws IOException;

  /** Its requests touch no memory from now on. Completions that it has made may remain. */
  void destroy(QueuePair queuePair);

  int postSend(long queuePair, long firstRequest);

  int postReceive(long queuePair, long firstRequest);

  int postSharedReceive(long firstRequest);

  /** Gives how many it wrote, or a negative number if the queue has failed. */
  int poll(long completions, int most);

  /** The next asynchronous event of this port, without waiting. It costs a system call. */
  @Nullable Event nextEvent();

  /** Makes the next completion end a sleep. */
  int arm();

  /** Tells whether an asynchronous event is waiting, which also ends it. */
  boolean sleep(int millis);

  /** Ends the current sleep, or else the next. Any thread may call, even after the close. */
  void wake();

  /** Frees all that is left of what it made. */
  @Override
  void close();
}
