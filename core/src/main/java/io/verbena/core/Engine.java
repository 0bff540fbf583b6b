package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.collectives.Choices;
import io.verbena.memreg.BufferPool;
import io.verbena.memreg.Neighbours;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One rank's shared state, and the progress that moves it. All of it is guarded by {@link #lock}.
 */
final class Engine {
  /** How many frames of a peer to take when no one message is awaited. */
  static final int BATCH = 64;

  /** The size of {@link #scratch}. */
  static final int SCRATCH_BYTES = 48 << 10;

  private static final String HEAP_KEY = "heap";

  /** A rank that only sends polls after so much, to hear if it is throttled. */
  private static final long SENT_PER_POLL = 256 << 10;

  /** A rank that only works on mapped windows polls after so many calls. */
  static final int DIRECT_PER_POLL = 128;

  private static final int WATCHES_PER_POLL = 64;
  private static final int POLLS_PER_YIELD = 8;

  final int rank;
  final int size;
  final Helper helper = new Helper(this);
  final EngineLock lock = new EngineLock(helper::onProgramLeaving);
  final InFlight inFlight = new InFlight();
  final Lifetimes lifetimes = new Lifetimes(this);
  final Windows windows = new Windows(this);
  final Waiting waiting;
  final RequestSets requestSets = new RequestSets(this);
  final Heap heap;
  final BufferPool pool;
  final Unexpected unexpected;
  final BufferedSends bufferedSends;
  final Routes routes;
  final Membership membership;
  final Losses losses;
  final ProcessManager job;
  final Neighbours neighbours;
  final Choices algorithms;
  final Circles circles = new Circles(this);
  final Inquiries inquiries = new Inquiries(this);
  final Contexts contexts = new Contexts(this);
  final LocalReduction localReduction = new LocalReduction(this);
  final Boards boards = new Boards(this);
  final Echo echo = new Echo(this);
  final Leftovers leftovers = new Leftovers(this);
  final Vigil vigil;
  final UserFunctions userFunctions = new UserFunctions(this);

  /** Once set, every operation has completed and none can start. */
  @Nullable Fault downBecause;

  /** Whether a peer has ever been lost, or a communicator revoked. */
  boolean isTroubled;

  /** Counts what chores get done, so that waiters can tell progress from a stall. */
  int moved;

  /** Changes with whatever may end a wait: frames, chores, and waits that begin or end. */
  long moves;

  private final long chosenEagerLimit;
  private @Nullable Peer[] peers;
  private @Nullable Matcher[] matchers = {new Matcher(), new Matcher()};
  private final Link sink = new Sink(this);
  private final Dispatcher dispatcher = new Dispatcher(this);
  private final Fifo<Peer> peersWithBacklog = new Fifo<>();
  private final Fifo<Collective> readyCollectives = new Fifo<>();
  private final AtomicInteger polls = new AtomicInteger();
  private @Nullable Loopback loopback;
  private @Nullable Fault breakdown;
  private boolean hasChores;
  private long scratch;
  private long sentSincePoll;
  private int directSincePoll;

  Engine(Membership membership, ProcessManager job, Settings settings, Heap heap) {
    this.membership = membership;
    rank = job.rank();
    size = job.size();
    this.heap = heap;
    peers = new Peer[size];
    waiting = new Waiting(this);
    losses = new Losses(this, settings);
    vigil = new Vigil(this, settings);
    pool = new BufferPool(heap);
    unexpected = new Unexpected(this, settings.bytes(Setting.UNEXPECTED_LIMIT));
    bufferedSends = new BufferedSends(this, settings.bytes(Setting.BUFFER_LIMIT));
    chosenEagerLimit = settings.bytes(Setting.EAGER_LIMIT);
    this.job = job;
    try {
      algorithms = Choices.parse(settings.get(Setting.ALGORITHMS));
    } catch (IllegalArgumentException e) {
      throw new Fault(ErrorKind.START, String.valueOf(e.getMessage())).inCall(rank, "init()");
    }
    neighbours = new Neighbours(heap, size, peer -> requireNonNull(job.get(peer, HEAP_KEY)));
    job.put(HEAP_KEY, neighbours.describe());
    routes = new Routes(job, settings, heap, dispatcher);
  }

  Peer peer(int peerRank) {
    Peer peer = peers[peerRank];
    return peer != null ? peer : connect(peerRank);
  }

  /** Null if this rank has had no dealings with it. */
  @Nullable Peer peerIfLinked(int peerRank) {
    return peers[peerRank];
  }

  private Peer connect(int peerRank) {
    boolean isLost = peerRank != rank && losses.isLost(peerRank);
    Route route = null;
    Link link;
    try {
      Circle circle = peerRank < size ? null : circles.of(peerRank);
      if (isLost) {
        link = sink;
      } else if (circle != null) {
        route = circle.routeTo(peerRank);
        link = route.transport().link(peerRank - circle.first);
      } else if (peerRank >= size) {
        link = sink;
      } else if (peerRank == rank) {
        link = openLoopback();
      } else {
        route = routes.to(peerRank);
        link = route.transport().link(peerRank);
      }
    } catch (UncheckedIOException e) {
      dispatcher.onPeerLost(peerRank, String.valueOf(e.getMessage()));
      link = Sink.NEVER_READY;
    }
    Peer peer = new Peer(this, peerRank, route, link, chosenEagerLimit);
    if (isLost) {
      peer.cutOff(sink);
    }
    peers[peerRank] = peer;
    return peer;
  }

  Inbox inbox() {
    return dispatcher;
  }

  void makeRoomForPeers(int count) {
    if (count > peers.length) {
      peers = Arrays.copyOf(peers, Math.max(count, 2 * peers.length));
    }
  }

  /** Lets go of peers whose transports are closing. What is still said to them goes nowhere. */
  void sever(int first, int count) {
    for (int number = first; number < first + count; number++) {
      Peer peer = peers[number];
      if (peer != null) {
        peer.sever(sink);
        peers[number] = null;
      }
    }
  }

  /** Ends all dealings with a lost peer, but for the messages that it has delivered whole. */
  void cutOff(int peerRank) {
    Peer peer = peers[peerRank];
    if (peer != null) {
      peer.cutOff(sink);
      for (Matcher matcher : matchers) {
        if (matcher != null) {
          matcher.dropFromFirstOffer(peerRank, unexpected);
        }
      }
    }
  }

  private Link openLoopback() {
    loopback = new Loopback(this);
    return loopback;
  }

  Matcher matcher(int context) {
    Matcher matcher = context < matchers.length ? matchers[context] : null;
    return matcher != null ? matcher : addMatcher(context);
  }

  List<Matcher> matchers() {
    return Arrays.stream(matchers).filter(Objects::nonNull).toList();
  }

  private Matcher addMatcher(int context) {
    if (context >= matchers.length) {
      matchers = Arrays.copyOf(matchers, 2 * context);
    }
    Matcher matcher = new Matcher();
    matchers[context] = matcher;
    return matcher;
  }

  /** Drops a context's matcher, with the messages that nobody has received. */
  void clearMatcher(int context) {
    if (context < matchers.length && matchers[context] != null) {
      leftovers.onDropping(matcher(context));
      discardAll(matcher(context), Communicator.ANY_TAG);
      matchers[context] = null;
    }
  }

  /** Drops the waiting messages with that tag, so that their senders can go on. */
  void discardAll(Matcher matcher, int tag) {
    for (Arrival arrival; (arrival = matcher.find(Communicator.ANY_SOURCE, tag)) != null; ) {
      matcher.remove(arrival);
      discard(arrival);
    }
  }

  void discard(Arrival arrival) {
    if (arrival.sendId != Arrival.NO_SEND) {
      peer(arrival.source).tell(Frames.header(Frames.TAKEN, arrival.sendId), arrival.length);
    }
    unexpected.release(arrival);
  }

  /** Native memory for use while the lock is held without a break. */
  long scratch() {
    if (scratch == 0) {
      scratch = heap.allocate(SCRATCH_BYTES).address();
    }
    return scratch;
  }

  /**
   * Runs a function of the program's in the middle of a protocol. It cannot call the library.
   *
   * @return its failure, or null
   */
  @Nullable Fault runProgramCode(Runnable code) {
    lock.forbidReentry();
    try {
      code.run();
      return null;
    } catch (Throwable e) {
      return Fault.ofFunction(e);
    } finally {
      lock.allowReentry();
    }
  }

  void requireUp(String call) {
    if (downBecause != null) {
      throw downBecause.inCall(rank, call);
    }
  }

  /** Scratch memory for a call, which fails that call if there is none. */
  BufferPool.Buffer borrow(long bytes, Operation borrower) {
    try {
      return pool.take(bytes);
    } catch (OutOfMemoryError e) {
      throw borrower.refuse(ErrorKind.NO_MEMORY, String.valueOf(e.getMessage()));
    }
  }

  /** Moves what can be moved, and gives zero if that was nothing. */
  int progress(int budget) {
    if (downBecause != null) {
      return 0;
    }
    polls.setOpaque(polls.getPlain() + 1);
    int work;
    try {
      work = routes.poll(budget);
      if (hasChores) {
        work += doChores();
      }
    } catch (RuntimeException | Error e) {
      return crash(e);
    }
    return work;
  }

  /** A protocol was cut short, so nothing can be trusted to complete. */
  private int crash(Throwable cause) {
    ErrorKind kind = ErrorKind.CLOSED;
    if (cause instanceof OutOfMemoryError shortage) {
      kind = ErrorKind.NO_MEMORY;
      // The program may compute for long before its next call, while its peers wait.
      Exhaustion process = membership.exhaustion;
      if (process != null) {
        process.end(shortage);
      }
    }
    shutDown(new Fault(kind, "communication broke down: " + cause, cause));
    return 1;
  }

  private int doChores() {
    if (breakdown != null) {
      shutDown(breakdown);
      return 1;
    }
    moved = loopback == null ? 0 : loopback.drain(dispatcher);
    if (losses.hasChores()) {
      losses.doChores();
      moved++;
    }
    moved += boards.poll();
    for (Collective ready; (ready = readyCollectives.first()) != null; moved++) {
      readyCollectives.remove(ready);
      ready.advance();
    }
    inquiries.doChores();
    for (Peer peer = peersWithBacklog.first(), next; peer != null; peer = next) {
      next = peersWithBacklog.after(peer);
      if (peer.pump()) {
        peersWithBacklog.remove(peer);
      }
    }
    moves += moved;
    hasChores =
        breakdown != null
            || losses.hasChores()
            || !peersWithBacklog.isEmpty()
            || !readyCollectives.isEmpty()
            || !boards.isIdle()
            || (loopback != null && !loopback.isEmpty());
    return breakdown != null ? 1 : moved;
  }

  void noteChores() {
    hasChores = true;
  }

  void schedule(Peer peer) {
    if (peer.fifo == null) {
      peersWithBacklog.add(peer);
    }
    noteChores();
  }

  void schedule(Collective collective) {
    if (collective.fifo == null) {
      readyCollectives.add(collective);
    }
    noteChores();
  }

  /** Called after a send of the program's, which may be all that it ever does. */
  void afterSend(long bytes) {
    if ((sentSincePoll += bytes + Unexpected.OVERHEAD) > SENT_PER_POLL) {
      sentSincePoll = 0;
      progress(1);
    }
  }

  /**
   * Called after work on mapped memory, which needs no poll. The program may well be spinning on
   * such calls for something that another rank needs this one's engine, or its core, to do.
   */
  void afterDirectAccess(int weight) {
    if ((directSincePoll += weight) >= DIRECT_PER_POLL) {
      relieve();
    }
  }

  private void relieve() {
    directSincePoll = 0;
    progress(BATCH);
    if (waiting.isCrowded() && pollsSoFar() % POLLS_PER_YIELD == 0) {
      lock.exit();
      Thread.yield();
      lock.enter();
    }
  }

  /**
   * Whether a waiter may watch one link or board, neglecting all else. Now and then it says no, so
   * that the rest is polled all the same.
   */
  boolean mayWatchOnePlace() {
    int count = polls.getPlain() + 1;
    polls.setOpaque(count);
    return count % WATCHES_PER_POLL != 0 && !hasChores && inFlight.isEmpty() && downBecause == null;
  }

  /** Called as the program turns to waiting, which ends any burst of sends. */
  void releaseHeldFrames() {
    if (routes.needsPoll()) {
      progress(0);
    }
  }

  boolean hasWorkAtHand() {
    return downBecause == null && (hasChores || routes.needsPoll());
  }

  /** May be read without the lock. */
  int pollsSoFar() {
    return polls.getOpaque();
  }

  /** Takes the engine down as soon as no protocol is half-way through a step. */
  void breakDown(Fault cause) {
    if (breakdown == null) {
      breakdown = cause;
    }
    noteChores();
  }

  List<Operation> pendingOperations() {
    List<Operation> pending = inFlight.snapshot();
    for (Matcher matcher : matchers) {
      if (matcher != null) {
        matcher.forEachPosted(pending::add);
      }
    }
    pending.removeIf(Operation::isMet);
    return pending;
  }

  void shutDown(Fault cause) {
    if (downBecause != null) {
      return;
    }
    downBecause = cause;
    routes.halt();
    for (Operation operation : pendingOperations()) {
      if (operation.isPending()) {
        operation.fail(cause);
      }
    }
  }
}
