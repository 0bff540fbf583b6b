package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.memreg.BufferPool;
import io.verbena.memreg.Host;
import io.verbena.spi.Memory;
import java.io.UncheckedIOException;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Where the ranks of a communicator on one host meet. It lies in the heap of their first rank.
 *
 * <pre>
 * | left (8) | gone (8) | broken (8) | copies (8) | trays (16) ... | sleepers, a bit a rank ... | cells, a line a rank | notes, the same |
 * cell: | meeting (32), mark (32) | a few bytes of data, or where the data is |
 * </pre>
 *
 * Each rank has two cells and uses them in turn: once all are at a meeting, all are done with the
 * one before. It stores the first word last, with release order. Two ranks share one line, so that
 * a meeting costs a single transfer. A note says what its rank was called with, and is read only to
 * explain a mismatch, or to compare mixed elements.
 *
 * <p>Collectives use the board one after another, in the order in which all ranks have started
 * them. As a node it stands among the boards that have one waiting.
 */
final class Board extends Node implements Operation.Owner {
  /** A rank's memory cannot be mapped, as when it has died. */
  static final class Unreachable extends MpiException {
    private static final long serialVersionUID = 1;

    Unreachable(Fault fault) {
      super(fault.kind(), fault.cause());
    }
  }

  private static final int LEFT = 0;
  private static final int GONE = Long.BYTES;
  private static final int BROKEN = 2 * Long.BYTES;
  private static final int COPIES = 3 * Long.BYTES;
  private static final int TRAYS = 4 * Long.BYTES;
  private static final int SLEEPERS = Memory.CACHE_LINE;

  /** Neighbouring lines are fetched in pairs. */
  private static final int LINE_PAIR = 2 * Memory.CACHE_LINE;

  private static final int NOTE_BYTES = Memory.CACHE_LINE / 2;

  /** With the pauses between them, a few microseconds. */
  private static final int LOOKS = 128;

  private static final int TURNS = 4;

  /** After so many meetings of ranks that outnumber cores, each goes back to its own core. */
  private static final int MEETINGS_PER_SPREAD = 64;

  final int rank;
  final int size;

  /** The most data that a cell holds. */
  final int inlineBytes;

  final Roster roster;

  /** The collectives that wait for it, the current one first. */
  final Fifo<Meetings> users = new Fifo<>();

  /** Null unless it has two ranks. */
  final @Nullable Trays trays;

  /** Set while a {@link QuickMeeting} or a {@link Routine} hands over to a plan. */
  boolean hasArrivedEarly;

  /** Set if it could not be made, or is out of step. */
  @Nullable Fault fault;

  private final Engine engine;
  private final Standing standing;
  private final boolean isCrowded;
  private final int cellBytes;
  private final int sleeperWords;
  private final @Nullable Trials trials;
  private final long[] exported = new long[1];
  private BufferPool.@Nullable Buffer memory;
  private @Nullable Runnable spreader;
  private long base;
  private long cells;
  private long notes;
  private int meeting;

  /** The cell of rank 0 for the current meeting. */
  private long current;

  // Copies that peers may read until they are at the next meeting.
  private BufferPool.@Nullable Buffer shown;
  private BufferPool.@Nullable Buffer shownBefore;
  private boolean isGone;

  Board(BlockingCollectives on) {
    engine = on.engine;
    standing = on.context.standing;
    isCrowded = engine.waiting.isCrowded();
    roster = on.party().roster();
    rank = on.party().team().rank();
    size = roster.size();
    cellBytes = size == 2 ? Memory.CACHE_LINE / 4 : Memory.CACHE_LINE / 2;
    inlineBytes = cellBytes - Long.BYTES;
    sleeperWords = Math.ceilDiv(size, Long.SIZE);
    trays = size == 2 ? new Trays(engine, this) : null;
    trials = rank == 0 ? new Trials() : null;
  }

  private long headBytes() {
    return Memory.alignUp(SLEEPERS + (long) sleeperWords * Long.BYTES, LINE_PAIR);
  }

  private long cellsBytes() {
    return Memory.alignUp(2L * size * cellBytes, LINE_PAIR);
  }

  /** The first rank makes it and tells the others where, by messages. */
  void open(BlockingCollectives on) {
    if (rank == 0) {
      long bytes = headBytes() + cellsBytes() + (long) size * LINE_PAIR;
      try {
        memory = engine.pool.take(bytes + LINE_PAIR);
        long address = Memory.alignUp(memory.address(), LINE_PAIR);
        Memory.ALL.asSlice(address, bytes).fill((byte) 0);
        exported[0] = engine.neighbours.export(address, bytes);
      } catch (OutOfMemoryError e) {
        // The others learn it from the zero.
      }
    }
    SpanCollective telling = new SpanCollective(on).call.broadcast(Span.of(exported), 0).operation;
    telling.owner = this;
    telling.launchWithTag(Context.BOARD_TAG);
  }

  @Override
  public void onDone(Operation telling) {
    Fault doom = standing.objectionToCollective(roster);
    if (doom != null) {
      fault = doom;
      return;
    }
    if (telling.fault != null || exported[0] == 0) {
      fault = new Fault(ErrorKind.NO_MEMORY, "rank 0 has no memory for the ranks to meet in");
      return;
    }
    try {
      base = memory != null ? Memory.alignUp(memory.address(), LINE_PAIR) : resolve(0, exported[0]);
    } catch (Unreachable alreadyItsFault) {
      return;
    }
    cells = base + headBytes();
    notes = cells + cellsBytes();
  }

  boolean isOpen() {
    return base != 0;
  }

  long resolve(int owner, long offset) {
    try {
      return engine.neighbours.resolve(roster.jobRank(owner), offset);
    } catch (UncheckedIOException e) {
      String cause = "its memory cannot be mapped: " + e.getMessage();
      int peer = roster.jobRank(owner);
      engine.losses.onLinkBroken(peer, cause);
      Fault loss = new Fault(ErrorKind.PEER_LOST, standing.nameOf(peer) + " is lost: " + cause);
      breakUp(loss);
      throw new Unreachable(loss);
    }
  }

  /**
   * This rank comes to no more meetings. It is about to take back what it has shown, so no meeting
   * may end well for a rank that is still reading that.
   */
  void breakUp(Fault cause) {
    fault = cause;
    if (isOpen()) {
      Memory.getAndSetLong(base + BROKEN, 1);
    }
    engine.noteChores();
  }

  /** If so, this rank soon hears the cause too. */
  boolean isBroken() {
    VarHandle.acquireFence();
    return Memory.getLongAcquire(base + BROKEN) != 0;
  }

  /** Called as a collective starts whose data is long enough to be lent. */
  void onLongCall(long bytes) {
    if (trials != null && isOpen()) {
      boolean copies = trials.onStart(bytes, System.nanoTime());
      trials.onEnd();
      if (copies != prefersCopies()) {
        Memory.putLongRelease(base + COPIES, copies ? 1 : 0);
      }
    }
  }

  /** The first rank's advice. Ranks need not see a change of it at the same meeting. */
  boolean prefersCopies() {
    return Memory.getLongAcquire(base + COPIES) != 0;
  }

  /** Moves on to the next meeting, and gives the room for data in this rank's cell. */
  long begin(BufferPool.@Nullable Buffer copy) {
    meeting++;
    current = cells + (long) (meeting & 1) * cellBytes;
    shownBefore = shown;
    shown = copy;
    return dataOf(rank);
  }

  private long cellOf(int owner) {
    return current + 2L * owner * cellBytes;
  }

  long dataOf(int owner) {
    return cellOf(owner) + Long.BYTES;
  }

  /** Where a rank says where its tray is. */
  long trayWordOf(int owner) {
    return base + TRAYS + (long) owner * Long.BYTES;
  }

  long noteOf(int owner) {
    return notes + (long) owner * LINE_PAIR + (long) (meeting & 1) * NOTE_BYTES;
  }

  void arrive(int mark, long call, long bytes, int fingerprint, int number) {
    long note = noteOf(rank);
    Memory.putLong(note, call);
    Memory.putLong(note + Long.BYTES, bytes);
    Memory.putLong(
        note + 2 * Long.BYTES, (long) fingerprint << 32 | Integer.toUnsignedLong(number));
    Memory.putLongRelease(
        cellOf(rank), (long) meeting << Integer.SIZE | Integer.toUnsignedLong(mark));
  }

  /**
   * Arrives for the log's next call, and ends the meeting if all come soon and agree. Otherwise
   * this rank {@link #hasArrivedEarly}.
   *
   * @param inline a bit for each rank whose data must be in its cell
   */
  boolean meetAtOnce(CallLog log, long call, long bytes, int fingerprint, int flags, long inline) {
    int signature = Meetings.signature(call, bytes, fingerprint, log.started);
    arrive(signature | flags, call, bytes, fingerprint, log.started);
    int looks = patience();
    for (int other = 0; other < size; other++) {
      long mark;
      while ((mark = markOf(other)) < 0 && looks-- > 0) {
        pause();
      }
      if (mark < 0 || !Meetings.isPlain((int) mark, signature, (inline >>> other & 1) != 0)) {
        hasArrivedEarly = true;
        return false;
      }
    }
    onMet();
    log.started++;
    return true;
  }

  /** How often a blocking call may {@link #pause} and look again, before it turns to polling. */
  int patience() {
    if (!engine.mayWatchOnePlace()) {
      return 0;
    }
    return !isCrowded ? LOOKS : Thread.currentThread().isVirtual() ? 0 : TURNS;
  }

  void pause() {
    if (isCrowded) {
      Thread.yield();
    } else {
      Thread.onSpinWait();
    }
  }

  /** A rank's mark as an unsigned number, or -1 if it is not at the meeting yet. */
  long markOf(int owner) {
    long word = Memory.getLongAcquire(cellOf(owner));
    return (int) (word >>> Integer.SIZE) == meeting ? Integer.toUnsignedLong((int) word) : -1;
  }

  /** Called when all are at the meeting. */
  void onMet() {
    if (shownBefore != null) {
      engine.pool.release(shownBefore);
      shownBefore = null;
    }
    for (int word = 0; word < sleeperWords; word++) {
      long address = base + SLEEPERS + (long) word * Long.BYTES;
      if (Memory.getLongAcquire(address) != 0) {
        wake(word, Memory.getAndSetLong(address, 0));
      }
    }
    if (isCrowded && meeting % MEETINGS_PER_SPREAD == 0) {
      spread();
    }
  }

  private void spread() {
    if (!Thread.currentThread().isVirtual()) {
      spreader = spreader != null ? spreader : Host.spreader(rank, size);
      spreader.run();
    }
  }

  private void wake(int word, long sleepers) {
    for (long left = sleepers; left != 0; left &= left - 1) {
      int sleeper = word * Long.SIZE + Long.numberOfTrailingZeros(left);
      if (sleeper != rank) {
        roster.peer(sleeper).tell(Frames.NUDGE, 0);
      }
    }
  }

  /**
   * Asks to be woken when a meeting is complete, and tells whether it had asked already. A rank
   * looks for sleepers without a fence, so one that has only just asked must look again soon.
   */
  boolean announceSleep() {
    if (!isOpen()) {
      return true;
    }
    long address = base + SLEEPERS + (long) (rank / Long.SIZE) * Long.BYTES;
    long bit = 1L << rank;
    return (Memory.getAndBitwiseOrLong(address, bit) & bit) != 0;
  }

  /** This rank has no more use for it. */
  void leave() {
    if (isOpen()) {
      Memory.getAndAddLong(base + LEFT, 1);
    }
  }

  /** Frees what no rank can read any more, and tells whether that is all. */
  boolean tryFree() {
    if (!isOpen()) {
      return true;
    }
    if (!isGone && Memory.getLongAcquire(base + LEFT) == size) {
      isGone = true;
      if (shown != null) {
        engine.pool.release(shown);
      }
      if (shownBefore != null) {
        engine.pool.release(shownBefore);
      }
      if (trays != null) {
        trays.free();
      }
      Memory.getAndAddLong(base + GONE, 1);
    }
    if (isGone && memory != null && Memory.getLongAcquire(base + GONE) == size) {
      engine.pool.release(memory);
      memory = null;
    }
    return isGone && memory == null;
  }
}
