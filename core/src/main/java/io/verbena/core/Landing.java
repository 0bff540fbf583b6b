package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.Span;
import io.verbena.core.pack.Packer;
import io.verbena.memreg.BufferPool;
import io.verbena.spi.Memory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a buffer of a confined arena, once the call that named it has returned. The arena's
 * thread may free it at any moment without notice, so only that thread ever writes to it. What
 * another thread receives waits here until the owner asks for the result.
 */
final class Landing implements LateResult {
  static final Fault WRONG_THREAD =
      new Fault(
          ErrorKind.BUFFER,
          "the buffer's arena is confined, so only a wait or a test on its own thread can fill it;"
              + " memory from openArena() or Arena.ofShared() has no such limit");

  private final BufferPool pool;
  private final Span target;
  private BufferPool.@Nullable Buffer held;
  private long heldFrom;
  private long heldTo;

  Landing(BufferPool pool, Span target) {
    this.pool = pool;
    this.target = target;
  }

  @Override
  public boolean isOwnerHere() {
    MemorySegment segment = target.nativeSegment();
    return segment == null || segment.isAccessibleBy(Thread.currentThread());
  }

  /** Takes over a buffer that will hold the whole result. */
  void hold(BufferPool.Buffer buffer, long bytes) {
    held = buffer;
    heldFrom = 0;
    heldTo = bytes;
  }

  /** Takes the next bytes of a message of that length. */
  void write(long position, long from, long bytes, long length) {
    if (held == null && isOwnerHere()) {
      unpack(position, from, bytes);
      return;
    }
    if (held == null) {
      held = pool.take(length - position);
      heldFrom = position;
      heldTo = length;
    }
    Memory.copy(from, held.address() + position - heldFrom, bytes);
  }

  @Override
  public void land(boolean wanted) {
    BufferPool.Buffer buffer = held;
    if (buffer != null) {
      if (wanted) {
        unpack(heldFrom, buffer.address(), heldTo - heldFrom);
      }
      pool.release(buffer);
      held = null;
    }
  }

  private void unpack(long position, long from, long bytes) {
    MemorySegment.Scope scope = target.closeableScope();
    if (scope == null || scope.isAlive()) {
      Packer.unpack(target, position, from, bytes);
    }
  }
}
