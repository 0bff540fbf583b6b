package io.verbena.verbs;

import org.jspecify.annotations.Nullable;

/** A piece of a registered slab. It is in at most one list at a time. */
final class Buffer {
  final long address;
  final int localKey;
  @Nullable Buffer next;

  Buffer(long address, int localKey) {
    this.address = address;
    this.localKey = localKey;
  }
}
