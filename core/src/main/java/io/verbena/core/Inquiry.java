package io.verbena.core;

import java.util.BitSet;

/** One run of a collective that has waited long: whom it waits for, and whom it has asked. */
final class Inquiry {
  private final Collective call;
  private final CallLog log;
  private final Roster roster;
  private final BitSet asked = new BitSet();

  Inquiry(Collective call, CallLog log) {
    this.call = call;
    this.log = log;
    roster = call.party().roster();
  }

  /** Asks the ranks that the call waits for, and has not asked yet, what they have called. */
  void askAwaited() {
    for (Send send : call.sendsInUse()) {
      if (send.isPending()) {
        ask(roster.rankOf(send.destination()));
      }
    }
    for (Receive receive : call.receivesInUse()) {
      if (receive.isPending()) {
        ask(call.stepOf(receive).peer());
      }
    }
    ask(call.absentee());
  }

  private void ask(int member) {
    if (member >= 0 && call.fault == null && !asked.get(member)) {
      asked.set(member);
      Inquiries.ask(log, roster, member, call.number);
    }
  }

  /** Whether the call waits for something that the rank would have sent, or shown, by its end. */
  static boolean awaitsWord(Collective call, int member) {
    for (Receive receive : call.receivesInUse()) {
      if (receive.isPosted()
          && call.stepOf(receive).peer() == member
          && call.party().roster().peer(member).assembling == null) {
        return true;
      }
    }
    return call.absentee() == member;
  }

  static boolean dependsOn(Collective call, int member) {
    int peer = call.party().roster().jobRank(member);
    return awaitsWord(call, member)
        || call.sendsInUse().stream()
            .anyMatch(send -> send.isPending() && send.destination() == peer);
  }
}
