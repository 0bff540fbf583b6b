package io.verbena.core.pack;

import io.verbena.Shape;
import io.verbena.Span;
import java.util.Objects;

/**
 * Copies any range of a span's packed bytes to or from native memory, without allocating.
 *
 * <p>Any thread may call, also for a confined segment: native memory is reached by address alone,
 * so the caller keeps both sides mapped, keeps them apart, and unpacks only into writable spans.
 * Two threads must not unpack parts of one array element at the same time.
 */
public final class Packer {
  private Packer() {}

  /** Copies {@code bytes} packed bytes of a span, from {@code position} on, to an address. */
  public static void pack(Span span, long position, long address, long bytes) {
    Objects.checkFromIndexSize(position, bytes, span.bytes());
    long offset = span.shapeOrigin() + position;
    if (span.isNative() && span.isContiguous() && Movers.PackRaw8.isWords(offset, bytes)) {
      Movers.PackRaw8.copyWords(Raw.MEMORY, offset, address, bytes);
    } else {
      Object storage = storage(span);
      copy(Movers.Pack.of(storage), storage, span, position, address, bytes);
    }
  }

  /** Copies from an address to {@code bytes} packed bytes of a span, from {@code position} on. */
  public static void unpack(Span span, long position, long address, long bytes) {
    Objects.checkFromIndexSize(position, bytes, span.bytes());
    long offset = span.shapeOrigin() + position;
    if (span.isNative() && span.isContiguous() && Movers.UnpackRaw8.isWords(offset, bytes)) {
      Movers.UnpackRaw8.copyWords(Raw.MEMORY, offset, address, bytes);
    } else {
      Object storage = storage(span);
      copy(Movers.Unpack.of(storage), storage, span, position, address, bytes);
    }
  }

  private static void copy(
      Mover mover, Object storage, Span span, long position, long address, long bytes) {
    Shape shape = span.shape();
    if (shape == null) {
      mover.run(storage, span.shapeOrigin() + position, address, bytes);
    } else {
      mover.range(storage, shape, span.shapeOrigin(), position, address, bytes);
    }
  }

  private static Object storage(Span span) {
    return span.isNative() ? Raw.MEMORY : span.storage();
  }
}
