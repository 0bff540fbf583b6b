package io.verbena.core;

import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;

/** A rank's link to itself: frames in a row, each after its length. All memory counts as mapped. */
final class Loopback implements Link {
  static final Transport.Thresholds THRESHOLDS =
      new Transport.Thresholds(16 << 10, 64 << 10, 64 << 10, Long.MAX_VALUE);

  private final Engine engine;
  private final long start;
  private final long limit;
  private long read;
  private long written;
  private int claimed;

  Loopback(Engine engine) {
    this.engine = engine;
    long capacity = 2L * (THRESHOLDS.fragment() + HEADER_ROOM + Long.BYTES);
    start = engine.heap.allocate(capacity).address();
    limit = start + capacity;
    read = start;
    written = start;
  }

  private static long slotBytes(long frameBytes) {
    return Long.BYTES + Memory.alignUp(frameBytes, Long.BYTES);
  }

  @Override
  public long claim(int bytes) {
    claimed = bytes;
    return written + slotBytes(bytes) > limit ? FULL : written + Long.BYTES;
  }

  @Override
  public void commit() {
    Memory.putLong(written, claimed);
    written += slotBytes(claimed);
    engine.noteChores();
  }

  @Override
  public boolean canMap() {
    return true;
  }

  @Override
  public long map(long key, long remote) {
    return remote;
  }

  /** Delivers everything, and gives the number of frames. */
  int drain(Inbox inbox) {
    int frames = 0;
    for (; read < written; frames++) {
      int bytes = (int) Memory.getLong(read);
      inbox.onFrame(engine.rank, read + Long.BYTES, bytes);
      read += slotBytes(bytes);
    }
    read = start;
    written = start;
    return frames;
  }

  boolean isEmpty() {
    return read == written;
  }
}
