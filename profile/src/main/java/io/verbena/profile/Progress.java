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

  /** What a file does for the program counts only as arrivals at collectives. */
  private final boolean isPrograms;

  private boolean isRunning;
  private long number;

  /** Time that nobody is charged with yet, since the source may be any. */
  private long owed;

  Progress(Party party, Call call, int peer, @Nullable Transfer transfer, boolean isPrograms) {
    ledger = party.ledger;
    this.party = party;
    this.call = call;
    this.peer = peer;
    this.transfer = transfer;
    this.isPrograms = isPrograms;
  }

  synchronized void start(Visit visit, long time) {
    isRunning = true;
    if (call.role.isCollective()) {
      number = party.arrive(time);
    }
    if (transfer != null) {
      ledger.add(transfer);
      count(visit, transfer.bytes());
    }
  }

  synchronized boolean isRunning() {
    return isRunning;
  }

  /** A thread has spent so long on it. */
  synchronized void stay(Visit visit, long time) {
    if (isRunning && call.role.isCollective() && visit.keepsProgramWaiting()) {
      party.stay(number, time);
    } else if (isRunning && isPrograms) {
      owed += time;
    }
  }

  /** The visit is null if the program learns of it through a future. */
  synchronized void end(@Nullable Visit visit, @Nullable Status status) {
    boolean hasReceived = call.role == Role.RECEIVE || call.role == Role.EXCHANGE;
    if (isRunning && isPrograms && hasReceived && status != null) {
      count(visit, status.bytes());
    }
    if (owed > 0 && call.role.receives()) {
      ledger.addWait(status == null ? peer : party.worldRank(status.source()), true, owed);
    } else if (owed > 0 && call.role == Role.SEND) {
      ledger.addWait(peer, false, owed);
    }
    owed = 0;
    isRunning = false;
  }

  /** A request's bytes go to the call that made it, whichever call moves them. */
  private void count(@Nullable Visit visit, long bytes) {
    if (visit != null && visit.isIn(call.name)) {
      visit.count(bytes);
    } else {
      ledger.addBytes(call.name, bytes);
    }
  }
}
