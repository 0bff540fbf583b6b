package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.Span;
import io.verbena.core.pack.Packer;
import io.verbena.memreg.BufferPool;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** The program's own pack and unpack: a copy between a typed span and a span of bytes. */
final class Packing {
  private static final int CHUNK = 16 << 10;

  private Packing() {}

  /** Copies all of {@code typed} to or from a position, and gives the position after it. */
  static long copy(
      Engine engine, String call, Span typed, Span packed, long position, boolean packs) {
    if (Checks.present(typed, packed) != null) {
      throw Checks.NULL_SPAN.inCall(engine.rank, call + "(position=" + position + ")");
    }
    copy(engine, call, typed, 0, packed, position, typed.bytes(), packs);
    return position + typed.bytes();
  }

  /** Copies all of {@code packed} from or to the packed bytes of {@code typed} from a first one. */
  static void copyPart(
      Engine engine, String call, Span typed, long first, Span packed, boolean packs) {
    if (first < 0 || packed.bytes() > typed.bytes() - first) {
      throw new Fault(ErrorKind.COUNT, packed.bytes() + " bytes from there are not in " + typed)
          .inCall(engine.rank, call + "(first=" + first + ")");
    }
    copy(engine, call, typed, first, packed, 0, packed.bytes(), packs);
  }

  private static void copy(
      Engine engine,
      String call,
      Span typed,
      long first,
      Span packed,
      long position,
      long bytes,
      boolean packs) {
    engine.lock.enter();
    try {
      Fault objection = objection(engine, typed, packed, position, bytes, packs ? packed : typed);
      if (objection != null) {
        throw objection.inCall(engine.rank, call + "(position=" + position + ")");
      }
      if (packs) {
        copy(engine.pool, typed, first, packed, position, bytes);
      } else {
        copy(engine.pool, packed, position, typed, first, bytes);
      }
    } finally {
      Reference.reachabilityFence(typed);
      Reference.reachabilityFence(packed);
      engine.lock.exit();
    }
  }

  private static @Nullable Fault objection(
      Engine engine, Span typed, Span packed, long position, long bytes, Span target) {
    if (packed.datatype().elementMask() != Checks.UNTYPED) {
      return new Fault(
          ErrorKind.TYPE, "packed data must be BYTE or PACKED, not " + packed.datatype());
    }
    if (position < 0 || bytes > packed.bytes() - position) {
      return new Fault(
          position < 0 ? ErrorKind.COUNT : ErrorKind.TRUNCATE,
          "%s take %d bytes, which do not fit at position %d of %d"
              .formatted(typed, bytes, position, packed.bytes()));
    }
    Fault objection = engine.downBecause != null ? engine.downBecause : Checks.writable(target);
    objection = objection != null ? objection : engine.lifetimes.objectionTo(typed);
    return objection != null ? objection : engine.lifetimes.objectionTo(packed);
  }

  private static void copy(
      BufferPool pool, Span from, long fromAt, Span to, long toAt, long bytes) {
    if (to.contiguousAddress() != 0) {
      Packer.pack(from, fromAt, to.contiguousAddress() + toAt, bytes);
    } else if (from.contiguousAddress() != 0) {
      Packer.unpack(to, toAt, from.contiguousAddress() + fromAt, bytes);
    } else {
      BufferPool.Buffer chunk = pool.take(CHUNK);
      for (long done = 0; done < bytes; done += CHUNK) {
        long length = Math.min(CHUNK, bytes - done);
        Packer.pack(from, fromAt + done, chunk.address(), length);
        Packer.unpack(to, toAt + done, chunk.address(), length);
      }
      pool.release(chunk);
    }
  }
}
