package io.verbena.collectives;

import io.verbena.collectives.Step.Action;
import io.verbena.collectives.Store.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * Runs the plans of all ranks as strictly as {@link Step} allows: no send is buffered, and a rank
 * runs ahead until it must wait. It throws at any breach of the contract.
 *
 * <p>In one round a rank sends to one peer and receives from one, or all meet. Messages to one peer
 * in a row share their round.
 */
@SuppressWarnings("ReferenceEquality") // The same array is the same memory.
final class Simulator {
  /** What the contract leaves to whoever runs a plan. */
  enum Mode {
    APART,
    IN_PLACE,
    /** WORK is RESULT where it may be, and ranks show their memory itself. */
    SHARING,
    IN_PLACE_SHARING;

    boolean isInPlace() {
      return this == IN_PLACE || this == IN_PLACE_SHARING;
    }

    boolean shares() {
      return this == SHARING || this == IN_PLACE_SHARING;
    }
  }

  /** Cells count as sent also if they are read from what another rank shows. */
  record Outcome(int rounds, long cells, long cellsBetweenHosts) {}

  private static final Range EMPTY = new Range(new long[0], 0, 0);

  private final Job job;
  private final Workload workload;
  private final Mode mode;
  private final List<Rank> ranks = new ArrayList<>();
  private final Queue<Rank> runnable = new ArrayDeque<>();
  private final Map<Integer, Queue<Transfer>> unmatched = new HashMap<>();
  private int meeting;
  private long cells;
  private long cellsBetweenHosts;

  private static final class Transfer {
    Rank owner;
    int peer;
    boolean isSend;
    Range range;
    int round;

    /** In a barrier, the ranks that the sender knows to have entered it. */
    BitSet heardOf;
  }

  private record Shown(Step step, Store store) {}

  Simulator(Workload workload, List<Plan> plans, Mode mode) {
    this.workload = workload;
    this.mode = mode;
    job = workload.job;
    for (Plan plan : plans) {
      ranks.add(new Rank(ranks.size(), plan));
    }
  }

  static void require(boolean condition, String breach) {
    if (!condition) {
      throw new AssertionError(breach);
    }
  }

  Outcome run() {
    runnable.addAll(ranks);
    while (!runnable.isEmpty()) {
      runnable.remove().run();
    }
    int rounds = 0;
    for (Rank rank : ranks) {
      require(rank.next == rank.plan.steps().size(), "deadlock");
      require(rank.transfers.isEmpty(), "a plan ends with messages in flight");
      require(
          job.kind() != Kind.BARRIER || rank.heardOf.cardinality() == ranks.size(),
          "a rank may leave a barrier early");
      rounds = Math.max(rounds, rank.round);
    }
    workload.checkResults();
    return new Outcome(rounds, cells, cellsBetweenHosts);
  }

  private void post(Transfer transfer) {
    int own = transfer.owner.id;
    require(transfer.peer != own, "a message to the rank itself");
    int link =
        transfer.isSend ? own * ranks.size() + transfer.peer : transfer.peer * ranks.size() + own;
    Queue<Transfer> waiting = unmatched.computeIfAbsent(link, _ -> new ArrayDeque<>(2));
    if (waiting.isEmpty() || waiting.element().isSend == transfer.isSend) {
      waiting.add(transfer);
      return;
    }
    Transfer other = waiting.remove();
    Transfer send = transfer.isSend ? transfer : other;
    Transfer receive = transfer.isSend ? other : transfer;
    move(send.range, receive.range);
    receive.round = send.round;
    receive.heardOf = send.heardOf;
    cells += send.range.length();
    cellsBetweenHosts += send.owner.host() == receive.owner.host() ? 0 : send.range.length();
    transfer.owner.incomplete--;
    if (--other.owner.incomplete == 0) {
      runnable.add(other.owner);
    }
  }

  private static void move(Range from, Range to) {
    require(from.length() == to.length(), "two ranges differ in length");
    System.arraycopy(from.cells(), from.from(), to.cells(), to.from(), to.length());
  }

  private void arrive() {
    if (++meeting < ranks.size()) {
      return;
    }
    meeting = 0;
    for (Rank rank : ranks) {
      rank.shown = rank.showing;
      rank.showing = null;
      rank.heardOf.set(0, ranks.size());
      rank.round++;
      rank.next++;
      runnable.add(rank);
    }
  }

  private final class Rank {
    final int id;
    final Plan plan;
    final Map<Area, Store> stores = new EnumMap<>(Area.class);
    final List<Transfer> transfers = new ArrayList<>();
    final BitSet heardOf = new BitSet();
    final boolean sendsCopies = job.kind() == Kind.ALL_TO_ALL_IN_PLACE;
    Shown shown;
    Shown showing;
    Transfer lastSend;
    int next;
    int incomplete;
    int round;
    int lastSent;
    int lastReceived;

    Rank(int id, Plan plan) {
      this.id = id;
      this.plan = plan;
      heardOf.set(id);
      Store result = workload.result(id);
      stores.put(Area.DATA, workload.data(id));
      stores.put(Area.RESULT, result);
      Store like = stores.get(plan.scratchLike());
      stores.put(Area.SPARE, like.scratch(plan.spareParts()));
      Store work = like.scratch(plan.workParts());
      boolean mayAlias = Recipe.isVector(job.kind()) && !workload.inPlace && result.parts() > 0;
      stores.put(Area.WORK, mayAlias && mode.shares() ? work.at(result.cells(), 0) : work);
    }

    int host() {
      Team team = job.teams().get(id);
      return team.hosts()[team.rank()];
    }

    void run() {
      List<Step> steps = plan.steps();
      for (; next < steps.size(); next++) {
        Step step = steps.get(next);
        switch (step.action()) {
          case SEND -> send(step);
          case RECEIVE -> start(step, written(step.to()), 0);
          case COPY -> copy(step);
          case REDUCE -> reduce(step);
          case WAIT -> {
            if (incomplete > 0) {
              return;
            }
            complete();
          }
          case MEET -> {
            show(step);
            return;
          }
        }
      }
    }

    private void send(Step step) {
      Range from = read(step.from());
      if (lastSend == null || lastSend.peer != job.peer(id, step.peer())) {
        lastSent = Math.max(lastSent, round) + 1;
      }
      lastSend = start(step, sendsCopies ? from.copy() : from, lastSent);
    }

    private Transfer start(Step step, Range range, int departure) {
      Transfer transfer = new Transfer();
      transfer.owner = this;
      transfer.peer = job.peer(id, step.peer());
      transfer.isSend = step.action() == Action.SEND;
      transfer.range = range;
      transfer.round = departure;
      transfer.heardOf = job.kind() == Kind.BARRIER ? (BitSet) heardOf.clone() : heardOf;
      transfers.add(transfer);
      incomplete++;
      post(transfer);
      return transfer;
    }

    private void complete() {
      transfers.sort(Comparator.comparingInt(transfer -> transfer.round));
      int lastPeer = -1;
      for (Transfer transfer : transfers) {
        if (!transfer.isSend) {
          lastReceived =
              Math.max(transfer.round, lastReceived + (transfer.peer == lastPeer ? 0 : 1));
          lastPeer = transfer.peer;
          if (job.kind() == Kind.BARRIER) {
            heardOf.or(transfer.heardOf);
          }
        }
      }
      round = Math.max(lastSent, lastReceived);
      transfers.clear();
      lastSend = null;
    }

    private void copy(Step step) {
      Range from = read(step.from());
      if (!from.isSame(own(step.to()))) {
        Range to = written(step.to());
        require(!from.overlaps(to), "a copy overlaps itself");
        move(from, to);
      }
    }

    private void reduce(Step step) {
      require(
          step.to().area() == Area.WORK || step.to().area() == Area.SPARE,
          "a reduction is not into scratch");
      Range lower = read(step.from());
      Range higher = read(step.with());
      Range to = written(step.to());
      for (Range operand : List.of(lower, higher)) {
        require(operand.length() == to.length(), "two ranges differ in length");
        require(operand.isSame(to) || !operand.overlaps(to), "a reduction overlaps itself");
      }
      for (int index = 0; index < to.length(); index++) {
        long first = lower.cells()[lower.from() + index];
        long second = higher.cells()[higher.from() + index];
        to.cells()[to.from() + index] = Cells.combine(first, second, job.commutative());
      }
    }

    private void show(Step step) {
      require(job.teams().get(id).sharesMemory(), "a meeting without shared memory");
      Store store = stores.get(step.from().area());
      boolean copies = !mode.shares() || (step.from().area() == Area.DATA && workload.inPlace);
      showing = new Shown(step, copies ? store.at(store.cells().clone(), store.base()) : store);
      arrive();
    }

    private Range own(Slice slice) {
      require(slice.owner() == Slice.OWN, "a step writes what is shown");
      return slice.isEmpty() ? EMPTY : stores.get(slice.area()).range(slice.first(), slice.end());
    }

    private Range read(Slice slice) {
      Range range =
          slice.owner() == Slice.OWN ? own(slice) : ranks.get(slice.owner()).lend(slice, id);
      for (Transfer transfer : transfers) {
        require(
            transfer.isSend || !transfer.range.overlaps(range),
            "a step reads what is being received");
      }
      for (int index = 0; index < range.length(); index++) {
        require(range.cells()[range.from() + index] != 0, "a step reads what nobody wrote");
      }
      return range;
    }

    private Range lend(Slice slice, int reader) {
      require(shown != null, "a step reads before the first meeting");
      Slice all = shown.step.from();
      Slice hole = shown.step.with();
      require(
          slice.area() == all.area()
              && slice.first() >= all.first()
              && slice.end() <= all.end()
              && (slice.end() <= hole.first() || slice.first() >= hole.end()),
          "a step reads what is not shown");
      Range range = shown.store.range(slice.first(), slice.end());
      cells += reader == id ? 0 : range.length();
      return range;
    }

    private Range written(Slice slice) {
      require(slice.isEmpty() || slice.area() != Area.DATA, "a step writes DATA");
      Range range = own(slice);
      for (Transfer transfer : transfers) {
        require(!transfer.range.overlaps(range), "a step writes what is in flight");
      }
      if (shown != null && !shown.step.from().isEmpty()) {
        Range visible = shown.store.range(shown.step.from().first(), shown.step.from().end());
        require(!visible.overlaps(range), "a step writes what is shown");
      }
      require(
          !workload.mustKeepResult(id) || range.cells() != workload.result(id).cells(),
          "a step writes a RESULT that must be left alone");
      return range;
    }
  }
}
