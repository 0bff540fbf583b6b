package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.Span;
import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that one rank has in a window. */
final class Attachments {
  /** Arrays get displacements from here on, which is above every address. */
  private static final long FIRST_WITHOUT_ADDRESS = 1L << 60;

  private final Engine engine;
  private final Origin origin;
  private final boolean dynamic;
  private final TreeMap<Long, Attachment> byStart = new TreeMap<>();

  /** Those whose arena can close. */
  private final IdentityHashMap<MemorySegment.Scope, Set<Attachment>> byScope =
      new IdentityHashMap<>(1);

  private @Nullable Attachment recent;
  private long nextWithoutAddress = FIRST_WITHOUT_ADDRESS;

  /**
   * @param part null if the window is dynamic
   */
  Attachments(Origin origin, @Nullable Attachment part) {
    engine = origin.engine;
    this.origin = origin;
    dynamic = part == null;
    if (part != null) {
      add(part);
    }
  }

  private void add(Attachment attachment) {
    byStart.put(attachment.start, attachment);
    MemorySegment.Scope scope = attachment.memory.closeableScope();
    if (scope != null) {
      byScope.computeIfAbsent(scope, _ -> new HashSet<>()).add(attachment);
    }
  }

  /** The one that holds the whole range, if any does. */
  @Nullable Attachment find(long displacement, long bytes) {
    if (recent == null || !recent.holds(displacement, bytes)) {
      Map.Entry<Long, Attachment> before = byStart.floorEntry(displacement);
      recent =
          before != null && before.getValue().holds(displacement, bytes) ? before.getValue() : null;
    }
    return recent;
  }

  long attach(Span memory) {
    String call = "attach(" + memory + ")";
    requireDynamic(call);
    Fault objection = Attachment.objectionTo(memory, engine.lifetimes);
    if (objection != null) {
      throw origin.explain(objection, call);
    }
    long start = memory.bytes() == 0 ? 0 : memory.contiguousAddress();
    if (start == 0) {
      start = nextWithoutAddress;
      nextWithoutAddress += Memory.alignUp(memory.bytes(), Heap.PAGE) + Heap.PAGE;
    }
    Map.Entry<Long, Attachment> last = byStart.lowerEntry(start + memory.bytes());
    if (last != null && last.getKey() + last.getValue().memory.bytes() > start) {
      String cause =
          "it overlaps the %s attached at displacement %d"
              .formatted(last.getValue().memory, last.getKey());
      throw origin.explain(new Fault(ErrorKind.WINDOW, cause), call);
    }
    add(new Attachment(start, memory));
    return start;
  }

  void detach(long displacement) {
    String call = "detach(" + displacement + ")";
    requireDynamic(call);
    Attachment attachment = byStart.get(displacement);
    if (attachment == null || attachment.leaving) {
      throw origin.explain(
          new Fault(ErrorKind.RANGE, "nothing is attached at displacement " + displacement), call);
    }
    withdraw(attachment, call);
    engine.requireUp(call);
  }

  private void requireDynamic(String call) {
    if (!dynamic) {
      throw origin.explain(
          new Fault(ErrorKind.WINDOW, "the window is not from createDynamicWindow()"), call);
    }
  }

  /** Withdraws whatever lies in an arena that is closing, and tells whether anything did. */
  boolean withdrawMemoryOf(MemorySegment.Scope scope) {
    List<Attachment> doomed = List.copyOf(byScope.getOrDefault(scope, Set.of()));
    for (Attachment attachment : doomed) {
      withdraw(attachment, "close()");
    }
    return !doomed.isEmpty();
  }

  /** Returns when no rank will touch it again, or the engine is down. */
  private void withdraw(Attachment attachment, String call) {
    attachment.leaving = true;
    if (engine.downBecause == null) {
      Access revocation = origin.open(call, null);
      for (int rank = 0; rank < origin.size; rank++) {
        if (!dynamic || attachment.holders.get(rank)) {
          origin.askIfAlive(revocation, rank, WindowFrames.REVOKE, attachment.start, 0);
        }
      }
      revocation.endPart();
      engine.waiting.finish(revocation, 1);
    }
    attachment.conceal(engine.routes);
    byStart.remove(attachment.start, attachment);
    byScope.computeIfPresent(
        attachment.memory.closeableScope(),
        (_, others) -> others.remove(attachment) && others.isEmpty() ? null : others);
    recent = null;
  }

  void clear() {
    byStart.values().forEach(attachment -> attachment.conceal(engine.routes));
    byStart.clear();
    byScope.clear();
    recent = null;
  }
}
