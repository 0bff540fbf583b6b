package io.verbena.memreg;

import io.verbena.memreg.Registry.Registration;
import org.jspecify.annotations.Nullable;

/** The cached registrations that nobody uses, in the order of their release. */
final class IdleList<R> {
  private @Nullable Registration<R> oldest;
  private @Nullable Registration<R> newest;
  private int size;
  private long bytes;

  @Nullable Registration<R> oldest() {
    return oldest;
  }

  boolean exceeds(int mostEntries, long mostBytes) {
    return size > mostEntries || bytes > mostBytes;
  }

  void add(Registration<R> registration) {
    join(newest, registration);
    join(registration, null);
    size++;
    bytes += registration.bytes();
  }

  void remove(Registration<R> registration) {
    join(registration.older, registration.newer);
    registration.older = null;
    registration.newer = null;
    size--;
    bytes -= registration.bytes();
  }

  private void join(@Nullable Registration<R> older, @Nullable Registration<R> newer) {
    if (older == null) {
      oldest = newer;
    } else {
      older.newer = newer;
    }
    if (newer == null) {
      newest = older;
    } else {
      newer.older = older;
    }
  }
}
