package io.verbena.profile;

import io.verbena.Status;
import org.jspecify.annotations.Nullable;

/**
 * Books one operation from its start to its end: a blocking call, or each run of a request. Any
 * thread may call.
 */
final class Progress {
  final Call call;

  /** The world rank that the call names, if any. */
  final int peer;

  private final Ledger ledger;
  private final Party party;
  private final @Nullable Transfer transfer;

  private boolean isRunning;
  private long number;

  /** Time that nobody is charged with yet, since the source may be any. */
  private long owed;

  Progress(Ledger ledger, Party party, Call call, int peer, @Nullable Transfer transfer) {
    this.ledger = ledger;
    this.party = party;
    this.call = call;
    this.peer = peer;
    this.transfer = transfer;
  }

  synchronized void start(Visit visit, long time) {
    isRunning = true;
    if (call.role.isCollective()) {
      number = party.arrive(time);
    }
    if (transfer != null) {
      ledger.add(transfer);
      visit.count(transfer.bytes());
    }
  }

  synchronized boolean isRunning() {
    return isRunning;
  }

  /** A thread has spent so long on it. */
  synchronized void stay(Visit visit, long time) {
    if (isRunning && call.role.isCollective() && visit.keepsProgramWaiting()) {
      party.stay(number, time);
    } else if (isRunning && visit.isPrograms()) {
      owed += time;
    }
  }

  /** Gives false if it had ended before. */
  synchronized boolean end(@Nullable Status status) {
    if (owed > 0 && call.role.receives()) {
      ledger.addWait(status == null ? peer : party.worldRank(status.source()), true, owed);
    } else if (owed > 0 && call.role == Role.SEND) {
      ledger.addWait(peer, false, owed);
    }
    owed = 0;
    boolean wasRunning = isRunning;
    isRunning = false;
    return wasRunning;
  }
}
