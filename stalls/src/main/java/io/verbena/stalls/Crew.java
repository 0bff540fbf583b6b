package io.verbena.stalls;

import io.verbena.stalls.Bystander.Doing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The threads that may work for a job whose ranks share their JVM with others, as under a test
 * runner. The thread that makes it waits for the job. Any thread may call.
 *
 * <p>A rank answers for its own thread and for all that descend from it. Rank 0 also answers for
 * the rest, since a pool may have been given a rank's task, but not for <em>strangers</em>: the
 * threads of other jobs and other tests, and those that have waited for a clock or for input at one
 * place since before the job began. Even these count while a rank is blocked outside the library,
 * where any thread could wake it.
 */
public final class Crew {
  /** They carry a test runner's output and keep its time. */
  private static final Pattern PLUMBING =
      Pattern.compile("surefire-.*|junit-jupiter-timeout-watcher|Monitor Ctrl-Break");

  /** The JDK's timers and pollers, and a debugger, take on work without a sign. */
  private static final Pattern SERVANT = Pattern.compile(".*-delayScheduler|.*Poller|JDWP .*");

  private final Thread caller = Thread.currentThread();
  private final List<Team> teams = new ArrayList<>();
  private final Map<Long, CallSite> alreadyWaiting = new HashMap<>();

  /** When such a thread falls idle, that is no sign of work for this job. */
  private final Set<Long> formerStrangers = new HashSet<>();

  private volatile boolean isDisbanded;

  private final class Team extends ThreadGroup {
    final Thread leader;

    Team(String name, Runnable rank) {
      super(name);
      leader = Thread.ofPlatform().group(this).name(name).daemon().unstarted(rank);
    }

    Crew crew() {
      return Crew.this;
    }

    /** Once the job is over, the threads that the rank has started may work for other jobs. */
    boolean keeps(Thread member) {
      return !isDisbanded || member.equals(leader);
    }
  }

  /** The unstarted thread of the next rank. */
  public synchronized Thread enlist(Runnable rank) {
    Team team = new Team("rank-" + teams.size(), rank);
    teams.add(team);
    return team.leader;
  }

  /** Call just before the ranks start. */
  public synchronized void noteWhoWaitsAlready() {
    for (Bystander thread : Bystander.all()) {
      if ((thread.doing() == Doing.TIMED || thread.doing() == Doing.OUTSIDE)
          && !SERVANT.matcher(thread.name()).matches()) {
        alreadyWaiting.put(thread.id(), thread.site());
      }
    }
  }

  /** Call when the job is over. */
  public void disband() {
    isDisbanded = true;
  }

  /**
   * The threads that each rank answers for now.
   *
   * @param waiters the ids of those that wait in one of the job's calls, which are left out
   */
  public synchronized List<List<Bystander>> shares(Set<Long> waiters) {
    List<Bystander> threads = new ArrayList<>(Bystander.all());
    Roll roll = new Roll();
    threads.stream().filter(roll::isStranger).forEach(thread -> formerStrangers.add(thread.id()));
    threads.removeIf(thread -> waiters.contains(thread.id()) || roll.isIrrelevant(thread));
    if (threads.stream().noneMatch(roll::isRankBlockedOutside)) {
      threads.removeIf(roll::isStranger);
    }
    List<List<Bystander>> shares = new ArrayList<>();
    teams.forEach(_ -> shares.add(new ArrayList<>()));
    threads.forEach(thread -> shares.get(roll.ranks.getOrDefault(thread.id(), 0)).add(thread));
    return shares;
  }

  private static boolean waitsForAJob(Bystander thread) {
    return thread.site().method().equals("runInThreads");
  }

  /** Whose the JVM's threads are at one moment, by id. */
  private final class Roll {
    final Map<Long, Integer> ranks = new HashMap<>();

    /** A thread that has just ended is not among them. */
    final Set<Long> available = new HashSet<>();

    Roll() {
      Thread.getAllStackTraces().forEach(this::enter);
    }

    private void enter(Thread thread, StackTraceElement[] frames) {
      boolean isBusyElsewhere =
          Stream.of(frames).anyMatch(frame -> frame.getClassName().startsWith("org.junit."));
      for (ThreadGroup group = thread.getThreadGroup(); group != null; group = group.getParent()) {
        if (group instanceof Team team && team.keeps(thread)) {
          isBusyElsewhere = true;
          if (team.crew().equals(Crew.this)) {
            ranks.put(thread.threadId(), teams.indexOf(team));
          }
        }
      }
      if (!isBusyElsewhere && thread.isAlive()) {
        available.add(thread.threadId());
      }
    }

    private boolean isOfRank(Bystander thread) {
      return ranks.containsKey(thread.id());
    }

    boolean isIrrelevant(Bystander thread) {
      return !isOfRank(thread)
          && (thread.id() == caller.threadId()
              || waitsForAJob(thread)
              || PLUMBING.matcher(thread.name()).matches());
    }

    boolean isRankBlockedOutside(Bystander thread) {
      return isOfRank(thread) && !thread.mayAct() && thread.site().caller() != null;
    }

    boolean isStranger(Bystander thread) {
      return !isOfRank(thread)
          && (!available.contains(thread.id())
              || waitsForAJob(thread)
              || (!thread.mayAct() && formerStrangers.contains(thread.id()))
              || thread.site().equals(alreadyWaiting.get(thread.id())));
    }
  }
}
