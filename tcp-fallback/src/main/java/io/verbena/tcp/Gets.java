package io.verbena.tcp;

import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.util.ArrayDeque;

/** The gets from one peer, which answers them in order, each with a put. */
final class Gets {
  private static final long SHORT = 256 << 10;

  private static final class Get {
    long key;
    long remote;
    long localKey;
    long local;
    long left;
    Link.Completion completion = () -> {};
  }

  private final ArrayDeque<Get> unasked = new ArrayDeque<>();
  private final ArrayDeque<Get> asked = new ArrayDeque<>();
  private final ArrayDeque<Get> spares = new ArrayDeque<>();
  private boolean isCompleting;

  void add(long key, long remote, long localKey, long local, long bytes, Link.Completion then) {
    Get get = spares.isEmpty() ? new Get() : spares.removeLast();
    get.key = key;
    get.remote = remote;
    get.localKey = localKey;
    get.local = local;
    get.left = bytes;
    get.completion = then;
    unasked.addLast(get);
  }

  /** Asks for as many as there is room for, and tells whether that is all. */
  boolean ask(Outbound outbound) {
    while (!unasked.isEmpty()) {
      long record = outbound.reserve(Wire.GET_RECORD);
      if (record == Link.FULL) {
        return false;
      }
      Get get = unasked.removeFirst();
      Memory.putInt(record, Wire.GET);
      Memory.putInt(record + Wire.LENGTH, 0);
      Memory.putLong(record + Wire.KEY, get.key);
      Memory.putLong(record + Wire.ADDRESS, get.remote);
      Memory.putLong(record + Wire.GET_LENGTH, get.left);
      Memory.putLong(record + Wire.SINK_KEY, get.localKey);
      Memory.putLong(record + Wire.SINK_ADDRESS, get.local);
      outbound.append(Wire.GET_RECORD);
      asked.addLast(get);
    }
    return true;
  }

  boolean isAnyDue() {
    return !asked.isEmpty();
  }

  /** Whether one is completing, and the next will soon. */
  boolean areCompletingInARow() {
    return isCompleting && isAnyDue() && asked.getFirst().left <= SHORT;
  }

  /** Called for the bytes of any put, as they land. */
  void onLanded(long key, int bytes) {
    Get first = asked.peekFirst();
    if (first != null && first.localKey == key && (first.left -= bytes) == 0) {
      spares.addLast(asked.removeFirst());
      isCompleting = true;
      first.completion.onCopied();
      isCompleting = false;
    }
  }
}
