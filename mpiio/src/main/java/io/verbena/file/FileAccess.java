package io.verbena.file;

import io.verbena.Span;

/**
 * The reads and writes of a file. Any thread may call, but all ranks make a file's collective calls
 * in one order.
 *
 * <p>Offsets count items of the view's element type, and the data must be whole items of it, unless
 * one of the two is BYTE. A pointer moves by as much as is asked for. The status counts what was
 * moved, which is less than that only for a read that meets the end of the file.
 *
 * <p>A blocking access owns its buffer until it returns, and a request until it completes.
 *
 * @param <R> a status, or a request that gives one
 */
public abstract class FileAccess<R> {
  FileAccess() {}

  abstract R make(AccessKind kind, long offset, Span span);

  /** At this rank's pointer. */
  public final R read(Span buffer) {
    return make(AccessKind.READ, 0, buffer);
  }

  /** At this rank's pointer. */
  public final R write(Span data) {
    return make(AccessKind.WRITE, 0, data);
  }

  /** At an offset. No pointer moves. */
  public final R readAt(long offset, Span buffer) {
    return make(AccessKind.READ_AT, offset, buffer);
  }

  /** At an offset, which counts bytes until a view is set. No pointer moves. */
  public final R writeAt(long offset, Span data) {
    return make(AccessKind.WRITE_AT, offset, data);
  }

  /** At the pointer that all ranks share, first come, first served. All must have one view. */
  public final R readShared(Span buffer) {
    return make(AccessKind.READ_SHARED, 0, buffer);
  }

  /** At the shared pointer, as {@link #readShared}. */
  public final R writeShared(Span data) {
    return make(AccessKind.WRITE_SHARED, 0, data);
  }

  /** Collectively, each at its own pointer. A rank may take part with an empty span. */
  public final R readAll(Span buffer) {
    return make(AccessKind.READ_ALL, 0, buffer);
  }

  /** Collectively, as {@link #readAll}. */
  public final R writeAll(Span data) {
    return make(AccessKind.WRITE_ALL, 0, data);
  }

  /** Collectively, each at its own offset. */
  public final R readAtAll(long offset, Span buffer) {
    return make(AccessKind.READ_AT_ALL, offset, buffer);
  }

  /** Collectively, each at its own offset. */
  public final R writeAtAll(long offset, Span data) {
    return make(AccessKind.WRITE_AT_ALL, offset, data);
  }

  /** Collectively at the shared pointer, in the order of the ranks. */
  public final R readOrdered(Span buffer) {
    return make(AccessKind.READ_ORDERED, 0, buffer);
  }

  /** Collectively, as {@link #readOrdered}. */
  public final R writeOrdered(Span data) {
    return make(AccessKind.WRITE_ORDERED, 0, data);
  }
}
