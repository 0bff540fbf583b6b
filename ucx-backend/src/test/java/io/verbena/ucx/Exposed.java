package io.verbena.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import java.lang.foreign.MemorySegment;

/** A range of a rank's memory, and its key. */
record Exposed(long address, long bytes, long key) {
  static Exposed onHeap(Rank rank, long bytes) {
    return of(rank, rank.heap.allocate(bytes).address(), bytes, null);
  }

  static Exposed of(Rank rank, long address, long bytes, MemorySegment owner) {
    long key = rank.transport.expose(address, bytes, owner, Transport.Use.WINDOW);
    assertThat(key).isNotEqualTo(Transport.NO_KEY);
    return new Exposed(address, bytes, key);
  }

  void fill(int value) {
    Memory.ALL.asSlice(address, bytes).fill((byte) value);
  }

  boolean equalsInContent(Exposed other) {
    return Memory.ALL.asSlice(address, bytes).mismatch(Memory.ALL.asSlice(other.address, bytes))
        < 0;
  }

  void putTo(Exposed remote, Rank origin) {
    origin.link().put(remote.key, remote.address, key, address, bytes, origin);
  }

  void getFrom(Exposed remote, Rank origin) {
    origin.link().get(remote.key, remote.address, key, address, bytes, origin);
  }
}
