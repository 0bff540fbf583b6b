package io.verbena.core;

import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Threads;
import io.verbena.stalls.Bystander;
import io.verbena.stalls.RankState;
import io.verbena.stalls.RankState.Flag;
import io.verbena.stalls.RankState.Wait;
import io.verbena.stalls.Report;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One rank's part in finding stalls. Its thread tells the process manager when the rank has long
 * been waiting, and it describes the rank when asked. Its methods take the lock.
 */
final class Vigil implements Runnable {
  private static final int DEFAULT_SECONDS = 10;
  private static final int TICKS = 10;

  /** A rank may have a million virtual threads. */
  private static final int MOST_THREADS = 16;

  private final Engine engine;
  private final long patience;
  private final Thread thread = Threads.background("vigil", this);
  private volatile boolean hasJoined;
  private volatile boolean stopped;
  private long seenMoves;
  private long seenAt = System.nanoTime();

  /** What the moves were when the check under way began. */
  private long checkedMoves = -1;

  Vigil(Engine engine, Settings settings) {
    this.engine = engine;
    patience =
        TimeUnit.SECONDS.toNanos(settings.number(Setting.STALL_SECONDS).orElse(DEFAULT_SECONDS));
  }

  void start() {
    hasJoined = true;
    if (patience > 0) {
      thread.start();
    }
  }

  void stop() {
    stopped = true;
    LockSupport.unpark(thread);
    Threads.join(thread);
  }

  @Override
  public void run() {
    int ticksToReport = 0;
    for (LockSupport.parkNanos(patience / TICKS);
        !stopped;
        LockSupport.parkNanos(patience / TICKS)) {
      if (!isOverdue()) {
        ticksToReport = 0;
      } else if (ticksToReport-- == 0) {
        ticksToReport = TICKS - 1;
        if (engine.lock.hold(this::isWaiting) && !report()) {
          return;
        }
      }
    }
  }

  /** Reads the moves without the lock, so that a busy rank is never disturbed. */
  private synchronized boolean isOverdue() {
    long moves = engine.moves;
    long now = System.nanoTime();
    if (moves != seenMoves) {
      seenMoves = moves;
      seenAt = now;
    }
    return patience > 0 && now - seenAt >= patience;
  }

  private boolean isWaiting() {
    return !engine.waiting.waiters().isEmpty()
        || engine.pendingOperations().stream().anyMatch(Operation::hasFuture);
  }

  /** Tells whether there is any point in doing so again. */
  private boolean report() {
    try {
      if (engine.job.reportStall()) {
        return true;
      }
    } catch (UncheckedIOException managerIsGone) {
      return false;
    }
    RankState state = describe();
    // Ranks often finish long before the last, and say nothing by waiting for it.
    if (state.is(Flag.STALLED) && !state.is(Flag.FINISHING)) {
      System.err.println("verbena: " + Report.ofOneRank(engine.rank, state));
    }
    return !state.is(Flag.STALLED);
  }

  /** The ids of the threads that wait in this rank. */
  Set<Long> waitingThreads() {
    return engine.lock.hold(() -> idsOf(engine.waiting.waiters()));
  }

  private static Set<Long> idsOf(List<Waiter> waiters) {
    Set<Long> ids = new HashSet<>();
    waiters.forEach(waiter -> ids.add(waiter.thread.threadId()));
    return ids;
  }

  /** For a rank that has its JVM to itself. */
  RankState describe() {
    return describe(Bystander.all());
  }

  /**
   * @param threads those that this rank answers for
   */
  RankState describe(List<Bystander> threads) {
    if (!hasJoined) {
      return RankState.busy("init()");
    }
    return engine.lock.hold(
        () -> {
          Fault down = engine.downBecause;
          return down != null ? RankState.busy(down.cause()) : describeRunning(threads);
        });
  }

  private RankState describeRunning(List<Bystander> threads) {
    engine.progress(Engine.BATCH);
    List<Waiter> waiters = engine.waiting.waiters();
    Set<Long> waiting = idsOf(waiters);
    List<Bystander> others = threads.stream().filter(each -> !waiting.contains(each.id())).toList();
    Waits words = new Waits(engine);
    List<String> hopes = hopes(waiters, others, words.pending);
    List<Wait> waits = new ArrayList<>();
    waiters.stream().limit(MOST_THREADS).map(words::of).forEach(waits::add);
    addWaitsOutside(waits, others, words, hopes.isEmpty());

    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    if (waiters.stream().anyMatch(waiter -> waiter.condition instanceof Farewell)) {
      flags.add(Flag.FINISHING);
    }
    if (isOverdue()
        && !waits.isEmpty()
        && waiters.stream().allMatch(waiter -> waiter.nanos > Unwinding.PATIENCE_NANOS)
        && !words.isTransferring()
        && others.stream().noneMatch(each -> each.doing() == Bystander.Doing.RUNNING)) {
      flags.add(Flag.STALLED);
      if (check(waiters)) {
        flags.add(Flag.CHECKED);
      }
    }
    long pauses = others.stream().mapToLong(each -> (each.id() << 32) + each.pauses()).sum();
    return new RankState(engine.moves, pauses, flags, waits, hopes, unmatched(waiters, words));
  }

  private List<String> hopes(
      List<Waiter> waiters, List<Bystander> others, List<Operation> pending) {
    List<String> hopes = new ArrayList<>();
    others.stream()
        .filter(Bystander::mayAct)
        .map(Bystander::toString)
        .distinct()
        .limit(MOST_THREADS)
        .forEach(hopes::add);
    if (waiters.stream().anyMatch(waiter -> waiter.nanos != Waiting.FOREVER)) {
      hopes.add("a wait has a timeout");
    }
    if (pending.stream().anyMatch(ForeignWork.class::isInstance)) {
      hopes.add("work for a file, a port or a future is pending");
    }
    if (engine.circles.isAnyOpen()) {
      hopes.add("it is connected to another job");
    }
    return hopes;
  }

  /**
   * A thread that waits for a request's future is in the JDK's code, and so is one that is stuck.
   */
  private static void addWaitsOutside(
      List<Wait> waits, List<Bystander> others, Waits words, boolean hopeless) {
    List<Bystander> blocked =
        others.stream().filter(each -> !each.mayAct() && each.site().caller() != null).toList();
    List<Operation> futures = words.pending.stream().filter(Operation::hasFuture).toList();
    if (futures.isEmpty() && !(hopeless && waits.isEmpty())) {
      return;
    }
    blocked.stream()
        .filter(each -> hopeless || each.site().enters(CompletableFuture.class.getName()))
        .limit(MOST_THREADS)
        .map(
            each ->
                futures.isEmpty()
                    ? new Wait(each.toString(), List.of())
                    : words.of(each.site(), futures))
        .forEach(waits::add);
    if (hopeless && waits.isEmpty()) {
      waits.add(new Wait("its threads are idle, but it has not called finish()", List.of()));
    }
  }

  /** Tells whether the check under way has ended. Unless it still is under way, another begins. */
  private boolean check(List<Waiter> waiters) {
    Echo echo = engine.echo;
    boolean unmoved = checkedMoves == engine.moves;
    boolean ended =
        unmoved
            && echo.isMet()
            && waiters.stream()
                .allMatch(
                    waiter ->
                        waiter.isWatched
                            ? !waiter.condition.isMet()
                            : waiter.lookedAt == echo.number());
    if (ended || !unmoved) {
      checkedMoves = engine.moves;
      echo.begin(_ -> true);
    }
    return ended;
  }

  private List<String> unmatched(List<Waiter> waiters, Waits words) {
    Set<Operation> named = new HashSet<>();
    waiters.forEach(waiter -> named.addAll(Waits.operationsOf(waiter.condition)));
    List<String> lines = engine.leftovers.messages();
    lines.addAll(engine.leftovers.collectives());
    lines.addAll(
        Leftovers.requests(
            words.pending.stream()
                .filter(each -> !named.contains(each) && !each.hasFuture())
                .toList()));
    return lines;
  }
}
