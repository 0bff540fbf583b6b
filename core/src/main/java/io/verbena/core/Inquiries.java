package io.verbena.core;

import io.verbena.ErrorKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds out why a collective does not end. One that has waited long asks each rank that it waits
 * for, once, what that has called in the same place of its {@link CallLog}. The answer comes behind
 * all that the rank has sent for the call, so it is conclusive. Correct programs pay for it only
 * when they are waiting anyway.
 *
 * <pre>
 * ASK:    | the asker's context | flags |
 * REPLY:  | note | bytes | flags | calls so far |
 * </pre>
 *
 * The header's tag is the call's number, and its fingerprint that of the call's data.
 */
final class Inquiries {
  /** A collective asks at the second sweep that finds it. */
  private static final long SWEEP_NANOS = 25_000_000;

  private static final int TESTS_PER_CLOCK = 16;

  // Flags. An answer repeats those of its question.
  private static final int PERSISTENT = 1;
  private static final int AUDIT = 2;
  private static final int KNOWN = 4;
  private static final int FAILED = 8;
  private static final int ENDED = 16;

  /** Nobody has asked: the call has failed at a board, where the others would not see that. */
  private static final int DOOMED = 32;

  /** Whether a collective may be in flight that has not asked yet. If not, parks need no end. */
  boolean hasNew;

  private final Engine engine;
  private final List<CallLog> due = new ArrayList<>();

  /** The collectives that were in flight at the last look, which some may no longer be. */
  private final Long2ObjectHashMap<Collective> index = new Long2ObjectHashMap<>();

  private final Map<CallLog, Integer> indexedUpTo = new HashMap<>();
  private long lastSweep = System.nanoTime();
  private int tests;

  Inquiries(Engine engine) {
    this.engine = engine;
  }

  /** Called by a thread that is about to park. Gives how long it may. */
  long sweep() {
    if (!hasNew) {
      return Waiting.FOREVER;
    }
    long now = System.nanoTime();
    if (now - lastSweep < SWEEP_NANOS) {
      return SWEEP_NANOS;
    }
    lastSweep = now;
    hasNew = false;
    for (int id = 0; id < engine.inFlight.idLimit(); id++) {
      if (engine.inFlight.find(id) instanceof Collective call
          && call.log != null
          && call.inquiry == null) {
        hasNew |= !call.isSwept;
        if (call.isSwept) {
          call.inquiry = new Inquiry(call, call.log);
          call.inquiry.askAwaited();
        }
        call.isSwept = true;
      }
    }
    return hasNew ? SWEEP_NANOS : Waiting.FOREVER;
  }

  /** A program that only tests never parks. */
  void onFruitlessTest() {
    if (++tests % TESTS_PER_CLOCK == 0) {
      sweep();
    }
  }

  static void ask(CallLog log, Roster roster, int member, int number) {
    ask(log, roster, member, number, 0);
  }

  /** Asks about a message that no call has taken, and tells whether it could. */
  boolean audit(CallLog log, int peer, int number) {
    Roster roster = log.context.roster;
    int member = roster == null ? -1 : roster.rankOf(peer);
    if (roster != null && member >= 0) {
      ask(log, roster, member, number, AUDIT);
    }
    return member >= 0;
  }

  private static void ask(CallLog log, Roster roster, int member, int number, int flags) {
    long header = Frames.envelope(roster.contexts[member] + 1, number, 0) | Frames.ASK;
    roster
        .peer(member)
        .tell(6, header, log.context.id + 1, flags | (log.isPersistent ? PERSISTENT : 0), 0, 0, 0);
  }

  private @Nullable CallLog logOf(long header, long flags) {
    Context context = engine.matcher(Frames.context(header)).context;
    return context == null ? null : (flags & PERSISTENT) != 0 ? context.prepared : context.calls;
  }

  void onQuestion(Peer peer, long header, long frame) {
    int replyContext = (char) Frames.read(frame, 1);
    long flags = Frames.read(frame, 2) & (PERSISTENT | AUDIT);
    CallLog log = logOf(header, flags);
    if (log == null) {
      return;
    }
    answerDue(log);
    int number = Frames.tag(header);
    if (number - log.started >= 0 && (flags & AUDIT) == 0) {
      log.keep(new CallLog.Question(peer.rank, replyContext, number));
    } else {
      answer(log, peer, replyContext, number, flags);
    }
  }

  /** Has the log's kept questions looked at, once the call that is being placed has begun. */
  void schedule(CallLog log) {
    if (!due.contains(log)) {
      due.add(log);
    }
    engine.noteChores();
  }

  void doChores() {
    while (!due.isEmpty()) {
      answerDue(due.removeLast());
    }
  }

  private void answerDue(CallLog log) {
    for (CallLog.Question kept; (kept = log.takeDue()) != null; ) {
      answer(
          log,
          engine.peer(kept.peer()),
          kept.replyContext(),
          kept.number(),
          log.isPersistent ? PERSISTENT : 0);
    }
  }

  private void answer(CallLog log, Peer peer, int replyContext, int number, long asked) {
    if (log.context.standing.isBroken()) {
      return;
    }
    Collective running = find(log, number);
    CallNote.Signature own = running != null ? running.signature() : log.recall(number);
    long flags =
        asked
            | (log.hasFailed(number) ? FAILED : 0)
            | (running == null && !log.isPersistent ? ENDED : 0);
    long header =
        Frames.envelope(replyContext, number, own == null ? 0 : own.fingerprint()) | Frames.REPLY;
    if (own == null) {
      peer.tell(6, header, 0, 0, flags, log.started, 0);
    } else {
      peer.tell(6, header, own.note(), own.bytes(), flags | KNOWN, log.started, 0);
    }
  }

  void onAnswer(Peer peer, long header, long frame) {
    long flags = Frames.read(frame, 3);
    CallLog log = logOf(header, flags);
    if (log == null) {
      return;
    }
    int number = Frames.tag(header);
    CallNote.Signature theirs =
        (flags & KNOWN) == 0
            ? null
            : new CallNote.Signature(
                Frames.read(frame, 1), Frames.read(frame, 2), Frames.fingerprint(header));
    if ((flags & AUDIT) != 0) {
      log.isAuditing = false;
      // Further ahead, its message may be for a later call with the same tag.
      if ((int) Frames.read(frame, 4) - number <= CallLog.CYCLE) {
        log.convict(peer.rank, number, theirs, (flags & FAILED) != 0);
      }
      return;
    }
    Collective call = find(log, number);
    int member = call == null ? -1 : call.party().roster().rankOf(peer.rank);
    if (call == null || member < 0 || call.fault != null) {
      return;
    }
    String who = call.party().nameOf(member);
    if ((flags & DOOMED) != 0) {
      if (call.absentee() >= 0) {
        fail(call, new Fault(ErrorKind.MISMATCH, "it has failed on " + who));
      }
      return;
    }
    Fault verdict = theirs == null ? null : CallNote.difference(who, theirs, call.signature());
    if (verdict == null && Inquiry.awaitsWord(call, member)) {
      verdict =
          (flags & FAILED) != 0
              ? new Fault(ErrorKind.MISMATCH, "it has failed on " + who)
              : (flags & ENDED) != 0
                  ? new Fault(
                      ErrorKind.MISMATCH,
                      who + " has made another call in its place, or one with other counts")
                  : null;
    }
    if (verdict != null && Inquiry.dependsOn(call, member)) {
      if (call.absentee() >= 0) {
        warnAll(call);
      }
      fail(call, verdict);
    }
  }

  private static void fail(Collective call, Fault verdict) {
    call.fault = verdict;
    call.withdraw();
  }

  private void warnAll(Collective call) {
    Roster roster = call.party().roster();
    for (int member = 0; member < roster.size(); member++) {
      if (roster.jobRank(member) != engine.rank) {
        long header = Frames.envelope(roster.contexts[member] + 1, call.number, 0) | Frames.REPLY;
        roster.peer(member).tell(6, header, 0, 0, DOOMED, 0, 0);
      }
    }
  }

  private static long key(CallLog log, int number) {
    return (long) (log.context.id + (log.isPersistent ? 1 : 0)) << Integer.SIZE
        | Integer.toUnsignedLong(number);
  }

  /** The call with that number, if it is in flight. */
  @SuppressWarnings("ReferenceEquality")
  private @Nullable Collective find(CallLog log, int number) {
    if (log.running == 0) {
      return null;
    }
    Integer limit = indexedUpTo.get(log);
    if (limit == null || number - limit >= 0 || log.isPersistent) {
      reindex(log);
    }
    Collective call = index.get(key(log, number));
    return call != null && call.isPending() && call.log == log && call.number == number
        ? call
        : null;
  }

  private void reindex(CallLog wanted) {
    index.clear();
    indexedUpTo.clear();
    indexedUpTo.put(wanted, wanted.started);
    for (Operation operation : engine.inFlight.snapshot()) {
      if (operation instanceof Collective call && call.log != null) {
        index.put(key(call.log, call.number), call);
        indexedUpTo.put(call.log, call.log.started);
      }
    }
  }

  /** How many calls ago the oldest one in flight began. */
  int oldestAge(CallLog log) {
    int age = 0;
    for (Operation operation : engine.inFlight.snapshot()) {
      if (operation instanceof Collective call && log.equals(call.log)) {
        age = Math.max(age, log.started - call.number);
      }
    }
    return age;
  }
}
