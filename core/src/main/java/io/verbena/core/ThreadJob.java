package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Program;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.stalls.Bystander;
import io.verbena.stalls.Crew;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A whole job as threads of this JVM. */
final class ThreadJob {
  private static final int MAX_RANKS = 4096;
  private static final Duration TICK = Duration.ofMillis(500);
  private static final int TICKS_AFTER_FAILURE = 20;

  private final InProcessManager manager;
  private final List<Membership> members = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final Crew crew = new Crew();
  private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();
  private volatile boolean hasStopped;

  private ThreadJob(int ranks) {
    manager =
        new InProcessManager(
            ranks, (message, _) -> fail(new MpiException(ErrorKind.PEER_LOST, message)));
  }

  static void run(int ranks, Map<String, String> overrides, Program program) {
    if (ranks < 1 || ranks > MAX_RANKS) {
      throw new MpiException(
          ErrorKind.START, "a job of threads has 1 to " + MAX_RANKS + " ranks, not " + ranks);
    }
    Settings settings;
    try {
      settings = Settings.ofProcess();
      for (Map.Entry<String, String> override : overrides.entrySet()) {
        settings = settings.with(override.getKey(), override.getValue());
      }
    } catch (IllegalArgumentException e) {
      throw new MpiException(ErrorKind.START, String.valueOf(e.getMessage()));
    }
    new ThreadJob(ranks).run(ranks, settings, program);
  }

  private void run(int ranks, Settings settings, Program program) {
    try {
      for (int rank = 0; rank < ranks; rank++) {
        members.add(new Membership(manager.managerOf(rank), settings));
      }
      for (Membership member : members) {
        threads.add(crew.enlist(() -> runRank(member, program)));
      }
      if (!settings.get(Setting.STALL_SECONDS).equals("0")) {
        crew.noteWhoWaitsAlready();
      }
      manager.describeWith(this::describeAll);
      threads.forEach(Thread::start);
    } catch (RuntimeException | Error e) {
      fail(e);
    }
    awaitRanks();
    crew.disband();
    Throwable failure = firstFailure.get();
    if (failure == null) {
      return;
    }
    members.forEach(Membership::free);
    switch (failure) {
      case RuntimeException unchecked -> throw unchecked;
      case Error error -> throw error;
      default -> throw new MpiException(ErrorKind.PEER_LOST, "a rank failed: " + failure, failure);
    }
  }

  /** After a failure, a rank that is stuck outside the library must not hide it. */
  private void awaitRanks() {
    boolean interrupted = false;
    int ticksLeft = TICKS_AFTER_FAILURE;
    for (Thread thread : threads) {
      while (thread.isAlive() && ticksLeft > 0) {
        try {
          if (!thread.join(TICK) && hasStopped) {
            thread.interrupt();
            ticksLeft--;
          }
        } catch (InterruptedException e) {
          interrupted = true;
          stopOver(e);
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Whoever interrupts has lost patience, and will want to know what took so long. */
  private void stopOver(InterruptedException interrupt) {
    if (firstFailure.get() == null) {
      String message = "the job was interrupted\n" + manager.report();
      fail(new MpiException(ErrorKind.PEER_LOST, message, interrupt));
    }
  }

  private void runRank(Membership member, Program program) {
    try {
      member.join();
      program.run(member.world());
      member.finish();
    } catch (Throwable failure) {
      if (Fault.mayBeConsequence(failure) && !hasStopped) {
        LockSupport.parkNanos(TICK.toNanos());
      }
      fail(failure);
    }
  }

  private List<@Nullable String> describeAll() {
    Set<Long> waiters = new HashSet<>();
    members.forEach(member -> waiters.addAll(member.engine.vigil.waitingThreads()));
    List<List<Bystander>> shares = crew.shares(waiters);
    List<@Nullable String> states = new ArrayList<>();
    for (Membership member : members) {
      states.add(member.engine.vigil.describe(shares.get(member.engine.rank)).toText());
    }
    return states;
  }

  private void fail(Throwable failure) {
    if (!firstFailure.compareAndSet(null, failure)) {
      return;
    }
    // All stop at once: a rank that is let go frees memory that another might still copy to.
    members.forEach(member -> member.engine.lock.enter());
    Fault aborted = new Fault(ErrorKind.PEER_LOST, "the job is aborted: " + failure);
    members.forEach(member -> member.engine.shutDown(aborted));
    members.forEach(member -> member.engine.lock.exit());
    manager.breakUp();
    hasStopped = true;
  }
}
