package io.verbena.core;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The persistent requests that keep contexts in use. Each may start after its communicator has
 * closed, so it counts until it is closed too, or until the collector finds that nobody has it.
 * Needs the lock.
 */
final class Retainers {
  private static final int FEWEST_TO_SWEEP = 256;

  private final Map<Context, Set<Operation>> requests = new HashMap<>();
  private int nextSweep = FEWEST_TO_SWEEP;

  void add(Context context, Operation request) {
    if (requests.size() >= nextSweep) {
      sweep();
    }
    Set<Operation> own = requests.get(context);
    if (own == null) {
      own = Collections.newSetFromMap(new WeakHashMap<>());
      requests.put(context, own);
      context.retain();
    }
    own.add(request);
  }

  void remove(Context context, Operation request) {
    Set<Operation> own = requests.get(context);
    if (own != null && own.remove(request) && own.isEmpty()) {
      requests.remove(context);
      context.release();
    }
  }

  /** For when contexts have run out: frees all that only lost requests have kept. */
  void collect() {
    if (!requests.isEmpty()) {
      System.gc();
      sweep();
    }
  }

  private void sweep() {
    for (var each = requests.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<Context, Set<Operation>> entry = each.next();
      // Unlike its size, a weak set's iterator knows at once what the collector has taken.
      if (!entry.getValue().iterator().hasNext()) {
        entry.getKey().release();
        each.remove();
      }
    }
    nextSweep = Math.max(FEWEST_TO_SWEEP, 2 * requests.size());
  }
}
