package io.verbena;

/** What a program can promise about an epoch of a {@link Window}. Any thread may use them. */
public enum Assertion {
  /** For locks: no rank holds or asks for a conflicting lock, so none needs to be taken. */
  NO_CHECK,
  /** For fences: no access follows. One that does is refused. */
  NO_SUCCEED
}
