package io.verbena.core;

import io.verbena.Blocks;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Reduction;
import io.verbena.Span;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** The part of a communicator that runs collectives. A blocking call runs a spare operation. */
abstract class BlockingCollectives extends PointToPoint {
  private @Nullable Party party;
  private @Nullable SpanCollective spare;
  private @Nullable QuickMeeting quick;

  /** Weak, since they hold on to the program's buffers, and are soon learnt again. */
  private @Nullable WeakReference<Routines> routines;

  // One thread at a time runs a collective, so one of each is enough.
  private final double[] oneDouble = new double[1];
  private final long[] oneLong = new long[1];
  private final int[] oneInt = new int[1];
  private final Span oneIntSpan = Span.of(oneInt);
  private final Span oneDoubleSpan = Span.of(oneDouble);
  private final Span oneLongSpan = Span.of(oneLong);

  BlockingCollectives(Context context, Roster partners) {
    super(context, partners);
  }

  abstract Party makeParty();

  /** Needs the lock. */
  final Party party() {
    if (party == null) {
      party = makeParty();
      context.roster = party.roster();
    }
    return party;
  }

  /** Takes the lock, which {@link #run} releases. Nothing between the two may throw. */
  private CollectiveCall enter() {
    lock.enter();
    return call();
  }

  private CollectiveCall call() {
    SpanCollective collective = spare;
    if (collective == null) {
      collective = new SpanCollective(this);
      spare = collective;
    }
    return collective.call;
  }

  private void run(CollectiveCall call) {
    try {
      runLocked(call);
    } finally {
      lock.exit();
    }
  }

  private void runLocked(CollectiveCall call) {
    Routines known = routines == null ? null : routines.get();
    Routine routine = known == null ? null : known.find(call);
    int next = routine == null ? 0 : routine.run();
    if (next != Routine.DONE) {
      finish(call.operation, next, routine == null);
    }
  }

  private void finish(SpanCollective collective, int stepsTaken, boolean isNew) {
    spare = null;
    try {
      collective.stepsTaken = stepsTaken;
      collective.launchInOrder();
      engine.waiting.finish(collective, 1);
      collective.report();
    } catch (MpiException e) {
      if (context.board != null && context.board.hasArrivedEarly) {
        context.board.fault = new Fault(e.kind(), "an earlier collective has failed half-way", e);
      }
      throw e instanceof HandledException handled ? handled.handledOutside(lock) : e;
    }
    if (isNew && !isClosed() && collective.suitsRoutine()) {
      learnFrom(collective);
    }
    engine.afterSend(collective.bytes());
    collective.forget();
    spare = collective;
    if (quick == null && context.board != null && context.board.isOpen() && !isClosed()) {
      quick = new QuickMeeting(party(), context.board);
    }
  }

  private void learnFrom(SpanCollective collective) {
    Routines known = routines == null ? null : routines.get();
    if (known == null) {
      known = new Routines(party());
      routines = new WeakReference<>(known);
    }
    known.learnFrom(collective);
  }

  @Override
  final void leaveFastPaths() {
    super.leaveFastPaths();
    quick = null;
    routines = null;
  }

  @Override
  public final void barrier() {
    lock.enter();
    try {
      if (quick == null || !quick.tryBarrier()) {
        finish(call().barrier().operation, 0, false);
      }
    } finally {
      lock.exit();
    }
  }

  @Override
  public final void broadcast(@Nullable Span buffer, int root) {
    run(enter().broadcast(buffer, root));
  }

  @Override
  public final void gather(@Nullable Span data, @Nullable Span result, int root) {
    run(enter().gather(data, result, root));
  }

  @Override
  public final void gatherv(@Nullable Span data, @Nullable Blocks result, int root) {
    run(enter().gatherv(data, result, root));
  }

  @Override
  public final void scatter(@Nullable Span data, @Nullable Span result, int root) {
    run(enter().scatter(data, result, root));
  }

  @Override
  public final void scatterv(@Nullable Blocks data, @Nullable Span result, int root) {
    run(enter().scatterv(data, result, root));
  }

  @Override
  public final void allGather(Span data, Span result) {
    run(enter().allGather(data, result));
  }

  @Override
  public final void allGatherv(@Nullable Span data, Blocks result) {
    run(enter().allGatherv(data, result));
  }

  @Override
  public final void allToAll(Span data, Span result) {
    run(enter().allToAll(data, result));
  }

  @Override
  public final void allToAllv(Blocks data, Blocks result) {
    run(enter().allToAllv(data, result));
  }

  @Override
  public final void reduce(@Nullable Span data, @Nullable Span result, Reduction op, int root) {
    run(enter().reduce(data, result, op, root));
  }

  @Override
  public final void allReduce(Span data, Span result, Reduction op) {
    lock.enter();
    try {
      if (quick == null
          || data == null
          || result == null
          || !(op instanceof Op predefined && quick.tryAllReduce(data, result, predefined))) {
        runLocked(call().allReduce(data, result, op));
      }
    } finally {
      lock.exit();
    }
  }

  @Override
  public final void reduceScatter(Span data, Span result, Reduction op) {
    run(enter().reduceScatter(data, result, op));
  }

  @Override
  public final void reduceScatterv(Blocks data, Span result, Reduction op) {
    run(enter().reduceScatterv(data, result, op));
  }

  @Override
  public final void scan(Span data, Span result, Reduction op) {
    run(enter().scan(data, result, op));
  }

  @Override
  public final void exclusiveScan(Span data, Span result, Reduction op) {
    run(enter().exclusiveScan(data, result, op));
  }

  @Override
  public final void neighbourAllGather(Span data, Span result) {
    run(enter().neighbourAllGather(data, result));
  }

  @Override
  public final void neighbourAllGatherv(Span data, Blocks result) {
    run(enter().neighbourAllGatherv(data, result));
  }

  @Override
  public final void neighbourAllToAll(Span data, Span result) {
    run(enter().neighbourAllToAll(data, result));
  }

  @Override
  public final void neighbourAllToAllv(Blocks data, Blocks result) {
    run(enter().neighbourAllToAllv(data, result));
  }

  @Override
  public final double allReduceDouble(double value, Reduction op) {
    oneDouble[0] = value;
    allReduceOne(oneDoubleSpan, op);
    return oneDouble[0];
  }

  @Override
  public final long allReduceLong(long value, Reduction op) {
    oneLong[0] = value;
    allReduceOne(oneLongSpan, op);
    return oneLong[0];
  }

  @Override
  public final int allReduceInt(int value, Reduction op) {
    oneInt[0] = value;
    allReduceOne(oneIntSpan, op);
    return oneInt[0];
  }

  private void allReduceOne(Span value, Reduction op) {
    if (isInter()) {
      byte[] copy = new byte[Long.BYTES];
      pack(value, Span.of(copy), 0);
      allReduce(Span.of(copy, 0, value.datatype(), 1), value, op);
    } else {
      allReduce(value, value, op);
    }
  }

  @Override
  public final void reduceLocal(Span data, Span buffer, Reduction op) {
    lock.enter();
    try {
      Fault failure = isClosed() ? CLOSED : engine.localReduction.run(data, buffer, op);
      if (failure != null) {
        throw explain(failure, "reduceLocal(op=" + op + ")");
      }
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }
}
