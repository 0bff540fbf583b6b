package io.verbena.memreg;

import io.verbena.spi.Threads;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Follows the lives of the program's scopes, without prolonging them.
 *
 * <p>Each segment of a direct buffer has a scope object of its own, which equals the others. The
 * buffer itself is out of reach, so its watch ends early if the first such object is collected.
 */
final class ScopeWatches {
  /** One scope's life. */
  static final class Watch {
    private final WeakReference<MemorySegment.Scope> scope;
    private final GoneMemory gone;
    private volatile boolean ended;

    private Watch(MemorySegment.Scope scope, GoneMemory gone) {
      this.scope = new WeakReference<>(scope);
      this.gone = gone;
    }

    /** Whether a segment, which is alive, belongs to the watched scope. */
    boolean isOf(@Nullable MemorySegment owner) {
      return owner != null && owner.scope().equals(scope.get());
    }

    boolean hasEnded() {
      return ended;
    }

    private void end() {
      ended = true;
      gone.note();
    }
  }

  /**
   * Its thread starts on first use. One for each rank would outlive the rank until a collection.
   */
  private static final class Collected {
    static final Cleaner CLEANER = Cleaner.create(task -> Threads.background("cleaner", task));
  }

  private final Map<MemorySegment.Scope, Watch> watches = new WeakHashMap<>();
  private final GoneMemory gone;

  ScopeWatches(GoneMemory gone) {
    this.gone = gone;
  }

  /** Null if the segment's pages could change unseen. */
  @Nullable Watch watch(@Nullable MemorySegment owner) {
    // A raw address can be freed at any time, and a file truncated under its mapping.
    if (owner == null || owner.isMapped() || owner.scope().equals(Arena.global().scope())) {
      return null;
    }
    Watch known = watches.get(owner.scope());
    // Only its own thread may add a clean-up action to a confined scope.
    return known == null && owner.isAccessibleBy(Thread.currentThread())
        ? begin(owner.scope())
        : known;
  }

  private @Nullable Watch begin(MemorySegment.Scope scope) {
    Watch watch = new Watch(scope, gone);
    Cleaner.Cleanable ending = Collected.CLEANER.register(scope, watch::end);
    try {
      ScopeActions.onClose(scope, ending::clean);
    } catch (IllegalStateException closedJustNow) {
      return null;
    }
    watches.put(scope, watch);
    return watch;
  }
}
