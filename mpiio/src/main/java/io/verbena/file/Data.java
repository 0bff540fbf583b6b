package io.verbena.file;

import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.layer.LayerSupport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The program's side of an access, as the bytes that the file holds for it. For one thread. */
final class Data {
  /** What is copied through a buffer goes in pieces that stay in the cache. */
  private static final int PIECE = 256 << 10;

  private static final int WIDEST_ELEMENT = Long.BYTES;

  private final LayerSupport copier;
  private final Scratch scratch;
  private final Span span;

  /** The type whose elements the file holds in the other byte order, if it does. */
  private final @Nullable Datatype reversed;

  Data(LayerSupport copier, Scratch scratch, Span span, @Nullable Datatype reversed) {
    this.copier = copier;
    this.scratch = scratch;
    this.span = span;
    this.reversed = reversed;
  }

  /** Throws unless this thread may use the span as an access would. */
  static void check(@Nullable Span span, boolean writes) {
    if (span == null) {
      throw new MpiException(ErrorKind.BUFFER, "the buffer is null");
    }
    MemorySegment segment = span.nativeSegment();
    String objection = null;
    if (!writes && !span.isWritableTarget()) {
      objection = span.isReadOnly() ? "the buffer is read-only" : "the buffer covers a byte twice";
    } else if (segment != null && !segment.scope().isAlive()) {
      objection = "the buffer's arena is closed";
    } else if (segment != null && !segment.isAccessibleBy(Thread.currentThread())) {
      objection = "the buffer's arena is confined to another thread";
    }
    if (objection != null) {
      throw new MpiException(ErrorKind.BUFFER, objection);
    }
  }

  /** Fills a span of bytes, from a first byte on. */
  void copyTo(Span target, long first) {
    if (reversed == null) {
      copier.packPart(span, first, target);
      return;
    }
    try (Scratch.Loan loan = scratch.borrow(PIECE)) {
      for (long done = 0; done < target.bytes(); ) {
        // The piece takes in all of the elements that it cuts.
        long bytes = Math.min(target.bytes() - done, PIECE - 2 * WIDEST_ELEMENT);
        long from = Math.max(0, first + done - WIDEST_ELEMENT);
        long to = Math.min(span.bytes(), first + done + bytes + WIDEST_ELEMENT);
        packReversed(reversed, loan.memory, from, to);
        copier.unpackPart(bytesOf(loan.memory, first + done - from, bytes), target, done);
        done += bytes;
      }
    }
  }

  /** Takes a span of bytes as they are: {@link #finishRead} puts them in order. */
  void copyFrom(Span source, long first) {
    copier.unpackPart(source, span, first);
  }

  /** Converts the first bytes in place. Only now is every element whole. */
  void finishRead(long bytes) {
    if (reversed == null) {
      return;
    }
    try (Scratch.Loan loan = scratch.borrow(PIECE)) {
      for (long from = 0; from < bytes; ) {
        long to = Math.min(bytes, from + PIECE);
        while (to < bytes && reversed.elementsIn(to) < 0) {
          to--;
        }
        packReversed(reversed, loan.memory, from, to);
        copyFrom(bytesOf(loan.memory, 0, to - from), from);
        from = to;
      }
    }
  }

  private void packReversed(Datatype type, MemorySegment memory, long from, long to) {
    copier.packPart(span, from, bytesOf(memory, 0, to - from));
    type.reverseByteOrder(memory.asSlice(0, to - from), from);
  }

  /** Writes a stretch to consecutive bytes of the file. */
  void write(Disk disk, long first, long bytes, long offset) throws IOException {
    MemorySegment direct = reversed == null ? direct(first, bytes) : null;
    if (direct != null) {
      disk.write(direct, offset);
      return;
    }
    try (Scratch.Loan loan = scratch.borrow(PIECE)) {
      for (long done = 0; done < bytes; done += PIECE) {
        long length = Math.min(PIECE, bytes - done);
        copyTo(bytesOf(loan.memory, 0, length), first + done);
        disk.write(loan.memory.asSlice(0, length), offset + done);
      }
    }
  }

  /** Reads a stretch from consecutive bytes of the file, and tells how many it had. */
  long read(Disk disk, long first, long bytes, long offset) throws IOException {
    MemorySegment direct = direct(first, bytes);
    if (direct != null) {
      return disk.read(direct, offset);
    }
    try (Scratch.Loan loan = scratch.borrow(PIECE)) {
      long done = 0;
      for (long got = PIECE; got == PIECE && done < bytes; done += got) {
        got = disk.read(loan.memory.asSlice(0, Math.min(PIECE, bytes - done)), offset + done);
        copyFrom(bytesOf(loan.memory, 0, got), first + done);
      }
      return done;
    }
  }

  /** A stretch that the system can reach as it is, or null. */
  private @Nullable MemorySegment direct(long first, long bytes) {
    MemorySegment segment = span.nativeSegment();
    if (segment == null || !span.isContiguous()) {
      return null;
    }
    check(span, true);
    return segment.asSlice(span.contiguousAddress() - segment.address() + first, bytes);
  }

  static Span bytesOf(MemorySegment memory, long offset, long bytes) {
    return Span.of(memory, offset, Datatype.BYTE, bytes);
  }
}
