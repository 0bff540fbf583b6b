package io.verbena.memreg;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Adds clean-up actions to scopes. Any thread that may use the scope may call. */
public final class ScopeActions {
  /** Only there because the JDK takes a scope in the form of an arena. */
  private record ScopeOf(MemorySegment.Scope scope) implements Arena {
    @Override
    public MemorySegment allocate(long bytes, long alignment) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {
      throw new UnsupportedOperationException();
    }
  }

  private ScopeActions() {}

  /**
   * Runs the action when the scope closes, on the thread that closes it.
   *
   * @throws IllegalStateException if it is closed already
   */
  @SuppressWarnings({"restricted", "CheckReturnValue"})
  public static void onClose(MemorySegment.Scope scope, Runnable action) {
    MemorySegment.NULL.reinterpret(new ScopeOf(scope), _ -> action.run());
  }
}
