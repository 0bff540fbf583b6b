package io.verbena.collectives;

/** One step of a {@link Plan}. Slices that its action does not name are empty. Immutable. */
public record Step(Action action, int peer, Slice from, Slice with, Slice to) {
  /** Messages between two ranks match in the order of their steps. */
  public enum Action {
    /** Starts sending {@code from}, which must not change until the next {@link #WAIT}. */
    SEND,
    /** Starts receiving into {@code to}, which must not be touched until the next WAIT. */
    RECEIVE,
    /**
     * Waits for all sends and receives. A send may wait for its receive. Ends every plan of them.
     */
    WAIT,
    /** Copies {@code from} to {@code to}. They are apart, or the same memory. */
    COPY,
    /**
     * Sets {@code to = from op with}, where {@code from} stands for the lower ranks. {@code to} is
     * scratch, and apart from each of the two or the same memory.
     */
    REDUCE,
    /**
     * For a team that shares memory: shows {@code from}, but for its parts in {@code with}, and
     * waits until every rank is at the same meeting. What a rank has shown may be read, and must
     * not change, until the next meeting or the end of the plan. It may be a copy or the memory
     * itself, except that {@link Area#DATA} in place is always a copy. Whoever runs the plan adds a
     * last meeting if one is needed. A plan has either meetings or messages.
     */
    MEET
  }
}
