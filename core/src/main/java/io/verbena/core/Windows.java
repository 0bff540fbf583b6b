package io.verbena.core;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import org.agrona.collections.Int2ObjectHashMap;

/** The open windows, by context. Ranks open and close them in one order, so they agree on it. */
final class Windows {
  private static final int FIRST_CONTEXT = World.COLLECTIVES + 1;

  private final BitSet used = new BitSet();
  private final Int2ObjectHashMap<FenceWindow> byContext = new Int2ObjectHashMap<>();

  /** May be past {@link Frames#MAX_CONTEXT}. */
  int freeContext() {
    return used.nextClearBit(FIRST_CONTEXT);
  }

  void add(int context, FenceWindow window) {
    used.set(context);
    byContext.put(context, window);
  }

  FenceWindow get(int context) {
    return requireNonNull(byContext.get(context));
  }

  void remove(int context) {
    used.clear(context);
    byContext.remove(context);
  }
}
