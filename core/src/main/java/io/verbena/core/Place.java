package io.verbena.core;

import io.verbena.Span;
import io.verbena.core.pack.Bulk;
import io.verbena.core.pack.Packer;
import io.verbena.core.pack.Reducer;
import io.verbena.core.pack.Word;
import io.verbena.spi.Memory;
import org.jspecify.annotations.Nullable;

/** Some packed bytes: part of a span, or plain memory of the library's. It is reused. */
final class Place {
  @Nullable Span span;

  /** Within the span's packed bytes. */
  long position;

  /** Zero unless the bytes are one run of native memory. */
  long address;

  long bytes;

  Place set(Span whole, long from, long length) {
    long start = whole.contiguousAddress();
    span = whole;
    position = from;
    address = start == 0 ? 0 : start + from;
    bytes = length;
    return this;
  }

  Place set(long plainAddress, long length) {
    span = null;
    address = plainAddress;
    bytes = length;
    return this;
  }

  boolean isArrayFor(Reducer.Kernel kernel) {
    return address == 0 && span != null && span.isContiguous() && kernel.takes(span.storage());
  }

  /** Null if it has an address. */
  @Nullable Object array() {
    return address != 0 || span == null ? null : span.storage();
  }

  /** Where it starts: in the {@link #array}, or else in memory. */
  long offset() {
    return address != 0 || span == null ? address : span.shapeOrigin() + position;
  }

  void read(long from, long to, long length) {
    if (span != null && length == Long.BYTES && Word.isOne(span)) {
      Memory.putLong(to, Word.read(span));
    } else if (span != null) {
      Bulk.pack(span, position + from, to, length);
    } else {
      copy(address + from, to, length);
    }
  }

  void write(long to, long from, long length) {
    if (span != null && length == Long.BYTES && Word.isOne(span)) {
      Word.write(span, Memory.getLong(from));
    } else if (span != null) {
      Bulk.unpack(span, position + to, from, length);
    } else {
      copy(from, address + to, length);
    }
  }

  private static void copy(long from, long to, long length) {
    if (length == Long.BYTES) {
      Memory.putLong(to, Memory.getLong(from));
    } else {
      Bulk.copy(from, to, length);
    }
  }

  /** Where some of its bytes can be read: in place, or else at the spare address. */
  long view(long from, long length, long spare) {
    if (address != 0) {
      return address + from;
    }
    read(from, spare, length);
    return spare;
  }

  /** Copies some of its bytes to the start of another place. */
  void copyTo(long from, Place target, long length, Engine engine) {
    boolean isThere =
        address != 0
            ? address + from == target.address
            : span == target.span && position + from == target.position;
    if (isThere) {
      return;
    }
    if (address != 0 && !Bulk.liesInFile(span)) {
      target.write(0, address + from, length);
    } else if (target.address != 0 && !Bulk.liesInFile(target.span)) {
      read(from, target.address, length);
    } else {
      copyBetweenSpans(from, target, length, engine.scratch());
    }
  }

  private void copyBetweenSpans(long from, Place target, long length, long scratch) {
    if (span != null
        && target.span != null
        && Packer.copyArrays(span, position + from, target.span, target.position, length)) {
      return;
    }
    long most = Engine.SCRATCH_BYTES / 4;
    for (long done = 0; done < length; done += most) {
      long step = Math.min(most, length - done);
      read(from + done, scratch, step);
      target.write(done, scratch, step);
    }
  }

  void pointAt(Transfer transfer) {
    if (span != null) {
      transfer.over(span, position, bytes);
    } else {
      transfer.over(address, bytes);
    }
  }
}
