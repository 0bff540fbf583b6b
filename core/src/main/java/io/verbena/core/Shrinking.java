package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Pending;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An agreement on who lives, and on each one's context for a communicator of those. */
final class Shrinking extends Agreement implements Pending<Communicator> {
  private @Nullable Context context;
  private @Nullable CoreCommunicator made;

  Shrinking(CoreCommunicator on, String call) {
    super(on, call, Purpose.SHRINK);
  }

  @Override
  int ownValue() {
    context = engine.contexts.allocate();
    return context == null ? Enrolment.NO_CONTEXT : context.id;
  }

  @Override
  @Nullable Fault conclude() {
    Roster everyone = standing.everyone();
    for (int member = 0; member < everyone.size(); member++) {
      int peer = everyone.jobRank(member);
      if (!hasFailed(peer) && valueOf(peer) == Enrolment.NO_CONTEXT) {
        return engine.contexts.shortageAt(peer);
      }
    }
    Roster remote = on.isInter() ? survivorsOf(on.partners) : null;
    if (remote != null && remote.size() == 0) {
      return new Fault(ErrorKind.PEER_LOST, "all ranks of the other group are lost");
    }
    made =
        new CoreCommunicator(
            requireNonNull(context), survivorsOf(on.members), remote, null, new Attributes());
    made.setErrorHandler(on.errorHandler());
    made.context.adopt(made);
    context = null;
    return null;
  }

  private Roster survivorsOf(Roster group) {
    int[] ranks =
        IntStream.range(0, group.size()).filter(rank -> !hasFailed(group.jobRank(rank))).toArray();
    return group.select(ranks, rank -> valueOf(group.jobRank(rank)));
  }

  @Override
  void cleanUp() {
    super.cleanUp();
    if (context != null) {
      context.release();
    }
  }

  @Override
  public Communicator get() {
    awaitResult();
    return requireNonNull(made);
  }
}
