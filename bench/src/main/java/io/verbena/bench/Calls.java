package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Span;
import io.verbena.file.ParallelFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The timed calls, as one API spells them: that of {@code io.verbena}, or a dialect's. All that is
 * not timed stays with {@code io.verbena}. Any thread may send and receive; the rest is for one.
 *
 * @param <M> the arguments that stand for a buffer, as a program would have them at hand
 * @param <R> a request
 */
interface Calls<M, R> {
  int PAGE = 4096;

  /** The accesses to a window that a dialect has too. */
  enum Access {
    PUT,
    GET,
    FETCH_AND_OP
  }

  /** An API whose calls need a job of its own making. At most one is on the class path. */
  interface Dialect<M, R> extends Calls<M, R> {
    /** Joins the job, and gives its world. */
    Communicator start();

    void finish();
  }

  M message(Span span);

  void send(M message, int peer, int tag);

  void receive(M message, int peer, int tag);

  R startSend(M message, int peer, int tag);

  R startReceive(M message, int peer, int tag);

  R[] requests(int count);

  void waitAll(R[] requests);

  /** A collective, which takes a root or a turn. */
  IntConsumer collective(Workbench bench, CollectiveCall call, Buffer out, Buffer in);

  default Exercise access(Workbench bench, Access access) {
    return switch (access) {
      case PUT -> new Put(bench);
      case GET -> new Get(bench);
      case FETCH_AND_OP -> new FetchOp(bench);
    };
  }

  /** The memory of {@link BufferKind#ARENA}. */
  default MemorySegment allocate(Arena arena, int bytes) {
    return arena.allocate(bytes, PAGE);
  }

  /**
   * The collective write of a view of doubles, or null if it is the file's own.
   *
   * @param run how many lie in a row, before the next rank's
   */
  default @Nullable Runnable writeAll(ParallelFile file, Span data, int run) {
    return null;
  }

  /** Collectively frees what the last row needed. */
  default void release() {}
}
