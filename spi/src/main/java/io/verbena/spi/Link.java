package io.verbena.spi;

import org.jspecify.annotations.Nullable;

/**
 * The way to one peer, under its {@link Transport}'s thread rules. Frames are built in place:
 * claim, write, commit.
 *
 * <p>Remote memory is optional. The owner {@linkplain Transport#expose exposes} a range and sends
 * its key and address in a frame; the peer then maps it, or gets and puts. What a link lacks, the
 * caller does with frames. Gets, puts and atomics are never refused: they have any length, wait in
 * the link if they must, and start by the next flush or poll. The local memory comes with the key
 * that this rank's own transport gave for it, which may be {@link Transport#NO_KEY}.
 */
public interface Link {
  /** What {@link #claim} gives when the peer must catch up first. */
  long FULL = 0;

  /** How far a frame may exceed {@link Transport.Thresholds#fragment}. */
  int HEADER_ROOM = 56;

  /** Told when the local memory of a get or put is free again. */
  @FunctionalInterface
  interface Completion {
    /** Runs within the get or put itself, or within a poll. If the peer is lost, it never runs. */
    void onCopied();
  }

  /** Told what an atomic found. */
  @FunctionalInterface
  interface AtomicCompletion {
    /** Runs within a poll. If the peer is lost, it never runs. */
    void onFetched(long previous);
  }

  /** The 8-byte aligned address of room for a frame, or {@link #FULL}. A commit must follow. */
  long claim(int bytes);

  /** Publishes the claimed frame. It may be held back until the next flush, or claim that fails. */
  void commit();

  /**
   * How many of so many bytes are best sent in one long frame now, or zero. Such a frame has {@link
   * #HEADER_ROOM} and then its payload, which may arrive in pieces, each behind that same header.
   */
  default int longPayload(long bytes, boolean moreIsLikely) {
    return 0;
  }

  /**
   * Makes the claimed frame, whose header is written, a long one, and sends the start of its
   * payload from where that lies. Gives how many bytes have left. The caller writes the rest, and
   * commits.
   *
   * @param array of a primitive type other than boolean; if null, the offset is an address
   * @param moreIsLikely whether the frame's end should wait for a {@link #flush}
   */
  default int sendAhead(@Nullable Object array, long offset, boolean moreIsLikely) {
    throw new UnsupportedOperationException();
  }

  /**
   * Marks the end of a message or of a reply. What was held back leaves now, unless it belongs to a
   * burst that is better sent together; then it leaves with the next poll.
   *
   * @param moreIsLikely whether even a short burst is worth holding back
   */
  default void flush(boolean moreIsLikely) {}

  /** Like {@link #flush}, when nobody waits for the frames yet: they may stay until a poll. */
  default void defer() {
    flush(true);
  }

  /**
   * Lets a waiter take a frame without a poll. It spins for at most a few microseconds, and gives
   * the address of the peer's next frame, or zero. The frame stays next until it is consumed or
   * polled.
   */
  default long peek() {
    return 0;
  }

  /**
   * Like {@link #peek}, where ranks outnumber cores: it gives its core away a few times instead.
   */
  default long peekInTurns() {
    return 0;
  }

  default int peekedBytes() {
    throw new UnsupportedOperationException();
  }

  default void consume() {
    throw new UnsupportedOperationException();
  }

  /** Whether {@link #map} can ever succeed. */
  default boolean canMap() {
    return false;
  }

  /** Where the start of the peer's exposed range lies in this process, or zero. */
  default long map(long key, long remote) {
    return 0;
  }

  default boolean canGet(long key, long localKey) {
    return false;
  }

  default boolean canPut(long key, long localKey) {
    return false;
  }

  default void get(
      long key, long remote, long localKey, long local, long bytes, Completion completion) {
    throw new UnsupportedOperationException();
  }

  /** The bytes land before any frame that is committed after the completion. */
  default void put(
      long key, long remote, long localKey, long local, long bytes, Completion completion) {
    throw new UnsupportedOperationException();
  }

  /** Fewer bytes are better sent in frames, as where each get or put is a system call. */
  default long smallestCopy() {
    return 0;
  }

  /** Whether it has {@link #confirm}. If not, only the answer to a frame proves a put's arrival. */
  default boolean canConfirm() {
    return false;
  }

  /** Completes once the bytes of all earlier puts are in the peer's memory. */
  default void confirm(Completion completion) {
    throw new UnsupportedOperationException();
  }

  /**
   * Adds to an aligned word of a {@link Transport.Use#WINDOW}. A link's atomics take effect in
   * order. They are atomic against those of all links to that rank, but not against a processor's.
   */
  default void fetchAndAdd(long key, long remote, long delta, AtomicCompletion completion) {
    throw new UnsupportedOperationException();
  }

  /** Replaces such a word if it holds what is expected. */
  default void compareAndSwap(
      long key, long remote, long expected, long replacement, AtomicCompletion completion) {
    throw new UnsupportedOperationException();
  }
}
