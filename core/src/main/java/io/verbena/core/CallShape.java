package io.verbena.core;

import io.verbena.Reduction;
import io.verbena.Span;
import io.verbena.collectives.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The calls that one {@link Routine} serves: those that differ from its model in nothing but where
 * their spans lie. Blocks must be the very same.
 */
@SuppressWarnings("ReferenceEquality") // Spans, blocks and operations are immutable.
final class CallShape {
  private final Routine routine;
  private @Nullable Kind kind;
  private int root;
  private @Nullable Reduction op;
  private @Nullable Object data;
  private @Nullable Object result;
  private boolean fillsResult;

  // The memory that the routine touches.
  private @Nullable Span dataMemory;
  private @Nullable Span resultMemory;

  // What is about to replace them.
  private @Nullable Span nextData;
  private @Nullable Span nextResult;

  CallShape(Routine routine) {
    this.routine = routine;
  }

  void model(CollectiveCall call, Side dataSide, Side resultSide) {
    kind = call.kind;
    root = call.root;
    op = call.op;
    data = call.data;
    result = call.result;
    fillsResult = resultSide.isFilled;
    dataMemory = dataSide.whole();
    resultMemory = resultSide.whole();
  }

  /** Whether the routine can run that call. If so, it is pointed at the call's buffers. */
  boolean admits(CollectiveCall call, Lifetimes lifetimes) {
    return call.kind == kind
        && call.root == root
        && call.op == op
        && ((call.data == data && call.result == result) || tryToMove(call.data, call.result))
        && (dataMemory == null || lifetimes.objectionTo(dataMemory) == null)
        && (resultMemory == null || lifetimes.objectionTo(resultMemory) == null);
  }

  private boolean tryToMove(@Nullable Object newData, @Nullable Object newResult) {
    if (!isLike(data, newData)
        || !isLike(result, newResult)
        || (data == result) != (newData == newResult)) {
      return false;
    }
    Span from = (Span) newData;
    Span to = (Span) newResult;
    if (to != null
        && ((fillsResult && !to.isWritableTarget())
            || (from != null && from != to && from.overlaps(to)))) {
      return false;
    }
    nextData = from;
    nextResult = to;
    routine.repoint();
    dataMemory = replacementOf(dataMemory);
    resultMemory = replacementOf(resultMemory);
    data = newData;
    result = newResult;
    return true;
  }

  private static boolean isLike(@Nullable Object model, @Nullable Object other) {
    return model == null
        ? other == null
        : model instanceof Span one
            && other instanceof Span two
            && one.datatype() == two.datatype()
            && one.bytes() == two.bytes();
  }

  private @Nullable Span replacementOf(@Nullable Span span) {
    return span == null ? null : span == data ? nextData : nextResult;
  }

  void repoint(Place place) {
    Span next = replacementOf(place.span);
    if (next != null) {
      place.set(next, place.position, place.bytes);
    }
  }
}
