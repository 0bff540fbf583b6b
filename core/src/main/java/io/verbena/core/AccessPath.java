package io.verbena.core;

/** A way to issue an {@link Access} step by step, as room allows. */
interface AccessPath {
  /** How far an access may be issued ahead of what has come back. */
  long AHEAD = 512 << 10;

  /** Issues some more of it, and tells whether there was room for that. */
  boolean step(Access access, Target target, Region region);
}
