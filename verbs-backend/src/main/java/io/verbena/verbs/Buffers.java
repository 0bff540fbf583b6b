package io.verbena.verbs;

import org.jspecify.annotations.Nullable;

/** Free buffers of one size. The one freed last is taken first, as it is still in the cache. */
final class Buffers {
  private final int bytes;
  private @Nullable Buffer first;

  Buffers(int bytes) {
    this.bytes = bytes;
  }

  void add(long address, int localKey, int count) {
    for (int i = 0; i < count; i++) {
      give(new Buffer(address + (long) i * bytes, localKey));
    }
  }

  @Nullable Buffer take() {
    Buffer taken = first;
    if (taken != null) {
      first = taken.next;
    }
    return taken;
  }

  void give(Buffer buffer) {
    buffer.next = first;
    first = buffer;
  }
}
