package io.verbena.core;

import io.verbena.Pending;
import org.jspecify.annotations.Nullable;

/** An agreement on the bits that all partners have set. */
final class Vote extends Agreement implements Pending<Integer> {
  private final int flags;
  private final boolean isOfProgram;
  private boolean isAwaited = true;
  private int result = -1;

  private Vote(CoreCommunicator on, String call, int flags, boolean isOfProgram) {
    super(on, call, isOfProgram ? Purpose.AGREE : Purpose.END);
    this.flags = flags;
    this.isOfProgram = isOfProgram;
  }

  /** The program's, which fails if a loss is not acknowledged. */
  static Vote of(CoreCommunicator on, String call, int flags) {
    return new Vote(on, call, flags, true);
  }

  /** The library's, by which the survivors meet to end something. */
  static Vote toEnd(CoreCommunicator on, String call, int flags) {
    return new Vote(on, call, flags, false);
  }

  /** Takes part for the sake of the others, who may never come. It needs the lock. */
  void launchUnawaited() {
    isAwaited = false;
    launchPrepared();
  }

  /** Takes the lock, and gives the result. */
  int hold() {
    launchInOrder();
    return get();
  }

  /** Among the operations in flight, it would keep the fast paths closed for good. */
  @Override
  boolean enlistsAtStart() {
    return isAwaited;
  }

  @Override
  int ownValue() {
    return flags;
  }

  @Override
  @Nullable Fault conclude() {
    for (int rank = 0; rank < on.partners.size(); rank++) {
      result &= valueOf(on.partners.jobRank(rank));
    }
    return isOfProgram ? unacknowledged() : null;
  }

  @Override
  public Integer get() {
    awaitResult();
    return result;
  }
}
