package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.collectives.Plan;
import io.verbena.collectives.Slice;
import io.verbena.collectives.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cursor that runs a {@link Plan}, for blocking, nonblocking and persistent calls alike. A
 * subclass says what the slices of each step are.
 *
 * <p>If it fails, it tells the ranks that still expect its messages, which fail in turn, and drops
 * the messages that still come. So nobody is left waiting for it.
 */
abstract class Collective extends Operation implements Operation.Owner {
  /** The fingerprint of the one-byte message that tells of a failure. No data has it. */
  private static final int FAILED = 0;

  static final Fault FAILED_ELSEWHERE =
      new Fault(ErrorKind.MISMATCH, "it has failed on another rank");

  private static final int LOOK_AHEAD = 16;

  final BlockingCollectives on;

  /** Whether each block of the result must be in before the next can start to be filled. */
  boolean fillsInOrder;

  // What all ranks must agree on. See CallNote.
  long note;
  long agreedBytes;
  int fingerprint;
  int hash;

  /** How many steps a {@link Routine} has taken of the next run. */
  int stepsTaken;

  /** Null if it runs outside the order. */
  @Nullable CallLog log;

  /** Its place in the log. */
  int number;

  /** Whether {@link Inquiries} has seen it in flight. */
  boolean isSwept;

  /** Set once it has waited so long that it asks each rank that it has to wait for. */
  @Nullable Inquiry inquiry;

  private @Nullable Fault objection;
  private @Nullable Party party;
  private final List<Send> sends = new ArrayList<>(0);
  private final List<Receive> receives = new ArrayList<>(0);
  private int sendsUsed;
  private int receivesUsed;
  private int receivesSettled;
  private int sending;
  private int receiving;
  private int tag;
  private int nextStep;
  private boolean hasGivenUp;

  Collective(BlockingCollectives on) {
    super(on.engine);
    this.on = on;
    communicator = on;
  }

  /** Checks the call, and chooses the plan. Called before {@link #prepare}, once for many runs. */
  abstract void check(boolean persistent);

  abstract Plan plan();

  /** Points a transfer at a slice, and gives the fingerprint of its message. A send may fail. */
  abstract int locate(Transfer transfer, Slice slice);

  abstract void copy(Step step);

  abstract void reduce(Step step);

  /** Called for each complete receive, in order, before a step depends on it. */
  abstract void onReceived(Receive receive, Step step);

  /** The fast path: does the whole step at once, with no transfer, or else nothing. */
  boolean trySend(Step step) {
    return false;
  }

  boolean tryReceive(Step step) {
    return false;
  }

  /** Gives false to be called again, at a later {@link #advance}. */
  boolean meet(Step step) {
    throw new IllegalStateException(describe() + " has no meetings");
  }

  /** Called when the plan has run through. Gives true to run it again, on further data. */
  boolean nextPass() {
    return false;
  }

  /** Whether {@link #nextPass} would give true. */
  boolean hasNextPass() {
    return false;
  }

  /** Called after the last pass. Gives false to be called again, at a later {@link #advance}. */
  boolean mayEnd() {
    return true;
  }

  /** Called once if it fails, with whether a later step, and the current one, is a meeting. */
  void onGivingUp(boolean hasMeetingAhead, boolean isAtMeeting) {}

  final Party party() {
    if (party == null) {
      party = on.party();
    }
    return party;
  }

  static boolean isNotice(int fingerprint, long length) {
    return fingerprint == FAILED && length == 1;
  }

  /** Called by {@link #check}. */
  final void sign(long call, long bytes, int elements) {
    note = call;
    agreedBytes = bytes;
    fingerprint = elements < 0 ? Checks.UNTYPED : elements;
    hash = CallNote.hash(call, bytes, CallLog.HASH_MODULUS);
  }

  final CallNote.Signature signature() {
    return new CallNote.Signature(note, agreedBytes, fingerprint);
  }

  /** The root as both of two groups name it. */
  final int agreedRoot(int root) {
    return root == Communicator.ROOT ? party().team().rank() : root;
  }

  /** A rank that has not come to the meeting at which this waits, or -1. */
  int absentee() {
    return -1;
  }

  /** Makes it run among other ranks than its communicator's. */
  final void among(Party others) {
    party = others;
  }

  /** A refused call takes no place in the order, so the ranks stay in step. */
  final void launchInOrder() {
    requireOpen();
    check(false);
    prepare();
    place(party().context().calls);
    launchPrepared();
  }

  /** Launches it outside the order, under a tag that the caller answers for. */
  final void launchWithTag(int ownTag) {
    check(true);
    prepare();
    tag = ownTag;
    party().context().collectives.setAbandoned(tag, false);
    launchPrepared();
  }

  final void placePersistent() {
    requireOpen();
    check(true);
    place(party().context().prepared);
  }

  private void requireOpen() {
    require(on.isClosed() ? PointToPoint.CLOSED : engine.downBecause);
  }

  private void place(CallLog order) {
    log = order;
    objection = order.place(this);
    tag = order.tagOf(number, hash);
  }

  @Override
  void prepare() {
    if (hasGivenUp && restartable) {
      throw refuse(ErrorKind.REQUEST, "it has failed before, so the ranks are out of step");
    }
  }

  @Override
  void begin() {
    party().context().retain();
    nextStep = stepsTaken;
    stepsTaken = 0;
    hasGivenUp = false;
    isSwept = false;
    if (log != null) {
      log.running++;
      engine.inquiries.hasNew = true;
    }
    Fault doom = engine.isTroubled ? doom() : null;
    fault = doom != null ? doom : objection != null ? objection : fault;
    advance();
  }

  private @Nullable Fault doom() {
    return party().context().standing.objectionToCollective(party().roster());
  }

  @Override
  final void review() {
    Fault doom = doom();
    if (doom != null) {
      fault = fault != null ? fault : doom;
      engine.schedule(this);
    }
  }

  /** Runs steps until one has to wait. */
  final void advance() {
    try {
      if (fault == null && !runSteps() && fault == null) {
        if (inquiry != null) {
          inquiry.askAwaited();
        }
        return;
      }
    } catch (OutOfMemoryError e) {
      fault = new Fault(ErrorKind.NO_MEMORY, String.valueOf(e.getMessage()));
    } catch (Board.Unreachable e) {
      fault = Fault.of(e);
    }
    if (fault != null && !hasGivenUp) {
      giveUp();
    }
    if (sending + receiving == 0) {
      complete();
    }
  }

  /** The sends since the last wait, of which some may be done. */
  final List<Send> sendsInUse() {
    return sends.subList(0, sendsUsed);
  }

  final List<Receive> receivesInUse() {
    return receives.subList(0, receivesUsed);
  }

  /** Tells whether the last one is done. */
  private boolean runSteps() {
    List<Step> steps = plan().steps();
    while (fault == null) {
      if (nextStep < steps.size()) {
        if (!run(steps.get(nextStep))) {
          return false;
        }
        nextStep++;
      } else if (nextPass()) {
        nextStep = 0;
      } else {
        return mayEnd();
      }
    }
    return false;
  }

  private boolean run(Step step) {
    if (fillsInOrder && step.action() != Step.Action.SEND && !settleReceives()) {
      return false;
    }
    switch (step.action()) {
      case SEND -> {
        if (!trySend(step)) {
          send(step);
        }
      }
      case RECEIVE -> {
        if (!(mayWatchLink() && tryReceive(step))) {
          receive(step);
        }
      }
      case COPY -> copy(step);
      case REDUCE -> reduce(step);
      case MEET -> {
        return meet(step);
      }
      case WAIT -> {
        if (sending > 0 || !settleReceives()) {
          return false;
        }
        sendsUsed = 0;
        receivesUsed = 0;
        receivesSettled = 0;
      }
    }
    return true;
  }

  /** Whether to wait for this step's message at its link, which delays the steps after it. */
  private boolean mayWatchLink() {
    if (outlivesCall
        || fillsInOrder
        || !party().context().collectives.isEmpty()
        || !engine.mayWatchOnePlace()) {
      return false;
    }
    return !holdsUpSend(nextStep);
  }

  /** Whether a send may come after that step, before the next wait. */
  final boolean holdsUpSend(int step) {
    List<Step> steps = plan().steps();
    for (int index = step + 1; index < Math.min(steps.size(), step + LOOK_AHEAD); index++) {
      Step.Action action = steps.get(index).action();
      if (action == Step.Action.SEND || action == Step.Action.WAIT) {
        return action == Step.Action.SEND;
      }
    }
    return true;
  }

  /** The header of this collective's message to a peer. */
  final long envelopeTo(int peer, int fingerprint) {
    return envelopeTo(peer, tag, fingerprint);
  }

  final long envelopeTo(int peer, int ownTag, int fingerprint) {
    return Frames.envelope(party().roster().contexts[peer] + 1, ownTag, fingerprint);
  }

  private boolean settleReceives() {
    while (receiving == 0 && receivesSettled < receivesUsed && fault == null) {
      Receive receive = receives.get(receivesSettled++);
      onReceived(receive, stepOf(receive));
    }
    return receiving == 0 && fault == null;
  }

  final Step stepOf(Receive receive) {
    return plan().steps().get(receive.named);
  }

  private void send(Step step) {
    if (sendsUsed == sends.size()) {
      sends.add(new Send(engine));
      sends.getLast().owner = this;
    }
    Send send = sends.get(sendsUsed++);
    aim(send, step.peer(), locate(send, step.from()));
    if (fault == null) {
      sending++;
      send.launchPrepared();
    }
  }

  private void aim(Send send, int peer, int fingerprint) {
    Roster roster = party().roster();
    send.aim(roster.jobRank(peer), roster.contexts[peer] + 1, tag, fingerprint);
  }

  private void receive(Step step) {
    if (receivesUsed == receives.size()) {
      receives.add(new Receive(engine));
      receives.getLast().owner = this;
    }
    Receive receive = receives.get(receivesUsed++);
    receive.named = nextStep;
    int fingerprint = locate(receive, step.to());
    Party all = party();
    receive.aim(all.context().collectives, all.roster().jobRank(step.peer()), tag, fingerprint);
    receiving++;
    receive.launchPrepared();
  }

  @Override
  public final void onDone(Operation part) {
    if (part instanceof Receive receive) {
      receiving--;
      if (fault == null && receive.fault != null) {
        fault = blame(receive.fault, party().nameOf(stepOf(receive).peer()));
      }
    } else {
      sending--;
      fault = fault != null ? fault : part.fault;
    }
    part.forget();
    if (isPending() && (fault != null || (receiving == 0 && (sending == 0 || fillsInOrder)))) {
      engine.schedule(this);
    }
  }

  private static Fault blame(Fault cause, String peer) {
    return switch (cause.kind()) {
      case MISMATCH -> new Fault(cause.kind(), "it has failed on " + peer + ", or before it");
      case TRUNCATE, TYPE -> new Fault(cause.kind(), cause.cause() + " (from " + peer + ")");
      default -> cause;
    };
  }

  private void giveUp() {
    hasGivenUp = true;
    if (log != null) {
      log.noteFailure(number, tag);
    }
    withdrawPending(sends);
    withdrawPending(receives);
    List<Step> steps = plan().steps();
    BitSet told = new BitSet();
    // The others hear of a loss or a revocation anyway, and must not take it for a mismatch.
    boolean isNews = doom() == null;
    boolean hasMeetingAhead = false;
    for (int index = 0; index < steps.size(); index++) {
      Step step = steps.get(index);
      hasMeetingAhead |= step.action() == Step.Action.MEET && (index > nextStep || hasNextPass());
      // Also those whose message has left: it may just have been withdrawn.
      if (isNews && step.action() == Step.Action.SEND && !told.get(step.peer())) {
        told.set(step.peer());
        Send notice = new Send(engine);
        aim(notice, step.peer(), FAILED);
        notice.over(engine.scratch(), 1);
        notice.launchPrepared();
      }
    }
    Matcher matcher = party().context().collectives;
    matcher.setAbandoned(tag, true);
    engine.discardAll(matcher, tag);
    onGivingUp(
        hasMeetingAhead,
        nextStep < steps.size() && steps.get(nextStep).action() == Step.Action.MEET);
  }

  /** Only a collective that has failed is withdrawn. It completes when its transfers have. */
  @Override
  final void withdraw() {
    engine.schedule(this);
  }

  private static void withdrawPending(List<? extends Transfer> transfers) {
    for (Transfer transfer : transfers) {
      if (transfer.isPending()) {
        transfer.withdraw();
      }
    }
  }

  @Override
  void cleanUp() {
    sendsUsed = 0;
    receivesUsed = 0;
    receivesSettled = 0;
    if (log != null) {
      log.running--;
    }
    inquiry = null;
    if (fifo != null) {
      fifo.remove(this);
    }
    party().context().release();
  }

  @Override
  final boolean isCancellable() {
    return false;
  }
}
