package io.verbena.core;

import io.verbena.collectives.Slice;
import io.verbena.collectives.Step;
import java.util.List;

/** Turns the plan of a collective that has just run into the moves of a {@link Routine}. */
final class Lesson {
  private Lesson() {}

  /** Tells whether the routine can take each step that it has been given. */
  static boolean write(SpanCollective model, Routine routine) {
    List<Step> steps = model.plan().steps();
    routine.end = Routine.DONE;
    for (int index = 0; index < steps.size(); index++) {
      Step step = steps.get(index);
      if (step.action() == Step.Action.RECEIVE && model.holdsUpSend(index)) {
        routine.end = index;
        return index > 0;
      }
      boolean isIdle =
          step.action() == Step.Action.WAIT
              || (step.action() == Step.Action.COPY && !model.keeps(step.to()));
      if (!isIdle && !write(model, step, routine.add(step.action(), index), routine)) {
        return false;
      }
    }
    return true;
  }

  private static boolean write(
      SpanCollective model, Step step, Routine.Move move, Routine routine) {
    move.peer = step.peer();
    move.from.owner = -1;
    move.with.owner = -1;
    return switch (step.action()) {
      case SEND -> message(model, step.from(), move.from, step.peer(), move);
      case RECEIVE -> message(model, step.to(), move.to, model.party().team().rank(), move);
      case MEET -> {
        routine.showing = step.from().isEmpty() ? 0 : model.findShown(step, move.from.place);
        yield move.step == 0 && (step.from().isEmpty() || routine.showing != 0);
      }
      default -> computation(model, step, move, routine);
    };
  }

  private static boolean message(
      SpanCollective model, Slice slice, Routine.Operand operand, int receiver, Routine.Move move) {
    int fingerprint = model.findMessage(slice, operand.place);
    move.envelope = model.envelopeTo(receiver, 0, fingerprint);
    return !Checks.isMixed(fingerprint);
  }

  private static boolean computation(
      SpanCollective model, Step step, Routine.Move move, Routine routine) {
    Place to = model.find(step.to(), move.to.place);
    boolean isNear = source(model, step.from(), move.from, to.bytes, routine);
    if (step.action() == Step.Action.COPY) {
      to.bytes = Math.min(to.bytes, move.from.place.bytes);
      return isNear;
    }
    return isNear && source(model, step.with(), move.with, to.bytes, routine);
  }

  private static boolean source(
      SpanCollective model, Slice slice, Routine.Operand operand, long bytes, Routine routine) {
    if (slice.owner() == Slice.OWN) {
      model.find(slice, operand.place);
      return true;
    }
    operand.owner = slice.owner();
    operand.start = model.startOf(slice);
    operand.place.set(0, bytes);
    routine.owners |= 1L << slice.owner();
    return slice.owner() < Long.SIZE && routine.board != null && bytes <= routine.board.inlineBytes;
  }
}
