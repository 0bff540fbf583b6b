package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.memreg.HeapArena;
import io.verbena.memreg.ScopeActions;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the program's native memory valid while the engine and its peers use it by address.
 *
 * <p>It adds a clean-up action to each scope that can be closed. The action stops or finishes the
 * operations on that scope, and then throws. How that protects memory depends on the arena:
 *
 * <ul>
 *   <li>The library's own frees nothing until all actions have run.
 *   <li>A shared one frees memory by actions too, and runs the newest first. So an action protects
 *       what was allocated before it, and each range that none is known to cover gets one. The JDK
 *       does not promise that order, so it is checked before it is relied on.
 *   <li>A confined one frees some memory before any action. It cannot close during a blocking call
 *       of its thread, and longer operations keep away from it: see {@link Landing}.
 * </ul>
 */
final class Lifetimes {
  private static final class Watch {
    final MemorySegment.Scope scope;

    /** Set if it is the library's own arena, which frees nothing until all actions have run. */
    final @Nullable Arena own;

    final Long2LongHashMap coveredEnds = new Long2LongHashMap(0);
    long recentStart;
    long recentEnd;

    Watch(MemorySegment.Scope scope, @Nullable Arena own) {
      this.scope = scope;
      this.own = own;
    }
  }

  /** Found out when the first shared arena is met. */
  private static final class CleanUpOrder {
    static final boolean IS_NEWEST_FIRST = probe();

    @SuppressWarnings({"restricted", "CheckReturnValue"})
    private static boolean probe() {
      List<Integer> order = new ArrayList<>();
      try (Arena arena = Arena.ofShared()) {
        for (int action : List.of(1, 2, 3)) {
          MemorySegment.NULL.reinterpret(arena, _ -> order.add(action));
        }
      }
      return order.equals(List.of(3, 2, 1));
    }
  }

  private static final Fault CLOSED = new Fault(ErrorKind.BUFFER, "the buffer's arena is closed");
  private static final Fault CLOSED_IN_FLIGHT =
      new Fault(ErrorKind.BUFFER, "the buffer's arena was closed while it was in flight");

  private final Engine engine;
  private final IdentityHashMap<MemorySegment.Scope, Watch> watches = new IdentityHashMap<>();
  private MemorySegment.@Nullable Scope recentOwn;
  private Watch recent = new Watch(Arena.global().scope(), null);

  Lifetimes(Engine engine) {
    this.engine = engine;
  }

  Arena openArena() {
    Arena arena = new HeapArena(engine.heap);
    Watch watch = new Watch(arena.scope(), arena);
    watches.put(arena.scope(), watch);
    addAction(watch.scope);
    return arena;
  }

  /** The library's arenas that are still open. */
  List<Arena> openArenas() {
    List<Arena> arenas = new ArrayList<>();
    for (Watch watch : watches.values()) {
      if (watch.own != null) {
        arenas.add(watch.own);
      }
    }
    return arenas;
  }

  /** If there is none, the memory stays valid until the operation about to start has completed. */
  @Nullable Fault objectionTo(@Nullable Span span) {
    if (span == null) {
      return Checks.NULL_SPAN;
    }
    MemorySegment.Scope scope = span.closeableScope();
    return scope == null ? null : objectionTo(span, scope);
  }

  private @Nullable Fault objectionTo(Span span, MemorySegment.Scope scope) {
    if (!scope.isAlive()) {
      return CLOSED;
    }
    if (scope == recentOwn) {
      return null;
    }
    Watch watch = recent.scope == scope ? recent : watches.get(scope);
    if (watch != null && watch.own != null) {
      recentOwn = scope;
      return null;
    }
    return cover(requireNonNull(span.nativeSegment()), watch);
  }

  private @Nullable Fault cover(MemorySegment segment, @Nullable Watch known) {
    if (!segment.isAccessibleBy(Thread.currentThread())) {
      return new Fault(ErrorKind.BUFFER, "the buffer's arena is confined to another thread");
    }
    Watch watch = known != null ? known : new Watch(segment.scope(), null);
    boolean confined = isConfined(segment);
    long start = confined ? 0 : segment.address();
    long end = confined ? Long.MAX_VALUE : start + segment.byteSize();
    if (start < watch.recentStart || end > watch.recentEnd) {
      if (watch.coveredEnds.get(start) < end) {
        if (!confined && !CleanUpOrder.IS_NEWEST_FIRST) {
          return new Fault(
              ErrorKind.BUFFER, "on this JDK a shared arena is not safe: use openArena()");
        }
        try {
          addAction(watch.scope);
        } catch (IllegalStateException closedJustNow) {
          return CLOSED;
        }
        watch.coveredEnds.put(start, end);
        watches.put(watch.scope, watch);
      }
      watch.recentStart = start;
      watch.recentEnd = end;
    }
    recent = watch;
    return null;
  }

  /** Whether a span that was just found valid lies in the library's own memory. */
  boolean isOwn(Span span) {
    MemorySegment.Scope scope = span.closeableScope();
    return scope != null
        ? scope == recentOwn
        : engine.heap.blockOf(span.contiguousAddress(), span.bytes()) != null;
  }

  boolean isConfined(Span span) {
    MemorySegment.Scope scope = span.closeableScope();
    return scope != null && scope != recentOwn && isConfined(requireNonNull(span.nativeSegment()));
  }

  private boolean isConfined(MemorySegment segment) {
    return !segment.isAccessibleBy(engine.helper.thread);
  }

  private void addAction(MemorySegment.Scope scope) {
    ScopeActions.onClose(scope, () -> onClose(scope));
  }

  private void onClose(MemorySegment.Scope scope) {
    engine.lock.enter();
    try {
      if (watches.remove(scope) != null) {
        MpiException underWindow = engine.windows.withdrawMemoryOf(scope);
        settleOperationsOn(scope);
        if (underWindow != null) {
          throw underWindow;
        }
      }
    } finally {
      engine.lock.exit();
    }
  }

  private void settleOperationsOn(MemorySegment.Scope scope) {
    List<Operation> users = engine.pendingOperations();
    users.removeIf(operation -> !operation.uses(scope));
    if (users.isEmpty()) {
      return;
    }
    MpiException mistake = users.getFirst().explain(CLOSED_IN_FLIGHT);
    for (Operation user : users) {
      if (user.isPending()) {
        user.fault = CLOSED_IN_FLIGHT;
        if (!user.mustFinish) {
          user.withdraw();
        }
      }
    }
    // The object of a blocking call is reused, so being pending does not tell that it is the same.
    engine.waiting.await(
        () -> {
          while (!users.isEmpty()
              && !(users.getLast().isPending() && users.getLast().uses(scope))) {
            users.removeLast();
          }
          return users.isEmpty();
        },
        Waiting.FOREVER);
    throw mistake;
  }
}
