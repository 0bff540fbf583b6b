package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.Group;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.Topology;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One blocking call that makes a communicator from another. It takes the lock as it needs it. */
final class Founding {
  private static final int IN_ORDER = -1;
  private static final int ANOTHER_JOB = Integer.MIN_VALUE;

  private final CoreCommunicator parent;
  private final EngineLock lock;
  private final String call;

  Founding(CoreCommunicator parent, String call) {
    this.parent = parent;
    this.call = call;
    lock = parent.lock;
    parent.requireOpen(call);
  }

  /** Runs the exchange, and then a function that may found a communicator. */
  private @Nullable CoreCommunicator enrol(
      Roster ranks,
      int tag,
      int colour,
      int key,
      Function<Enrolment, @Nullable CoreCommunicator> outcome) {
    Enrolment enrolment = new Enrolment(parent, ranks);
    try {
      Fault failure = exchange(enrolment, tag, colour, key);
      if (failure != null) {
        throw parent.refuse(failure, call);
      }
      return outcome.apply(enrolment);
    } finally {
      lock.enter();
      enrolment.drop();
      lock.exit();
    }
  }

  private @Nullable Fault exchange(Enrolment enrolment, int tag, int colour, int key) {
    lock.enter();
    try {
      parent.engine.requireUp(call);
      SpanCollective exchange = enrolment.prepare(colour, key);
      exchange.purpose = CallNote.FOUNDING;
      if (tag == IN_ORDER) {
        exchange.launchInOrder();
      } else {
        exchange.launchWithTag(Context.tagOfGroup(tag));
      }
      parent.engine.waiting.finish(exchange, 1);
      return exchange.fault != null ? exchange.fault : enrolment.shortage();
    } finally {
      lock.exit();
    }
  }

  @Nullable CoreCommunicator split(int colour, int key, @Nullable Topology topology) {
    return enrol(
        Enrolment.everyone(parent),
        IN_ORDER,
        colour,
        key,
        enrolment -> {
          Roster remote = parent.isInter() ? enrolment.select(parent.partners, colour) : null;
          return colour == Communicator.UNDEFINED || (remote != null && remote.size() == 0)
              ? null
              : enrolment.found(
                  enrolment.select(parent.members, colour), remote, topology, new Attributes());
        });
  }

  private void requireSubgroup(Group group) {
    Group strangers = group.difference(parent.group());
    if (strangers.size() > 0) {
      throw parent.refuse(
          ErrorKind.COMMUNICATOR,
          "the job's ranks " + strangers + " are not in the communicator",
          call);
    }
  }

  @Nullable CoreCommunicator create(Group group) {
    requireSubgroup(group);
    int colour =
        group.rank() < 0
            ? Communicator.UNDEFINED
            : parent.isInter() ? 0 : group.translate(0, parent.group());
    CoreCommunicator made = split(colour, group.rank(), null);
    if (made != null && !made.group().equals(group)) {
      made.close();
      throw parent.refuse(
          ErrorKind.MISMATCH, "the members of " + group + " have not all passed it", call);
    }
    return made;
  }

  @Nullable CoreCommunicator createGroup(Group group, int tag) {
    parent.requireGroups(1, call);
    requireSubgroup(group);
    require(Checks.destination(Communicator.NULL_RANK, tag, 0));
    if (group.rank() < 0) {
      return null;
    }
    Roster all = parent.members;
    int[] ranks =
        IntStream.range(0, group.size()).map(rank -> group.translate(rank, all.group())).toArray();
    Roster some = all.select(ranks, rank -> all.contexts[rank]);
    return enrol(
        some,
        tag,
        0,
        0,
        enrolment -> enrolment.found(enrolment.select(some, 0), null, null, new Attributes()));
  }

  private void require(@Nullable Fault objection) {
    if (objection != null) {
      throw parent.refuse(objection, call);
    }
  }

  CoreCommunicator merge(boolean high) {
    parent.requireGroups(2, call);
    Roster all = Enrolment.everyone(parent);
    return requireNonNull(
        enrol(
            all,
            IN_ORDER,
            0,
            high ? 1 : 0,
            enrolment -> enrolment.found(enrolment.select(all, 0), null, null, new Attributes())));
  }

  CoreCommunicator createInter(
      int leader, @Nullable Communicator bridge, int remoteLeader, int tag) {
    parent.requireGroups(1, call);
    if (!Checks.isRank(leader, parent.size())) {
      require(Checks.badRank(ErrorKind.RANK, "leader", leader, parent.size()));
    }
    return requireNonNull(
        enrol(
            parent.members,
            IN_ORDER,
            0,
            0,
            enrolment -> {
              Roster own = enrolment.select(parent.members, 0);
              Roster remote = learnRemote(own, leader, bridge, remoteLeader, tag);
              if (remote == null) {
                return new Joining(parent, call).over(bridge, leader, remoteLeader, tag);
              }
              Group both = remote.group().intersection(own.group());
              if (both.size() > 0) {
                require(
                    new Fault(ErrorKind.COMMUNICATOR, "both groups have the job's ranks " + both));
              }
              return enrolment.found(own, remote, null, new Attributes());
            }));
  }

  /** Null if the two groups are not all of one job, so that some may have no link yet. */
  private @Nullable Roster learnRemote(
      Roster own, int leader, @Nullable Communicator bridge, int remoteLeader, int tag) {
    int[] entries = {};
    int[] length = {0};
    try {
      if (parent.rank() == leader) {
        entries = meetLeader(own, bridge, remoteLeader, tag);
        length[0] = entries.length;
      }
    } finally {
      // Also if the leader has failed, so that its group is not left waiting.
      parent.broadcast(Span.of(length), leader);
    }
    if (length[0] == 0) {
      require(new Fault(ErrorKind.MISMATCH, "it has failed on the leader"));
    }
    if (length[0] == 1) {
      return null;
    }
    entries = Arrays.copyOf(entries, length[0]);
    parent.broadcast(Span.of(entries), leader);
    int size = entries.length / 2;
    char[] contexts = new char[size];
    for (int rank = 0; rank < size; rank++) {
      contexts[rank] = (char) entries[size + rank];
    }
    return new Roster(parent.engine, Arrays.copyOf(entries, size), contexts);
  }

  /**
   * The leaders swap their groups' job ranks, followed by their contexts; or one word, if job ranks
   * would not do.
   */
  private int[] meetLeader(Roster own, @Nullable Communicator bridge, int remoteLeader, int tag) {
    if (bridge == null || remoteLeader < 0) {
      throw parent.refuse(
          bridge == null ? ErrorKind.COMMUNICATOR : ErrorKind.RANK,
          "the leader needs a bridge, and a rank in it",
          call);
    }
    int size = own.size();
    Roster across = ((CoreCommunicator) bridge).partners;
    boolean isOfJob =
        !own.hasStrangers()
            && (remoteLeader >= across.size() || across.jobRank(remoteLeader) < parent.engine.size);
    int[] mine = new int[isOfJob ? 2 * size : 1];
    Arrays.setAll(
        mine,
        index ->
            !isOfJob
                ? ANOTHER_JOB
                : index < size ? own.jobRank(index) : own.contexts[index - size]);
    int[] theirs = new int[2 * parent.engine.size];
    Status status =
        bridge.sendReceive(
            Span.of(mine), remoteLeader, tag, Span.of(theirs), remoteLeader, tag, new Status());
    int length = (int) status.count(Datatype.INT);
    if (!isOfJob || (length == 1 && theirs[0] == ANOTHER_JOB)) {
      return new int[1];
    }
    if (length <= 0
        || length % 2 != 0
        || !Arrays.stream(theirs, 0, length / 2)
            .allMatch(rank -> Checks.isRank(rank, parent.engine.size))) {
      throw parent.refuse(
          ErrorKind.MISMATCH, "another message with that tag has crossed the bridge", call);
    }
    return Arrays.copyOf(theirs, length);
  }
}
