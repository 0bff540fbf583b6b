package io.verbena.bench;

import io.verbena.Epoch;

/** An exclusive lock that nobody else wants, a put, and the unlock that completes it. */
final class LockPut extends Put {
  LockPut(Workbench bench) {
    super(bench);
  }

  @Override
  boolean locksInEachStep() {
    return true;
  }

  @Override
  public void step() {
    if (leads) {
      try (Epoch _ = window.lockExclusive(peer)) {
        window.put(message, peer, 0);
      }
    }
  }
}
