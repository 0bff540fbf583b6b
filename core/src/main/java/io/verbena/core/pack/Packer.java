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
    Shape shape = span.shape();
    long origin = span.shapeOrigin();
    if (shape != null) {
      Object storage = storage(span);
      Movers.Pack.of(storage).range(storage, shape, origin, position, address, bytes);
    } else if (span.isNative()) {
      Movers.PackRaw8.copy(Raw.MEMORY, origin + position, address, bytes);
    } else {
      Movers.Pack.copyHeap(span.storage(), origin + position, address, bytes);
    }
  }

  /** Copies from an address to {@code bytes} packed bytes of a span, from {@code position} on. */
  public static void unpack(Span span, long position, long address, long bytes) {
    Objects.checkFromIndexSize(position, bytes, span.bytes());
    Shape shape = span.shape();
    long origin = span.shapeOrigin();
    if (shape != null) {
      Object storage = storage(span);
      Movers.Unpack.of(storage).range(storage, shape, origin, position, address, bytes);
    } else if (span.isNative()) {
      Movers.UnpackRaw8.copy(Raw.MEMORY, origin + position, address, bytes);
    } else {
      Movers.Unpack.copyHeap(span.storage(), origin + position, address, bytes);
    }
  }

  private static Object storage(Span span) {
    return span.isNative() ? Raw.MEMORY : span.storage();
  }
}
