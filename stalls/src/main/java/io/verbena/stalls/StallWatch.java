package io.verbena.stalls;

import io.verbena.stalls.RankState.Flag;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks at all ranks of a job when one has waited long, and tells a deadlock from patience. Any
 * thread may call.
 *
 * <p>Ranks answer at different moments, so one round proves nothing. But while rounds find every
 * rank unmoved, all are waiting at once. Within that time each rank must begin and end a {@link
 * Flag#CHECKED check}, and one more round must show that what the checks have flushed woke nobody.
 * Then nothing is on its way, and only a hope can ever end a wait.
 */
public final class StallWatch {
  /** Stands for the description of a rank that has exited or died. */
  public static final String ENDED = "ended";

  private static final long ROUND_NANOS = 200_000_000;

  /** The first check that ends may have begun before the last rank came to rest. */
  private static final int CHECKS = 2;

  /** After so many a link is too slow to be sure of. */
  private static final int MOST_ROUNDS = 25;

  /** Bounds what a job pays in which many ranks rightly wait for one. */
  private static final long REST_NANOS = 1_000_000_000;

  /** The watch's way to the ranks and to the user. No two descriptions are asked for at once. */
  public interface Job {
    /** A fresh {@link RankState#toText} by rank, {@link #ENDED}, or null if none came in time. */
    List<@Nullable String> describeAll();

    /** Shows the report of a stall that may yet end. */
    void warn(String report);

    /** Shows the report of a certain deadlock, and ends the job as failed. */
    void end(String report);
  }

  private final Job job;
  private final long roundNanos;
  private final AtomicInteger calls = new AtomicInteger();
  private @Nullable JobState reported;

  public StallWatch(Job job) {
    this(job, ROUND_NANOS);
  }

  StallWatch(Job job, long roundNanos) {
    this.job = job;
    this.roundNanos = roundNanos;
  }

  /** A rank has waited long, and will say so again. Returns at once. */
  public void onStall() {
    if (calls.getAndIncrement() == 0) {
      Thread.ofPlatform().name("verbena-stalls").daemon().start(this::lookWhileCalled);
    }
  }

  /** What every rank is doing now, stalled or not. */
  public String report() {
    return Report.ofMoment(round());
  }

  private void lookWhileCalled() {
    for (int heard = calls.get(); heard > 0 && !look(); heard = calls.addAndGet(-heard)) {
      LockSupport.parkNanos(REST_NANOS);
    }
  }

  /** Tells whether it has ended the job. */
  boolean look() {
    JobState first = round();
    if (!first.isStalled()) {
      return false;
    }
    JobState latest = first;
    boolean hopeless = !first.hasHope();
    int[] checks = new int[first.ranks().size()];
    boolean checked = false;
    for (int rounds = 1; !checked && rounds < MOST_ROUNDS; rounds++) {
      checked = IntStream.of(checks).allMatch(count -> count >= CHECKS);
      LockSupport.parkNanos(roundNanos);
      latest = round();
      hopeless &= !latest.hasHope();
      if (!latest.isStalled()
          || !latest.isUnmovedSince(first)
          || (hopeless && latest.haveThreadsRunSince(first))) {
        return false;
      }
      for (int rank = 0; rank < checks.length; rank++) {
        checks[rank] += latest.ranks().get(rank).is(Flag.CHECKED) ? 1 : 0;
      }
    }
    if (checked && hopeless) {
      job.end(Report.ofDeadlock(latest));
    } else if (reported == null || !latest.waitsAsIn(reported)) {
      reported = latest;
      job.warn(Report.ofStall(latest));
    }
    return checked && hopeless;
  }

  private synchronized JobState round() {
    return JobState.parse(job.describeAll());
  }
}
