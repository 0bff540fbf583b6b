package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Program;
import io.verbena.spi.Settings;
import io.verbena.spi.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A whole job as threads of this JVM. */
final class ThreadJob {
  private static final int MAX_RANKS = 4096;

  private final Meeting meeting;
  private final List<Membership> members = new ArrayList<>();
  private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();

  private ThreadJob(int ranks) {
    meeting =
        new Meeting(ranks, (message, _) -> fail(new MpiException(ErrorKind.PEER_LOST, message)));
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
    List<Thread> threads = new ArrayList<>();
    try {
      for (int rank = 0; rank < ranks; rank++) {
        members.add(new Membership(meeting.managerOf(rank), settings));
      }
      for (Membership member : members) {
        String name = "rank-" + member.engine.rank;
        threads.add(Thread.ofPlatform().name(name).daemon().start(() -> runRank(member, program)));
      }
    } catch (RuntimeException | Error e) {
      fail(e);
    }
    for (Thread thread : threads) {
      Threads.join(thread, () -> fail(new InterruptedException("the job was interrupted")));
    }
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

  private void runRank(Membership member, Program program) {
    try {
      member.join();
      program.run(member.world());
      member.finish();
    } catch (Throwable failure) {
      fail(failure);
    }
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
    meeting.breakUp();
  }
}
