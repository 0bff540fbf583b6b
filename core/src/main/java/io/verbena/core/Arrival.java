package io.verbena.core;

import io.verbena.Status;
import io.verbena.memreg.BufferPool;
import io.verbena.objects.ObjectFormat;
import io.verbena.spi.Memory;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive: a copy of its payload, or its sender's offer. */
final class Arrival {
  static final int NO_SEND = -1;

  /** Its place in one of the matcher's indexes. */
  static final class Entry extends Node {
    final Arrival arrival;

    Entry(Arrival arrival) {
      this.arrival = arrival;
    }
  }

  final @Nullable Entry[] entries = new Entry[Matcher.PATTERNS];

  int source;
  long header;
  int fingerprint;
  long length;

  /** The send that waits to hear of the match, or {@link #NO_SEND}. */
  int sendId;

  BufferPool.@Nullable Buffer payload;
  long key;
  long address;

  /** What an offer says of the array that its object is. */
  int offeredLength;

  /** Of the encoded object that begins there, or {@link Status#UNDEFINED}. */
  static int arrayLengthAt(long address, long bytes) {
    return ObjectFormat.arrayLength(
        Memory.ALL.asSlice(address, Math.min(bytes, ObjectFormat.HEAD)));
  }

  int arrayLength() {
    if (fingerprint != Checks.OBJECT || length == 0) {
      return (int) Status.UNDEFINED;
    }
    return payload == null ? offeredLength : arrayLengthAt(address, length);
  }

  int tag() {
    return Frames.tag(header);
  }

  Entry entry(int pattern) {
    Entry entry = entries[pattern];
    if (entry == null) {
      entry = new Entry(this);
      entries[pattern] = entry;
    }
    return entry;
  }
}
