package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * A rank's collectives on one communicator, in the order that all ranks share. It gives each a tag
 * that holds a hash of the call, so the messages of ranks that disagree never match. Such ranks end
 * up waiting, or leave messages behind, and {@link Inquiries} then finds out why from this log.
 *
 * <pre>
 * tag: | 0 | persistent (1) | number (18) | hash (12) |
 * </pre>
 */
final class CallLog {
  static final int HASH_MODULUS = 4093;

  /** After so many calls the tags come round again. */
  static final int CYCLE = 1 << 18;

  private static final int HASH_BITS = 12;
  private static final int PERSISTENT = 1 << 30;
  private static final int KEPT = 16;
  private static final int WORDS = 3;
  private static final int CARE_INTERVAL = CYCLE / 4;

  /** A peer's question about a call that this rank has not come to yet. */
  record Question(int peer, int replyContext, int number) {}

  final Context context;
  final boolean isPersistent;

  /** How many calls have their place. */
  int started;

  /** How many are in flight. */
  int running;

  /** Whether a peer is being asked about a message that no call has taken. */
  boolean isAuditing;

  private final Engine engine;
  private long[] recent = {};
  private int nextCare;
  private int lastFailure;
  private @Nullable PriorityQueue<Question> questions;

  /** The tags of the calls that have failed here, by their numbers. */
  private @Nullable Map<Integer, Integer> failed;

  /** What an audit has found, for the next call to report. */
  private @Nullable Fault finding;

  CallLog(Engine engine, Context context, boolean isPersistent) {
    this.engine = engine;
    this.context = context;
    this.isPersistent = isPersistent;
  }

  int tagOf(int number, int hash) {
    return (isPersistent ? PERSISTENT : 0) | (number & (CYCLE - 1)) << HASH_BITS | hash;
  }

  /** How many calls ago the one with that tag would be, had it been made. */
  private int age(int tag) {
    return (started - (tag >>> HASH_BITS)) & (CYCLE - 1);
  }

  private boolean owns(int tag) {
    return tag >= 0 && (tag >= PERSISTENT) == isPersistent;
  }

  /** Gives the next call its number. If it also gives a fault, that call must fail with it. */
  @Nullable Fault place(Collective call) {
    Fault objection = null;
    if (started - nextCare >= 0) {
      objection = takeCare();
    }
    if (running == 0 && !isAuditing && !isPersistent) {
      audit();
    }
    call.number = started;
    append(call.note, call.agreedBytes, call.fingerprint);
    return objection;
  }

  /** Whether the next call needs nothing but {@link #append}. */
  boolean isUneventful() {
    return started - nextCare < 0;
  }

  void append(long note, long bytes, int fingerprint) {
    int at = WORDS * (started & (KEPT - 1));
    recent[at] = (long) started++ << Integer.SIZE | fingerprint << 1 | 1;
    recent[at + 1] = note;
    recent[at + 2] = bytes;
  }

  /** The slow side of {@link #place}: the first time, now and then, and when asked for. */
  private @Nullable Fault takeCare() {
    nextCare = started + CARE_INTERVAL;
    if (recent.length == 0) {
      recent = new long[WORDS * KEPT];
    }
    if (failed != null && !isPersistent) {
      failed.entrySet().removeIf(this::forgetIfOld);
    }
    if (questions != null && !questions.isEmpty()) {
      nextCare = started;
      engine.inquiries.schedule(this);
    }
    Fault objection = finding;
    finding = null;
    if (objection == null
        && running > 0
        && !isPersistent
        && engine.inquiries.oldestAge(this) > CYCLE - CARE_INTERVAL) {
      return new Fault(
          ErrorKind.NO_MEMORY,
          "a collective that began over "
              + (CYCLE - CARE_INTERVAL)
              + " calls ago is not complete: wait for it");
    }
    return objection;
  }

  private boolean forgetIfOld(Map.Entry<Integer, Integer> call) {
    boolean isOld = started - call.getKey() > CARE_INTERVAL;
    if (isOld) {
      context.collectives.setAbandoned(call.getValue(), false);
    }
    return isOld;
  }

  void noteFailure(int number, int tag) {
    failed = failed != null ? failed : new HashMap<>();
    failed.put(number, tag);
    lastFailure = number;
    finding = null;
  }

  /** Whether the program has been told of trouble at that call, or at a later one. */
  private boolean hasFailedSince(int number) {
    return failed != null && !failed.isEmpty() && (lastFailure - number >= 0 || hasFailed(number));
  }

  boolean hasFailed(int number) {
    return failed != null && failed.containsKey(number);
  }

  /** Null if it is too long ago. */
  CallNote.@Nullable Signature recall(int number) {
    int at = WORDS * (number & (KEPT - 1));
    return recent.length == 0
            || (int) (recent[at] >> Integer.SIZE) != number
            || (recent[at] & 1) == 0
        ? null
        : new CallNote.Signature(recent[at + 1], recent[at + 2], (int) recent[at] >>> 1);
  }

  void keep(Question question) {
    questions =
        questions != null
            ? questions
            : new PriorityQueue<>((one, other) -> one.number() - other.number());
    questions.add(question);
    nextCare = started;
  }

  /** A kept question that can be answered now, or null. */
  @Nullable Question takeDue() {
    Question first = questions == null ? null : questions.peek();
    return first != null && first.number() - started < 0
        ? requireNonNull(questions).remove()
        : null;
  }

  /** With nothing in flight, a message for an earlier call is one that the call did not expect. */
  private void audit() {
    Arrival oldest = context.collectives.oldest();
    if (oldest != null
        && owns(oldest.tag())
        && age(oldest.tag()) != 0
        && age(oldest.tag()) < CYCLE / 2
        && !dropIfReported(oldest)) {
      isAuditing = engine.inquiries.audit(this, oldest.source, started - age(oldest.tag()));
    }
  }

  /** Drops the messages of a call whose failure has been reported, here or by their sender. */
  private boolean dropIfReported(Arrival message) {
    int tag = message.tag();
    boolean isReported =
        hasFailedSince(started - age(tag)) || context.collectives.hasNotice(message.source, tag);
    if (isReported) {
      engine.discardAll(context.collectives, tag);
    }
    return isReported;
  }

  /** The sender of a stray message has confirmed that it is for that call. */
  void convict(int peer, int number, CallNote.@Nullable Signature theirs, boolean isReported) {
    Arrival oldest = context.collectives.oldest();
    if (oldest != null && oldest.source == peer && started - age(oldest.tag()) == number) {
      int tag = oldest.tag();
      engine.discardAll(context.collectives, tag);
      if (!isReported && !hasFailedSince(number)) {
        noteFailure(number, tag);
        finding = stray(peer, number, theirs);
        nextCare = started;
      }
    }
  }

  private Fault stray(int peer, int number, CallNote.@Nullable Signature theirs) {
    String who = engine.circles.nameOf(peer);
    CallNote.Signature own = recall(number);
    Fault difference = own == null || theirs == null ? null : CallNote.difference(who, theirs, own);
    return new Fault(
        ErrorKind.MISMATCH,
        "the ranks have disagreed on %scollective number %d of %s%s: %s"
            .formatted(
                isPersistent ? "persistent " : "",
                number + 1,
                context.id == Contexts.WORLD_MESSAGES ? "the world" : "a communicator",
                number - started >= 0
                    ? ", which this rank has not called"
                    : own == null ? "" : ", here " + CallNote.describe(own.note()),
                difference != null
                    ? difference.cause().replace(" is in ", " was in ")
                    : who + " has sent data that this rank did not expect"));
  }

  /** At the rank's end: a disagreement that no call has reported, or null. */
  @Nullable Fault unreported() {
    for (Arrival message : context.collectives.arrivals()) {
      int tag = message.tag();
      int age = age(tag);
      int number = started - (age < CYCLE / 2 ? age : age - CYCLE);
      if (finding == null
          && owns(tag)
          && !hasFailedSince(number)
          && !context.collectives.hasNotice(message.source, tag)) {
        finding = stray(message.source, number, null);
      }
    }
    return finding;
  }
}
