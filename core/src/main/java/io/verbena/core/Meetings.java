package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import io.verbena.memreg.BufferPool;
import io.verbena.spi.Memory;
import org.jspecify.annotations.Nullable;

/**
 * One collective's turn at a {@link Board}. If the collective fails, this stays behind and sees it
 * through, so that the other ranks fail too and all remain in step.
 *
 * <pre>
 * mark: | hash of the call (20) | fingerprint (8) | alone, or on a tray | failed | lent | inline |
 * </pre>
 */
final class Meetings extends Node {
  static final int INLINE = 1;

  /** The rank must know when the others are done with what it shows. */
  private static final int LENT = 2;

  private static final int FAILED = 4;

  /** The cell holds one part, which is not the first. */
  private static final int ALONE = 8;

  /** Without {@link #INLINE}: the cell holds the tray, and above that bit where its bytes start. */
  private static final int ON_TRAY = ALONE;

  private static final int FINGERPRINT_SHIFT = 4;
  private static final int CALL_SHIFT = FINGERPRINT_SHIFT + Byte.SIZE;

  // From these sizes on, a last meeting costs less than a copy.
  private static final long LEND_FROM = 4 << 10;
  private static final long LEND_FROM_IF_CROWDED = 32 << 10;

  private static final long TRAY_FROM = 2 << 10;

  /** A larger copy is not kept until the communicator's next collective. */
  private static final long KEEP_LIMIT = 64 << 10;

  private final Engine engine;
  private final Board board;
  private final Context context;

  /** Null once it has failed. */
  private @Nullable Collective user;

  private long call;
  private long bytes;
  private int number;
  private int fingerprint;
  private int signature;

  /** How many ranks were seen at the meeting; negative if this rank is not at one. */
  private int seen = -1;

  /** The flags of all ranks at the last meeting, and the first rank that was at odds, or -1. */
  private int flags;

  private int odd;

  /** Where part 0 of what this rank has shown lies, or would lie. */
  private long ownOrigin;

  private boolean isLeaving;
  private boolean owesFailure;

  Meetings(Collective user, Board board) {
    engine = user.engine;
    context = user.on.context;
    this.user = user;
    this.board = board;
  }

  /**
   * @param number the call's place in the order, in case ranks have disagreed on one without a
   *     meeting
   */
  static int signature(long call, long bytes, int fingerprint, int number) {
    int hash =
        (int)
            ((((call + number * 0x2545f4914f6cdd1dL) * 0x9e3779b97f4a7c15L + bytes)
                    * 0xbf58476d1ce4e5b9L)
                >>> Integer.SIZE);
    return (hash & (-1 << CALL_SHIFT)) | ((fingerprint & 0xff) << FINGERPRINT_SHIFT);
  }

  void enter(Collective made) {
    call = made.note;
    number = made.number;
    bytes = made.agreedBytes;
    fingerprint = made.fingerprint;
    signature = signature(call, bytes, fingerprint, number);
    flags = 0;
    odd = -1;
    isLeaving = false;
    if (bytes >= lendFrom() && board.users.isEmpty()) {
      board.onLongCall(bytes);
    }
    board.users.add(this);
    if (board.hasArrivedEarly) {
      board.hasArrivedEarly = false;
      ownOrigin = board.dataOf(board.rank);
      seen = 0;
    }
  }

  /** Whether it is this collective's turn, and the rank is not at a meeting yet. */
  boolean mayShow() {
    return seen < 0 && board.users.first() == this && board.isOpen();
  }

  void showNothing() {
    board.begin(null);
    arrive(0);
  }

  /**
   * The flags for showing bytes in the cell itself; zero if they do not fit, or the others could
   * not find their parts there.
   *
   * @param start how far they lie from part 0 of their area
   */
  int inlineFlags(long length, long start, boolean isOnePart) {
    if (length > board.inlineBytes || (start != 0 && !isOnePart)) {
      return 0;
    }
    return start == 0 ? INLINE : INLINE | ALONE;
  }

  /** Whether a mark is of the same call, and asks for no further meeting. */
  static boolean isPlain(int mark, int signature, boolean mustBeInline) {
    return (mark & ~(INLINE | ALONE)) == signature && (!mustBeInline || (mark & INLINE) != 0);
  }

  /** Where a rank that shows bytes in its cell has the one that lies so far from part 0. */
  static long inCell(Board board, int owner, long start) {
    return board.dataOf(owner) + (start == 0 || (board.markOf(owner) & ALONE) != 0 ? 0 : start);
  }

  void showInline(Place place, long start, int inlineFlags) {
    long cell = board.begin(null);
    ownOrigin = cell - start;
    place.read(0, cell, place.bytes);
    arrive(inlineFlags);
  }

  /** What a place is exported as, or zero if it is better copied, or must be. */
  long exportToLend(Place place) {
    return place.address != 0 && place.bytes >= lendFrom() && !board.prefersCopies()
        ? engine.neighbours.export(place.address, place.bytes)
        : 0;
  }

  private long lendFrom() {
    return engine.waiting.isCrowded() ? LEND_FROM_IF_CROWDED : LEND_FROM;
  }

  /** Shows a copy of a place on one of the {@link Trays}, if it can. This rank must not read it. */
  boolean showOnTray(Place place, long start) {
    Trays trays = board.trays;
    boolean suits = place.bytes >= TRAY_FROM && place.bytes <= Trays.BYTES;
    int tray = trays != null && suits ? trays.take() : Trays.NONE;
    if (trays == null || tray == Trays.NONE) {
      return false;
    }
    place.read(0, trays.addressOf(tray), place.bytes);
    Memory.putLong(board.begin(null), start << 1 | tray);
    arrive(ON_TRAY);
    return true;
  }

  private boolean isOnTray(int owner) {
    return (board.markOf(owner) & (INLINE | ON_TRAY)) == ON_TRAY;
  }

  /**
   * Shows a place by its address, or that of a copy.
   *
   * @param lent what {@link #exportToLend} gave, if it stays unchanged until the next meeting
   */
  void show(Place place, long start, long holeStart, long holeEnd, long lent) {
    long exported = lent;
    BufferPool.Buffer copy = null;
    long address = place.address;
    if (exported == 0) {
      copy = engine.pool.take(place.bytes + 2L * Memory.CACHE_LINE);
      address = Memory.alignUp(copy.address(), Memory.CACHE_LINE);
      place.read(0, address, holeStart);
      place.read(holeEnd, address + holeEnd, place.bytes - holeEnd);
      exported = engine.neighbours.export(address, place.bytes);
    }
    ownOrigin = address - start;
    Memory.putLong(board.begin(copy), exported - start);
    arrive(copy == null || place.bytes > KEEP_LIMIT ? LENT : 0);
  }

  private void arrive(int ownFlags) {
    board.arrive(signature | ownFlags, call, bytes, fingerprint, number);
    seen = 0;
    flags = 0;
  }

  /** Where a rank has shown the byte that lies so far from part 0. */
  long addressOf(int owner, long start) {
    if (owner == board.rank) {
      return ownOrigin + start;
    }
    if ((board.markOf(owner) & INLINE) != 0) {
      return inCell(board, owner, start);
    }
    long cell = Memory.getLong(board.dataOf(owner));
    return isOnTray(owner)
        ? requireNonNull(board.trays).addressOf((int) cell & 1) + start - (cell >> 1)
        : board.resolve(owner, cell + start);
  }

  private boolean allAreThere() {
    for (; seen < board.size; seen++) {
      long mark = board.markOf(seen);
      if (mark < 0) {
        return false;
      }
      flags |= (int) mark;
      boolean isAlike = (((int) mark ^ signature) & ~(INLINE | ALONE | LENT)) == 0;
      if ((!isAlike || Checks.isMixed(fingerprint)) && odd < 0 && isAtOdds((int) mark)) {
        odd = seen;
      }
    }
    return !board.isBroken();
  }

  /**
   * The first rank that is not at this rank's meeting, or -1. Rank 0 is due until the board opens.
   */
  int absentee() {
    if (!board.isOpen()) {
      return board.rank == 0 ? -1 : 0;
    }
    return seen < 0 || allAreThere() || seen == board.size ? -1 : seen;
  }

  /** All of it, of which the mark holds only the end. */
  private int fingerprintOf(int rank) {
    return (int) (Memory.getLong(board.noteOf(rank) + 2 * Long.BYTES) >>> Integer.SIZE);
  }

  /** Any two ranks that differ are seen to by all, so that all fail at the same meeting. */
  private boolean isAtOdds(int mark) {
    if ((mark & FAILED) != 0 || (mark ^ signature) >>> CALL_SHIFT != 0) {
      return true;
    }
    int theirs = fingerprintOf(seen);
    int known = fingerprint;
    for (int earlier = 0; known == Checks.UNTYPED && earlier < seen; earlier++) {
      known = fingerprintOf(earlier);
    }
    return theirs != known && !Checks.isUntyped(theirs, known);
  }

  /** Whether the meeting is over, and went well. If it has to wait, the collective is resumed. */
  boolean hasMet() {
    Collective collective = requireNonNull(user);
    if (board.fault != null) {
      collective.fault = board.fault;
      return false;
    }
    if (seen < 0 || !(allAreThere() || (!collective.outlivesCall && spin()))) {
      engine.boards.watch(board);
      return false;
    }
    seen = -1;
    board.onMet();
    if (odd >= 0 && isAheadOfTheOdd()) {
      odd = -1;
      engine.boards.watch(board);
      return false;
    }
    if (odd >= 0) {
      collective.fault = explain();
    } else if (board.trays != null && isOnTray(1 - board.rank)) {
      board.trays.keep((int) Memory.getLong(board.dataOf(1 - board.rank)) & 1);
    }
    return odd < 0;
  }

  /**
   * Whether some ranks are at an earlier call, which this rank has made without a meeting, and none
   * at a later one. Those fail, and this one waits for them at the next meeting.
   */
  private boolean isAheadOfTheOdd() {
    boolean isAhead = false;
    for (int rank = 0; rank < board.size; rank++) {
      int lead = number - numberOf(rank);
      if (lead < 0) {
        odd = rank;
        return false;
      }
      isAhead |= lead > 0;
    }
    return isAhead;
  }

  private int numberOf(int rank) {
    return (int) Memory.getLong(board.noteOf(rank) + 2 * Long.BYTES);
  }

  private boolean spin() {
    for (int look = board.patience(); look > 0; look--) {
      board.pause();
      if (allAreThere()) {
        return true;
      }
    }
    return false;
  }

  private Fault explain() {
    int mark = (int) board.markOf(odd);
    if ((mark & FAILED) != 0) {
      return new Fault(ErrorKind.MISMATCH, "it has failed on rank " + odd);
    }
    if (numberOf(odd) != number) {
      return new Fault(
          ErrorKind.MISMATCH,
          "rank " + odd + " has made another call in its place, and has gone on");
    }
    long note = board.noteOf(odd);
    CallNote.Signature theirs =
        new CallNote.Signature(
            Memory.getLong(note), Memory.getLong(note + Long.BYTES), fingerprintOf(odd));
    CallNote.Signature own = new CallNote.Signature(call, bytes, fingerprint);
    Fault difference = CallNote.difference("rank " + odd, theirs, own);
    if (difference != null) {
      return difference;
    }
    return new Fault(
        ErrorKind.TYPE,
        "rank " + odd + " has " + theirs.amount() + " where this rank has " + own.amount());
  }

  /** Ends the turn, after a last meeting if any rank has lent memory. */
  boolean mayLeave() {
    if (!isLeaving && (flags & LENT) != 0) {
      isLeaving = true;
      showNothing();
    }
    if (isLeaving && !hasMet()) {
      return false;
    }
    board.users.remove(this);
    return true;
  }

  /**
   * @param hasMeetingAhead whether the plan has one besides any that the collective is stuck at
   */
  void abandon(boolean hasMeetingAhead, boolean isStuckAtMeeting) {
    user = null;
    owesFailure = hasMeetingAhead || (isStuckAtMeeting && seen < 0);
    context.retain();
    engine.boards.watch(board);
  }

  /** Called for the first in line. Gives false if it has to wait. */
  boolean resume() {
    if (board.fault == null && (!board.isOpen() || (seen >= 0 && !allAreThere()))) {
      return false;
    }
    if (user != null) {
      user.advance();
    } else {
      seeThrough();
    }
    return true;
  }

  private void seeThrough() {
    if (seen >= 0 && board.fault == null) {
      seen = -1;
      board.onMet();
    }
    if (board.fault == null && odd < 0 && !isLeaving && (owesFailure || (flags & LENT) != 0)) {
      isLeaving = true;
      board.begin(null);
      arrive(FAILED);
    } else {
      board.users.remove(this);
      context.release();
    }
  }
}
