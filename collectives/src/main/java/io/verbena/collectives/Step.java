package io.verbena.collectives;

/**
 * One step of a {@link Plan}, on the parts from {@code firstPart} up to {@code endPart} of the
 * data. Immutable.
 */
public record Step(Action action, int peer, int firstPart, int endPart) {
  /** Sends and receives only start; they are complete after the next {@link #WAIT}. */
  public enum Action {
    SEND,
    RECEIVE,
    /** Receives a peer's values of these parts into scratch space. One at a time is under way. */
    RECEIVE_OPERAND,
    WAIT,
    /** Combines the scratch space into these parts. */
    REDUCE
  }
}
