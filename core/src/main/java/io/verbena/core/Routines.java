package io.verbena.core;

import io.verbena.Span;
import org.jspecify.annotations.Nullable;

/** A communicator's {@link Routine}s, in sets of two that a hash of the call chooses. */
final class Routines {
  private static final int SLOTS = 64;
  private static final int SCATTER = 0x9e3779b9;

  /** Learning costs about as much as a call, so it is rare where calls keep changing. */
  private static final int MISSES_PER_LESSON = 7;

  private final Party party;
  private final Lifetimes lifetimes;
  private final @Nullable Routine[] slots = new Routine[SLOTS];
  private int misses;
  private int lessons;

  Routines(Party party) {
    this.party = party;
    lifetimes = party.roster().engine().lifetimes;
  }

  @SuppressWarnings("EnumOrdinal")
  private static int firstSlot(CollectiveCall call) {
    Object buffer = call.data != null ? call.data : call.result;
    long bytes = buffer instanceof Span span ? span.bytes() : 0;
    int hash = (((int) bytes + 1031 * call.kind.ordinal()) * SCATTER) >>> 24;
    return 2 * (hash + call.root) & (SLOTS - 1);
  }

  /** The one that is ready to run that call, or null. */
  @Nullable Routine find(CollectiveCall call) {
    int first = firstSlot(call);
    Routine routine = slots[first];
    if (routine == null || routine.shape.admits(call, lifetimes)) {
      return routine;
    }
    routine = slots[first + 1];
    return routine != null && routine.shape.admits(call, lifetimes) ? routine : null;
  }

  /** Takes a collective that suits a routine but had none, and has just ended well. */
  void learnFrom(SpanCollective model) {
    if (++misses < MISSES_PER_LESSON) {
      return;
    }
    int slot = firstSlot(model.call);
    // Turns of irregular length, so that no cycle of calls always misses its lesson.
    misses = ++lessons % 3;
    slot += slots[slot] == null ? 0 : slots[slot + 1] == null ? 1 : (lessons * SCATTER) >>> 31;
    Routine routine = slots[slot];
    routine = routine != null ? routine : new Routine(party);
    slots[slot] = routine;
    model.teach(routine);
  }
}
