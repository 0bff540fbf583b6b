package io.verbena;

import java.lang.foreign.MemorySegment;

/**
 * Memory on each rank that the others read and write without its help. Any thread may call; an
 * epoch belongs to the rank, not to a thread.
 *
 * <p>An access needs an epoch: between two {@link #fence} calls, or from {@link #start}, a lock or
 * {@link #lockAll}. It owns its buffers, and may not have happened, until a flush or the end of the
 * epoch. Puts and gets are not ordered. Accumulating accesses are atomic for each element, and
 * those from one rank to one location take effect in order.
 *
 * <p>A displacement counts the target's {@link #displacementUnit}. The data lies there without
 * gaps, unless the call names a datatype and count for the target. The target may be this rank, or
 * {@link Communicator#NULL_RANK}, with which nothing happens.
 *
 * <p>The memory of an allocated window is the window's, and goes when that is closed. Memory that
 * the program gives stays its own, but must live until it is detached or the window is closed.
 */
public interface Window extends AutoCloseable {
  /** How a window was made. */
  enum Flavor {
    CREATED,
    ALLOCATED,
    SHARED,
    DYNAMIC
  }

  /** The accesses that give a request. They need an epoch of locks. */
  interface Async {
    /** The request tells when the data may be reused. Only a flush tells that it has arrived. */
    Request put(Span data, int target, long displacement);

    Request put(Span data, int target, long displacement, Datatype targetType, long targetCount);

    /** The request tells when the buffer is filled. */
    Request get(Span buffer, int target, long displacement);

    Request get(Span buffer, int target, long displacement, Datatype targetType, long targetCount);

    Request accumulate(Span data, int target, long displacement, Op op);

    Request accumulate(
        Span data, int target, long displacement, Datatype targetType, long targetCount, Op op);

    Request getAccumulate(Span data, Span result, int target, long displacement, Op op);

    Request getAccumulate(
        Span data,
        Span result,
        int target,
        long displacement,
        Datatype targetType,
        long targetCount,
        Op op);
  }

  Flavor flavor();

  /** This rank's part, as {@link #memoryOf} gives it. */
  MemorySegment memory();

  /**
   * A rank's part, for loads and stores until the window is closed; order them with {@link #sync}.
   * A shared window has every rank's, and each follows the one before without a gap. Other windows
   * have this rank's own if it is off the heap, and another's only if that happens to be mapped.
   *
   * @return an empty segment if the part cannot be reached like this
   */
  MemorySegment memoryOf(int rank);

  /** The size of a rank's part; zero in a dynamic window. */
  long bytes(int rank);

  /** The bytes that one step of displacement covers at that rank; 1 in a dynamic window. */
  long displacementUnit(int rank);

  /**
   * Adds memory to this rank's part of a dynamic window, under the rules of {@link
   * Communicator#createWindow(Span)}. An access must lie within one attachment.
   *
   * @return the displacement of its first byte, to be told to the ranks that will use it. For
   *     memory off the heap, that is its address.
   */
  long attach(Span memory);

  /** Removes what was attached at that displacement. No rank touches it once this returns. */
  void detach(long displacement);

  /** Copies the data into the target's part. */
  void put(Span data, int target, long displacement);

  /** As in a receive, the target's items may have room for more than the data. */
  void put(Span data, int target, long displacement, Datatype targetType, long targetCount);

  /** Fills the buffer from the target's part. */
  void get(Span buffer, int target, long displacement);

  /** As in a receive, the buffer may have room for more than the target's items. */
  void get(Span buffer, int target, long displacement, Datatype targetType, long targetCount);

  /** Combines each element of the data into the target's. All are of one predefined type. */
  void accumulate(Span data, int target, long displacement, Op op);

  void accumulate(
      Span data, int target, long displacement, Datatype targetType, long targetCount, Op op);

  /**
   * Also fetches what the target held before. With {@link Op#NO_OP} the data is ignored, and the
   * result's length says how much is read.
   */
  void getAccumulate(Span data, Span result, int target, long displacement, Op op);

  void getAccumulate(
      Span data,
      Span result,
      int target,
      long displacement,
      Datatype targetType,
      long targetCount,
      Op op);

  /** {@link #getAccumulate} for one element. */
  void fetchAndOp(Span value, Span result, int target, long displacement, Op op);

  /**
   * Replaces one integer or boolean element if it equals the expected one. Either way, the result
   * gets what was there.
   */
  void compareAndSwap(Span expected, Span replacement, Span result, int target, long displacement);

  /** Adds to a LONG, waits until that has happened, and gives what was there. */
  long fetchAndAdd(int target, long displacement, long delta);

  /** As {@link #fetchAndAdd}, with any operation. {@link Op#NO_OP} makes it an atomic read. */
  long fetchAndOpLong(int target, long displacement, long value, Op op);

  /** As {@link #fetchAndAdd}. It has swapped if it gives the expected value. */
  long compareAndSwapLong(int target, long displacement, long expected, long replacement);

  /** The same accesses as requests. */
  Async async();

  /** Collectively completes all accesses since the last fence, and allows new ones. */
  void fence(Assertion... assertions);

  /** Opens an epoch of access to these ranks, once each has posted for this one. */
  Epoch start(int... targets);

  /** Lets these ranks start. Closing it waits until each has closed its own epoch. */
  Epoch.Exposure post(int... origins);

  /** Waits until no rank holds the target's exclusive lock. Locks are granted in turn. */
  Epoch lockShared(int target, Assertion... assertions);

  /** Waits until no rank holds a lock on the target. */
  Epoch lockExclusive(int target, Assertion... assertions);

  /** Takes the shared lock of every rank. It is not collective. */
  Epoch lockAll(Assertion... assertions);

  /** Completes the accesses to a locked target, here and there. */
  void flush(int target);

  /** As {@link #flush}, for every locked target. */
  void flushAll();

  /** Completes them only here: their buffers are filled, or free for reuse. */
  void flushLocal(int target);

  /** As {@link #flushLocal}, for every locked target. */
  void flushLocalAll();

  ErrorHandler errorHandler();

  /**
   * A window starts with {@link ErrorHandler#THROW}. The handler is given the communicator that
   * made the window.
   */
  void setErrorHandler(ErrorHandler handler);

  /** As {@link Communicator#revoke}. Its epochs and the window can still be closed. */
  void revoke();

  /** As {@link Communicator#failedGroup}. */
  Group failedGroup();

  /** Orders this thread's loads and stores in window memory with the accesses of others. */
  void sync();

  /**
   * Collectively completes the accesses of an open fence epoch, and frees the window. Locks and
   * other epochs must have been closed. A second call does nothing.
   */
  @Override
  void close();
}
