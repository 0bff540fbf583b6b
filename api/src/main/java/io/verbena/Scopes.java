package io.verbena;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Tells scopes that can be closed from those that cannot. The JDK has no query for it, but gives
 * each kind of scope its own class.
 */
final class Scopes {
  private static final Class<?> GLOBAL = Arena.global().scope().getClass();
  private static final Class<?> AUTOMATIC = Arena.ofAuto().scope().getClass();
  private static final Class<?> DIRECT_BUFFER =
      MemorySegment.ofBuffer(ByteBuffer.allocateDirect(0)).scope().getClass();

  private Scopes() {}

  static MemorySegment.@Nullable Scope ifCloseable(MemorySegment.Scope scope) {
    Class<?> kind = scope.getClass();
    return kind == GLOBAL || kind == AUTOMATIC || kind == DIRECT_BUFFER ? null : scope;
  }
}
