package io.verbena.core;

/** A result for memory of a confined arena, which waits until that arena's thread asks for it. */
interface LateResult {
  boolean isOwnerHere();

  /** Lets go of what is held; if it is wanted, the owner is here to take it. */
  void land(boolean wanted);
}
