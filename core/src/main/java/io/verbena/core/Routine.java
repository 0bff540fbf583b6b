package io.verbena.core;

import io.verbena.collectives.Step;
import io.verbena.core.pack.Reducer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The fast path of a small blocking collective: the steps of its plan, with all that a like call
 * has checked and worked out. It does just what the {@link Collective} would do if nothing were in
 * the way, and at the first step that has to wait, or finds anything unusual, leaves it the rest.
 */
final class Routine {
  /** What {@link #run} gives when no step is left. */
  static final int DONE = -1;

  /** Its scratch lies above what reducing and copying use of the engine's. */
  static final int SCRATCH_START = 16 << 10;

  /** Where a step reads or writes. */
  static final class Operand {
    final Place place = new Place();

    /** The rank in whose cell of the board it lies, or -1. */
    int owner;

    /** How far it lies from part 0 of what that rank shows. */
    long start;
  }

  /** One step. */
  static final class Move {
    final Operand from = new Operand();
    final Operand with = new Operand();
    final Operand to = new Operand();
    Step.Action action = Step.Action.WAIT;
    int step;
    int peer;

    /** Without the tag. */
    long envelope;
  }

  final CallShape shape = new CallShape(this);

  // As in Collective.
  long note;
  long agreedBytes;
  int fingerprint;
  int hash;

  /** Null if its plan has messages. */
  @Nullable Board board;

  /** How it shows its data at the meeting, as flags of {@link Meetings}. */
  int showing;

  /** A bit for each rank whose cell it reads. */
  long owners;

  Reducer.@Nullable Kernel kernel;
  boolean unifies;

  /** The step after its last move: {@link #DONE}, or one that it never takes itself. */
  int end;

  long bytes;

  /** If not, it only keeps its calls from being learnt again. */
  boolean isUsable;

  private final Engine engine;
  private final CallLog log;
  private final Matcher strays;
  private final Roster roster;
  private Move[] moves = {};
  private int count;

  Routine(Party party) {
    roster = party.roster();
    engine = roster.engine();
    log = party.context().calls;
    strays = party.context().collectives;
  }

  void clear() {
    for (int index = 0; index < count; index++) {
      moves[index].from.place.span = null;
      moves[index].with.place.span = null;
      moves[index].to.place.span = null;
    }
    count = 0;
    owners = 0;
  }

  Move add(Step.Action action, int step) {
    if (count == moves.length) {
      moves = Arrays.copyOf(moves, count + 1);
      moves[count] = new Move();
    }
    Move move = moves[count++];
    move.action = action;
    move.step = step;
    return move;
  }

  /** Hands each of its places to the shape, which has been given other buffers. */
  void repoint() {
    for (int index = 0; index < count; index++) {
      shape.repoint(moves[index].from.place);
      shape.repoint(moves[index].with.place);
      shape.repoint(moves[index].to.place);
    }
  }

  /** Gives the step at which the plan must go on, or {@link #DONE}. */
  int run() {
    if (!isUsable || engine.isTroubled || engine.downBecause != null || !log.isUneventful()) {
      return 0;
    }
    Board meeting = board;
    return meeting != null ? runAt(meeting) : runMessages();
  }

  private int runMessages() {
    if (!strays.isEmpty()) {
      return 0;
    }
    long tag = Frames.envelope(0, log.tagOf(log.started, hash), 0);
    for (int index = 0; index < count; index++) {
      Move move = moves[index];
      if (move.action == Step.Action.SEND) {
        if (!roster.peer(move.peer).trySend(move.envelope | tag, move.from.place)) {
          return move.step;
        }
      } else if (move.action != Step.Action.RECEIVE) {
        compute(move);
      } else if (!engine.mayWatchOnePlace()
          || !roster.peer(move.peer).tryReceive(move.envelope | tag, move.to.place)) {
        return move.step;
      }
    }
    if (end == DONE) {
      log.append(note, agreedBytes, fingerprint);
      engine.afterSend(bytes);
    }
    return end;
  }

  private int runAt(Board meeting) {
    if (!meeting.users.isEmpty() || meeting.fault != null || meeting.hasArrivedEarly) {
      return 0;
    }
    long cell = meeting.begin(null);
    if (showing != 0) {
      Place shown = moves[0].from.place;
      shown.read(0, cell, shown.bytes);
    }
    if (!meeting.meetAtOnce(log, note, agreedBytes, fingerprint, showing, owners)) {
      return 0;
    }
    for (int index = 1; index < count; index++) {
      Move move = moves[index];
      locate(move.from, meeting);
      locate(move.with, meeting);
      compute(move);
    }
    return DONE;
  }

  private static void locate(Operand operand, Board meeting) {
    if (operand.owner >= 0) {
      operand.place.address = Meetings.inCell(meeting, operand.owner, operand.start);
    }
  }

  private void compute(Move move) {
    Place to = move.to.place;
    Reducer.Kernel predefined = kernel;
    if (move.action == Step.Action.COPY || predefined == null) {
      move.from.place.copyTo(0, to, to.bytes, engine);
    } else {
      Combiner.apply(predefined, move.from.place, move.with.place, to, unifies, engine);
    }
  }
}
