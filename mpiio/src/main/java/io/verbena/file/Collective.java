package io.verbena.file;

import io.verbena.MpiException;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One collective access: the ranks compare their ranges, and choose its way. For one thread. */
final class Collective {
  /** Where runs start further apart than this, gathering them costs more than it saves. */
  private static final int DISTANT_RUNS = 32 << 10;

  /** On one host, reading a byte so many times over is faster than passing it between ranks. */
  private static final int CHEAP_REREADS = 4;

  /** What each rank shows at the first meeting. */
  private static final int LOW = 0;

  private static final int HIGH = 1;
  private static final int RUNS = 2;
  private static final int FIRST_ROUND = 3;

  private final Team team;
  private final Store store;
  private final Rules rules;
  private final String call;
  private Transfer transfer;
  private long moved;

  Collective(Team team, Store store, Rules rules, String call, Transfer transfer) {
    this.team = team;
    this.store = store;
    this.rules = rules;
    this.call = call;
    this.transfer = transfer;
  }

  /** Gives the bytes that this rank has moved, or throws on all ranks. */
  long run() {
    Hints.Choice choice = rules.hints().ways(transfer.writes()).twoPhase();
    boolean possible = !rules.atomic() && !rules.anyOverlap() && choice != Hints.Choice.DISABLE;
    MpiException failure = possible ? Failures.of(this::prepare) : null;
    if (transfer.bytes() == 0) {
      team.meet(call, failure, 0, 0, 0, Schedule.NEVER);
    } else {
      team.meet(
          call,
          failure,
          transfer.firstOffset(),
          transfer.endOffset(),
          transfer.tiling().runsIn(transfer.bytes()),
          new Schedule(rules.hints()).nextRound(transfer, 0));
    }
    boolean gathers = possible && (choice == Hints.Choice.ENABLE || gainsByTwoPhases());
    failure =
        gathers
            ? inTwoPhases()
            : Failures.of(() -> moved = Independent.run(store, rules, transfer));
    if (failure == null && !transfer.writes()) {
      failure = Failures.of(() -> transfer.data().finishRead(moved));
    }
    team.meet(call, failure);
    if (gathers && transfer.writes() && team.hosts > 1) {
      // This rank may read next what another host has just written for it.
      team.together(call, store::refresh);
    }
    return moved;
  }

  private void prepare() throws IOException {
    if (team.hosts > 1) {
      // Another host may be about to read or overwrite what this rank has written.
      store.settle();
    }
    if (!transfer.writes() && store.disk.regular) {
      transfer = transfer.within(store.size());
    }
  }

  /** Whether the ranks' ranges interleave, and either finely or in a file that has stripes. */
  private boolean gainsByTwoPhases() {
    long[] lows = new long[team.size];
    long[] highs = new long[team.size];
    int used = 0;
    long runs = 0;
    for (int rank = 0; rank < team.size; rank++) {
      if (team.value(rank, RUNS) > 0) {
        lows[used] = team.value(rank, LOW);
        highs[used++] = team.value(rank, HIGH);
        runs += team.value(rank, RUNS);
      }
    }
    Arrays.sort(lows, 0, used);
    Arrays.sort(highs, 0, used);
    long spanned = 0;
    double summed = 0;
    boolean interleaved = false;
    for (int index = 0; index < used; index++) {
      long before = index == 0 ? 0 : highs[index - 1];
      interleaved |= lows[index] < before;
      spanned += highs[index] - Math.max(lows[index], before);
      summed += (double) (highs[index] - lows[index]);
    }
    Hints hints = rules.hints();
    boolean rereads =
        !transfer.writes()
            && team.hosts == 1
            && !hints.namesAggregators
            && summed <= CHEAP_REREADS * (double) spanned;
    return interleaved && (hints.stripeBytes > 0 || (!rereads && spanned / runs < DISTANT_RUNS));
  }

  private @Nullable MpiException inTwoPhases() {
    long first = Schedule.NEVER;
    for (int rank = 0; rank < team.size; rank++) {
      first = Math.min(first, team.value(rank, FIRST_ROUND));
    }
    moved = transfer.bytes();
    TwoPhase access =
        transfer.writes()
            ? new TwoPhaseWrite(team, store, rules.hints(), transfer)
            : new TwoPhaseRead(team, store, rules.hints(), transfer);
    if (!transfer.writes() && team.hosts > 1) {
      access.attempt(store::refresh);
    }
    return access.run(first);
  }
}
