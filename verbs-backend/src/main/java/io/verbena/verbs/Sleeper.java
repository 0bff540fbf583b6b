package io.verbena.verbs;

import static io.verbena.verbs.Native.Function.CLOSE;
import static io.verbena.verbs.Native.Function.EVENTFD;
import static io.verbena.verbs.Native.Function.EVENTFD_READ;
import static io.verbena.verbs.Native.Function.EVENTFD_WRITE;
import static io.verbena.verbs.Native.Function.IBV_ACK_CQ_EVENTS;
import static io.verbena.verbs.Native.Function.IBV_GET_CQ_EVENT;
import static io.verbena.verbs.Native.Function.POLL;

import io.verbena.spi.Memory;
import java.io.IOException;

/**
 * Waits on a device's descriptors: its completion channel, its asynchronous events, and an eventfd
 * that any thread may ring. One thread at a time sleeps.
 */
final class Sleeper {
  private static final int CLOSE_ON_EXEC = 0x80000;
  private static final int READABLE = 1;

  // Offsets in a struct pollfd, and of each one in the array.
  private static final int WANTED = 4;
  private static final int FOUND = 6;
  private static final int EVENTS = 0;
  private static final int COMPLETIONS = 8;
  private static final int BELL = 16;

  private final Native sleeping;
  private final Native waking;
  private final Struct watched = new Struct();
  private final Struct glanced = new Struct();
  private final Struct results = new Struct();
  private final long channel;
  private final int bell;
  private boolean closed;

  Sleeper(Native library, long context, long channel) throws IOException {
    sleeping = library.forAnotherThread();
    waking = library.forAnotherThread();
    this.channel = channel;
    bell = (int) library.call(EVENTFD, 0, CLOSE_ON_EXEC, 0);
    if (bell < 0) {
      throw library.failure(EVENTFD);
    }
    int events = Memory.getInt(context + Abi.CONTEXT_ASYNC_FD);
    watch(glanced, EVENTS, events);
    watch(watched, EVENTS, events);
    watch(watched, COMPLETIONS, Memory.getInt(channel + Abi.CHANNEL_FD));
    watch(watched, BELL, bell);
  }

  private static void watch(Struct set, int entry, int descriptor) {
    set.putInt(entry, descriptor).putShort(entry + WANTED, READABLE);
  }

  /** Whether an asynchronous event can be read at once. It may run beside a sleep. */
  boolean hasEvent(Native library) {
    return (int) library.call(POLL, glanced.address(), 1, 0) > 0;
  }

  /** Tells whether an asynchronous event is waiting. */
  boolean sleep(int millis) {
    if ((int) sleeping.call(POLL, watched.address(), 3, millis) <= 0) {
      return false;
    }
    long out = results.address();
    if (isReady(COMPLETIONS)
        && (int) sleeping.call(IBV_GET_CQ_EVENT, channel, out, out + Long.BYTES) == 0) {
      sleeping.call(IBV_ACK_CQ_EVENTS, results.getLong(0), 1, 0);
    }
    if (isReady(BELL)) {
      sleeping.call(EVENTFD_READ, bell, out, 0);
    }
    return isReady(EVENTS);
  }

  private boolean isReady(int entry) {
    return watched.unsignedShort(entry + FOUND) != 0;
  }

  synchronized void wake() {
    if (!closed) {
      waking.call(EVENTFD_WRITE, bell, 1, 0);
    }
  }

  synchronized void close() {
    if (!closed) {
      closed = true;
      waking.call(CLOSE, bell);
    }
  }
}
