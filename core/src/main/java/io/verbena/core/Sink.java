package io.verbena.core;

import io.verbena.memreg.BufferPool;
import io.verbena.spi.Link;
import org.jspecify.annotations.Nullable;

/** The link to a peer that has left: it takes every frame, and drops it. */
final class Sink implements Link {
  /** Stands in for a link that could not be opened, until its peer counts as lost. */
  static final Link NEVER_READY =
      new Link() {
        @Override
        public long claim(int bytes) {
          return FULL;
        }

        @Override
        public void commit() {
          throw new IllegalStateException("nothing was claimed");
        }
      };

  private final Engine engine;
  private BufferPool.@Nullable Buffer room;
  private int roomBytes;

  Sink(Engine engine) {
    this.engine = engine;
  }

  @Override
  public long claim(int bytes) {
    if (room == null || bytes > roomBytes) {
      if (room != null) {
        engine.pool.release(room);
      }
      room = engine.pool.take(bytes);
      roomBytes = bytes;
    }
    return room.address();
  }

  @Override
  public void commit() {}
}
