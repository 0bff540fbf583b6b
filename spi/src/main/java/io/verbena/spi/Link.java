package io.verbena.spi;

/**
 * The way to one peer, under its {@link Transport}'s thread rules. Frames are built in place:
 * claim, write, commit.
 *
 * <p>Remote memory is optional. The owner {@linkplain Transport#expose exposes} a range and sends
 * its key and address in a frame; the peer then maps it, or gets and puts. What a link lacks, the
 * caller does with frames.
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

  /** The 8-byte aligned address of room for a frame, or {@link #FULL}. A commit must follow. */
  long claim(int bytes);

  /** Publishes the claimed frame. It may be held back until the next flush, or claim that fails. */
  void commit();

  /**
   * Marks the end of a message or of a reply. What was held back leaves now, unless it belongs to a
   * burst that is better sent together; then it leaves with the next poll.
   *
   * @param moreIsLikely whether even a short burst is worth holding back
   */
  default void flush(boolean moreIsLikely) {}

  /**
   * Lets a waiter take a frame without a poll. It spins for at most a few microseconds, and gives
   * the address of the peer's next frame, or zero. The frame stays next until it is consumed or
   * polled.
   */
  default long peek() {
    return 0;
  }

  default int peekedBytes() {
    throw new UnsupportedOperationException();
  }

  default void consume() {
    throw new UnsupportedOperationException();
  }

  /** Where the start of the peer's exposed range lies in this process, or zero. */
  default long map(long key, long remote) {
    return 0;
  }

  default boolean canGet(long key) {
    return false;
  }

  default boolean canPut(long key) {
    return false;
  }

  default void get(long key, long remote, long local, long bytes, Completion completion) {
    throw new UnsupportedOperationException();
  }

  /** The bytes land before any frame that is committed after the completion. */
  default void put(long key, long remote, long local, long bytes, Completion completion) {
    throw new UnsupportedOperationException();
  }
}
