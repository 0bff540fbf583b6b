package io.verbena;

/**
 * How a reduction combines two values: a predefined {@link Op} or a {@link UserOp}. Immutable: any
 * thread may use it.
 */
public sealed interface Reduction permits Op, UserOp {
  /** If not, values are combined in rank order. */
  boolean isCommutative();
}
