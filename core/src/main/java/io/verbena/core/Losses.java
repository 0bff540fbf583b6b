package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Threads;
import java.time.Duration;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The peers that are dead: how this rank finds out, and what it then gives up.
 *
 * <p>A loss never takes the engine down, not even one that ends the job: living peers may be
 * copying to or from the buffer of a call, which must not return before they are done.
 *
 * <p>A job that survives believes only its process manager, if that watches the ranks, so a broken
 * link cannot split it into two that each go on. Under any other manager each rank keeps links to
 * its nearest living neighbours, and news goes round that ring.
 */
final class Losses {
  /** How long a transport has to deliver the last frames of a peer that is known to be dead. */
  private static final Duration LAST_FRAMES = Duration.ofSeconds(1);

  /** Longer than a process manager takes to miss a host. */
  private static final Duration DOUBT = Duration.ofSeconds(35);

  /** Time for the process manager to name a cause, before a rank aborts over its consequence. */
  static final Duration CAUSE = Duration.ofSeconds(1);

  /** Enough to empty the fullest link. */
  private static final int LAST_POLLS = 256;

  final boolean areSurvived;

  /** Set once this rank cannot go on. It bars every communicator. Any thread may read it. */
  volatile @Nullable Fault fatal;

  private final Engine engine;

  /** The causes, in the order of the losses. */
  private final SequencedMap<Integer, String> lost = new LinkedHashMap<>();

  /** Those that the next chores will add. */
  private final SequencedMap<Integer, String> due = new LinkedHashMap<>();

  /** Those that others have told of, whose links may not have broken yet. */
  private final Map<Integer, String> declared = new ConcurrentHashMap<>();

  private final BitSet brokenLinks = new BitSet();
  private volatile boolean isAnyLinkBroken;
  private int fatalPeer;

  Losses(Engine engine, Settings settings) {
    this.engine = engine;
    areSurvived = settings.get(Setting.SURVIVE).equals("on");
  }

  boolean isLost(int peer) {
    return engine.isTroubled && lost.containsKey(peer);
  }

  Set<Integer> all() {
    return lost.keySet();
  }

  /** The peer whose loss was {@link #fatal}. */
  int fatalPeer() {
    return fatalPeer;
  }

  /** The fault of a lost peer, under the name that the call knows it by. */
  Fault faultOf(int peer, String name) {
    return new Fault(ErrorKind.PEER_LOST, name + " is lost: " + lost.get(peer));
  }

  Fault faultOf(int peer) {
    return faultOf(peer, engine.circles.nameOf(peer));
  }

  /** Whether there is word of a loss that has not taken effect yet. */
  boolean areUnsettled() {
    return !due.isEmpty()
        || (!declared.isEmpty() && !all().containsAll(declared.keySet()))
        || (!brokenLinks.isEmpty() && !brokenLinks.stream().allMatch(lost::containsKey));
  }

  /** Called by a transport, at any point of a protocol. */
  void onLinkBroken(int peer, String cause) {
    if (brokenLinks.get(peer)) {
      return;
    }
    brokenLinks.set(peer);
    isAnyLinkBroken = true;
    boolean needsManager =
        areSurvived && engine.job.watchesRanks() && peer < engine.size && peer != engine.rank;
    if (!needsManager || declared.containsKey(peer)) {
      schedule(peer, declared.getOrDefault(peer, cause));
    } else {
      Threads.start("doubt", () -> abortUnlessDeclared(peer, cause));
    }
  }

  /** Ends the job. Any thread may call, without the lock. */
  void abort(int exitCode, String message) {
    if (isAnyLinkBroken && !areSurvived) {
      pause(CAUSE);
    }
    engine.job.abort(exitCode, message);
  }

  private void abortUnlessDeclared(int peer, String cause) {
    pause(DOUBT);
    engine.lock.enter();
    boolean isAlive = engine.downBecause == null && !declared.containsKey(peer);
    engine.lock.exit();
    if (isAlive) {
      engine.job.abort(
          1,
          "rank %d has lost its link to rank %d, which is alive: %s"
              .formatted(engine.rank, peer, cause));
    }
  }

  /**
   * Takes word that a peer is dead. Any thread may call. It does not wait for the lock, whose
   * holder may be waiting for the process manager's thread.
   */
  void declare(int peer, String cause) {
    if (declared.putIfAbsent(peer, cause) == null) {
      Threads.start(
          "loss",
          () -> {
            if (!tryToSchedule(peer, cause, false)) {
              pause(LAST_FRAMES);
              tryToSchedule(peer, cause, true);
            }
          });
    }
  }

  /** Until a network's link has broken, it may still be filling a buffer. */
  private boolean tryToSchedule(int peer, String cause, boolean hasWaited) {
    engine.lock.enter();
    try {
      Peer linked = engine.peerIfLinked(peer);
      Route route = linked == null ? null : linked.route;
      boolean isQuiet =
          hasWaited
              || route == null
              || route.slot() == Route.SHARED_MEMORY
              || brokenLinks.get(peer);
      if (isQuiet) {
        schedule(peer, cause);
      }
      return isQuiet;
    } finally {
      engine.lock.exit();
    }
  }

  private static void pause(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void schedule(int peer, String cause) {
    if (!lost.containsKey(peer)) {
      due.putIfAbsent(peer, cause);
      engine.noteChores();
    }
  }

  boolean hasChores() {
    return !due.isEmpty();
  }

  void doChores() {
    int polls = LAST_POLLS;
    while (polls > 0 && engine.routes.poll(Engine.BATCH) > 0) {
      polls--;
    }
    engine.isTroubled = true;
    for (Map.Entry<Integer, String> next; (next = due.pollFirstEntry()) != null; ) {
      add(next.getKey(), next.getValue());
    }
    review();
    watchNeighbours();
  }

  private void add(int peer, String cause) {
    lost.put(peer, cause);
    if (fatal == null && (!areSurvived || peer == engine.rank)) {
      fatalPeer = peer;
      fatal = faultOf(peer);
    }
    Peer linked = engine.peerIfLinked(peer);
    if (linked != null && peer != engine.rank && peer < engine.size && !engine.job.watchesRanks()) {
      // If only a link has broken, it lives, and would wait for ranks that no longer hear it.
      new Letter(Letter.Subject.LOST, 0, 0, 0, peer).send(linked);
    }
    if (peer != engine.rank) {
      engine.cutOff(peer);
    }
    for (Standing standing : engine.contexts.standings()) {
      standing.onLoss(peer);
    }
    // A circle knows the job's own ranks under further numbers.
    for (Circle circle : peer < engine.size ? engine.circles.within(null) : List.<Circle>of()) {
      for (int alias = circle.first; alias < circle.first + circle.size(); alias++) {
        if (engine.circles.processOf(alias) == peer) {
          declare(alias, cause);
        }
      }
    }
  }

  /** Ends every operation that a loss or a revocation has doomed, and has all waiters look. */
  void review() {
    List<Operation> pending = engine.pendingOperations();
    // An access must outlast the transfers that are its parts.
    pending.sort(Comparator.comparing(operation -> operation instanceof Access));
    for (Operation operation : pending) {
      if (operation.isPending()) {
        operation.review();
      }
    }
    engine.waiting.waiters().forEach(waiter -> LockSupport.unpark(waiter.thread));
  }

  /** Links up with both neighbours, if nobody else watches, and tells them of all losses. */
  void watchNeighbours() {
    if (engine.job.watchesRanks()) {
      return;
    }
    int[] news = all().stream().mapToInt(peer -> peer).filter(peer -> peer < engine.size).toArray();
    for (int step : new int[] {1, -1}) {
      int neighbour = engine.rank;
      do {
        neighbour = Math.floorMod(neighbour + step, engine.size);
      } while (neighbour != engine.rank && isLost(neighbour));
      if (neighbour != engine.rank) {
        Peer peer = engine.peer(neighbour);
        if (news.length > 0) {
          new Letter(Letter.Subject.LOST, 0, 0, 0, news).send(peer);
        }
      }
    }
  }

  void onNews(Peer from, int[] ranks) {
    for (int rank : ranks) {
      if (Checks.isRank(rank, engine.size)) {
        declare(rank, "so says rank " + from.rank);
      }
    }
  }

  /** No process manager tells of another job's ranks, so to outlive one takes a link to it. */
  void watchStrangers(Roster strangers) {
    for (int rank = 0; areSurvived && rank < strangers.size(); rank++) {
      strangers.peer(rank);
    }
  }
}
