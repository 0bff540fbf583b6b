package io.verbena.stalls;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Looks at all ranks of a job when one has waited long, and tells a deadlock from patience. Any
 * thread may call.
 *
 * <p>Ranks answer at different moments, so one round proves nothing. If two rounds find every rank
 * waiting with the same stamp, they all waited at once between the two. If the first also found all
 * links clear, nothing was on its way then, and so only a hope can ever end a wait.
 */
public final class StallWatch {
  /** Stands for the description of a rank that has exited or died. */
  public static final String ENDED = "ended";

  private static final long ROUND_NANOS = 100_000_000;

  /** Rounds to wait for the links to clear. On a slower one, a later look finds them so. */
  private static final int ROUNDS = 10;

  /** Bounds what a job pays in which many ranks rightly wait for one. */
  private static final long REST_NANOS = 500_000_000;

  /** The watch's way to the ranks and to the user. It makes one call at a time. */
  public interface Job {
    /** A fresh {@link RankState#toText} by rank, {@link #ENDED}, or null if none came in time. */
    List<@Nullable String> describeAll();

    /** Shows the report of a stall that may yet end. */
    void warn(String report);

    /** Shows the report of a certain deadlock, and ends the job as failed. */
    void end(String report);
  }

  private final Job job;
  private final AtomicBoolean looking = new AtomicBoolean();
  private @Nullable JobState reported;

  public StallWatch(Job job) {
    this.job = job;
  }

  /** A rank has waited long, and will say so again. Returns at once. */
  public void onStall() {
    if (!looking.getAndSet(true)) {
      Thread.ofPlatform().name("verbena-stalls").daemon().start(this::lookAndRest);
    }
  }

  /** What every rank is doing now, stalled or not. */
  public synchronized String report() {
    return Report.ofMoment(round());
  }

  private void lookAndRest() {
    try {
      look();
      LockSupport.parkNanos(REST_NANOS);
    } finally {
      looking.set(false);
    }
  }

  synchronized void look() {
    JobState earlier = round();
    for (int rounds = 1; earlier.isStalled() && rounds < ROUNDS; rounds++) {
      LockSupport.parkNanos(ROUND_NANOS);
      JobState later = round();
      if (!later.isStalled() || !later.isUnmovedSince(earlier)) {
        return;
      }
      if (earlier.areLinksClear()) {
        conclude(later, !earlier.hasHope() && !later.hasHope());
        return;
      }
      earlier = later;
    }
  }

  private void conclude(JobState state, boolean certain) {
    if (certain) {
      job.end(Report.ofDeadlock(state));
    } else if (reported == null || !state.waitsAsIn(reported)) {
      reported = state;
      job.warn(Report.ofStall(state));
    }
  }

  private JobState round() {
    return JobState.parse(job.describeAll());
  }
}
