package mpi;

import io.verbena.Assertion;
import io.verbena.Epoch;
import io.verbena.Window;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The open epochs of a {@link Win}, which MPI closes by their kind and rank. Any thread may call.
 */
final class WinEpochs {
  private static final Assertion[] NONE = {};
  private static final Assertion[] NO_CHECK = {Assertion.NO_CHECK};
  private static final Assertion[] NO_SUCCEED = {Assertion.NO_SUCCEED};

  private final Window window;
  private final io.verbena.Group group;
  private final @Nullable Epoch[] locks;

  /** The null rank can be locked many times, as by a rank with two neighbours missing. */
  private final Deque<Epoch> nullLocks = new ConcurrentLinkedDeque<>();

  private @Nullable Epoch allLocks;
  private @Nullable Epoch access;
  private Epoch.@Nullable Exposure exposure;

  WinEpochs(Window window, io.verbena.Group group) {
    this.window = window;
    this.group = group;
    locks = new Epoch[group.size()];
  }

  /** The other assertions only allow what Verbena has no use for. */
  private static boolean asserts(int assertion, int wanted) {
    if ((assertion & -2 * MPI.MODE_NOSUCCEED) != 0) {
      throw new Refusal(MPI.ERR_ASSERT, assertion + " is not a combination of assertions");
    }
    return (assertion & wanted) != 0;
  }

  private static Assertion[] ofLock(int assertion) {
    return asserts(assertion, MPI.MODE_NOCHECK) ? NO_CHECK : NONE;
  }

  private static <E extends Epoch> E opened(@Nullable E epoch, String opener) {
    if (epoch == null) {
      throw new Refusal(MPI.ERR_RMA_SYNC, "no epoch from " + opener + " is open");
    }
    return epoch;
  }

  private int[] ranksOf(Group some, int assertion) {
    asserts(assertion, 0);
    io.verbena.Group members = Group.of(some);
    return Group.translate(IntStream.range(0, members.size()), members, group);
  }

  void fence(int assertion) {
    window.fence(asserts(assertion, MPI.MODE_NOSUCCEED) ? NO_SUCCEED : NONE);
  }

  void start(Group targets, int assertion) {
    access = window.start(ranksOf(targets, assertion));
  }

  void complete() {
    Epoch epoch = opened(access, "start()");
    access = null;
    epoch.close();
  }

  void post(Group origins, int assertion) {
    exposure = window.post(ranksOf(origins, assertion));
  }

  void await() {
    Epoch epoch = opened(exposure, "post()");
    exposure = null;
    epoch.close();
  }

  boolean test() {
    boolean isOver = opened(exposure, "post()").tryClose();
    if (isOver) {
      exposure = null;
    }
    return isOver;
  }

  void lock(int type, int rank, int assertion) {
    if (type != MPI.LOCK_SHARED && type != MPI.LOCK_EXCLUSIVE) {
      throw new Refusal(MPI.ERR_LOCKTYPE, type + " is neither LOCK_SHARED nor LOCK_EXCLUSIVE");
    }
    Assertion[] promises = ofLock(assertion);
    Epoch epoch =
        type == MPI.LOCK_SHARED
            ? window.lockShared(rank, promises)
            : window.lockExclusive(rank, promises);
    if (rank == MPI.PROC_NULL) {
      nullLocks.add(epoch);
    } else {
      locks[rank] = epoch;
    }
  }

  void unlock(int rank) {
    if (rank == MPI.PROC_NULL) {
      opened(nullLocks.poll(), "lock() of the null rank").close();
      return;
    }
    if (rank < 0 || rank >= locks.length) {
      throw new Refusal(
          MPI.ERR_RANK,
          "target " + rank + " is not a rank: they run from 0 to " + (locks.length - 1));
    }
    Epoch epoch = opened(locks[rank], "lock() of that rank");
    locks[rank] = null;
    epoch.close();
  }

  void lockAll(int assertion) {
    allLocks = window.lockAll(ofLock(assertion));
  }

  void unlockAll() {
    Epoch epoch = opened(allLocks, "lockAll()");
    allLocks = null;
    epoch.close();
  }
}
