package io.verbena.launcher.job;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Hears what becomes of the ranks, and decides when and how the job ends. Any thread may call. */
public final class Referee {
  /** How the job ends. The message is empty if there is nothing to say. */
  public record Verdict(int exitCode, String message) {}

  /**
   * The job's side. Calls come in the order in which ranks must hear of them, and must not wait.
   */
  interface Rulings {
    void releaseBarrier();

    /** The job goes on without these ranks. */
    void announceLoss(List<Integer> ranks, String cause);

    /** As in {@code " on host b"}, or empty. */
    String whereIs(int rank);
  }

  /** After a failure, how long other ranks have to print their own last words. */
  private static final Duration SETTLING = Duration.ofMillis(200);

  /** How much longer to wait for the exit code of a rank that is known to be going. */
  private static final Duration REAPING = Duration.ofMillis(500);

  /** A process that a signal ends has this plus the signal's number as its exit code. */
  public static final int SIGNALLED = 128;

  private static final Map<Integer, String> SIGNALS =
      Map.of(
          1, "SIGHUP", 2, "SIGINT", 4, "SIGILL", 6, "SIGABRT", 7, "SIGBUS", 8, "SIGFPE", 9,
          "SIGKILL", 11, "SIGSEGV", 15, "SIGTERM", 24, "SIGXCPU");

  private final int size;
  private final boolean survives;
  private final Rulings rulings;
  private final BitSet joined = new BitSet();
  private final BitSet waiting = new BitSet();
  private final BitSet finished = new BitSet();
  private final BitSet exited = new BitSet();
  private final BitSet going = new BitSet();

  /** The dead ranks that the job goes on without. */
  private final BitSet lost = new BitSet();

  private @Nullable Verdict firstLoss;
  private @Nullable Verdict verdict;
  private boolean mayBeConsequence;
  private boolean failed;
  private boolean closed;

  Referee(int size, boolean survives, Rulings rulings) {
    this.size = size;
    this.survives = survives;
    this.rulings = rulings;
  }

  synchronized void join(int rank) {
    joined.set(rank);
    finished.clear(rank);
  }

  synchronized void arrive(int rank) {
    waiting.set(rank, !lost.get(rank));
    checkBarrier();
  }

  synchronized void finish(int rank) {
    finished.set(rank);
  }

  synchronized void disconnect(int rank) {
    going.set(rank, !exited.get(rank));
  }

  synchronized boolean hasJoined(int rank) {
    return joined.get(rank);
  }

  synchronized boolean hasEnded(int rank) {
    return finished.get(rank) || exited.get(rank);
  }

  synchronized void abort(int rank, int code, String message) {
    // Only the low byte of an exit code survives, and a failure must not read as success.
    int exitCode = code != 0 && (code & 0xff) == 0 ? 1 : code & 0xff;
    if (verdict == null) {
      mayBeConsequence = code == 1;
    }
    fail(exitCode, message.isBlank() ? "rank " + rank + " aborted with code " + code : message);
  }

  /**
   * @param fate what became of it, if its agent knows more than the code tells; or empty
   */
  synchronized void exit(int rank, int code, String fate) {
    markExited(rank);
    if (closed) {
      return;
    }
    String signal = SIGNALS.get(code - SIGNALLED);
    String who = "rank " + rank + " ";
    String where = rulings.whereIs(rank);
    String ending = who + (fate.isEmpty() ? "exited with code " + code : fate) + where;
    if (signal != null) {
      String how = "was killed by signal " + (code - SIGNALLED) + " (" + signal + ")";
      die(List.of(rank), code, who + how + where);
    } else if (finished.get(rank)) {
      // No rank needs it any more, so the others run on.
      if (code != 0 && verdict == null) {
        verdict = new Verdict(code, ending);
      }
    } else if (code != 0) {
      die(List.of(rank), code, ending);
    } else if (joined.get(rank)) {
      String advice = "; use Mpi.run, or call Job.finish";
      die(List.of(rank), 1, who + "exited without finishing" + where + advice);
    }
    checkBarrier();
  }

  /** This counts even after the ranks' end, since their output may be lost. */
  synchronized void loseHost(List<Integer> ranks, String cause) {
    ranks.forEach(this::markExited);
    die(ranks, 1, cause);
    checkBarrier();
  }

  /** Ends the job. Only the first cause is kept. */
  synchronized void fail(int exitCode, String message) {
    if (verdict == null) {
      verdict = new Verdict(exitCode, message);
    }
    failed = true;
    notifyAll();
  }

  /** Ends the job at once because the launcher was told to, as its ranks may have been too. */
  synchronized void interrupt() {
    if (!closed) {
      verdict = new Verdict(1, "the job was ended by a signal to the launcher");
    }
    mayBeConsequence = false;
    closed = true;
    failed = true;
    notifyAll();
  }

  synchronized boolean hasFailed() {
    return failed;
  }

  /** Returns when no rank runs, or those that do must be stopped. Later exits are not judged. */
  synchronized void awaitEnd() throws InterruptedException {
    while (!failed && isRunning()) {
      wait();
    }
    long settled = System.nanoTime() + SETTLING.toNanos();
    while (!closed && isRunning()) {
      long left = settled + (going.isEmpty() ? 0 : REAPING.toNanos()) - System.nanoTime();
      if (left <= 0) {
        break;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    closed = true;
  }

  synchronized Verdict verdict() {
    return verdict == null ? new Verdict(0, "") : verdict;
  }

  private boolean isRunning() {
    return exited.cardinality() < size;
  }

  private void markExited(int rank) {
    exited.set(rank);
    going.clear(rank);
    notifyAll();
  }

  /**
   * A peer can see a rank die, and abort over it, before the exit code arrives here. An aborting
   * rank stays alive, so the reverse cannot happen, and the death is named first.
   */
  private void die(List<Integer> ranks, int exitCode, String cause) {
    if (survives && !failed) {
      goOnWithout(ranks, new Verdict(exitCode, cause));
      return;
    }
    if (mayBeConsequence && verdict != null) {
      verdict = new Verdict(exitCode, cause + "\n" + verdict.message());
      mayBeConsequence = false;
    }
    fail(exitCode, cause);
  }

  private void goOnWithout(List<Integer> ranks, Verdict loss) {
    if (firstLoss == null) {
      firstLoss = loss;
    }
    List<Integer> newlyLost = ranks.stream().filter(rank -> !lost.get(rank)).toList();
    newlyLost.forEach(lost::set);
    waiting.andNot(lost);
    if (lost.cardinality() == size) {
      fail(firstLoss.exitCode(), loss.message() + "; no rank is left");
    } else {
      rulings.announceLoss(newlyLost, loss.message());
    }
  }

  private void checkBarrier() {
    if (waiting.isEmpty()) {
      return;
    }
    BitSet absent = (BitSet) exited.clone();
    absent.andNot(lost);
    if (!absent.isEmpty()) {
      int gone = absent.nextSetBit(0);
      String how = joined.get(gone) ? " exited" : " exited without joining the job";
      fail(1, "rank " + gone + how + ", while rank " + waiting.nextSetBit(0) + " waits for it");
    } else if (waiting.cardinality() + lost.cardinality() == size) {
      waiting.clear();
      rulings.releaseBarrier();
    }
  }
}
