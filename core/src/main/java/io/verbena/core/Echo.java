package io.verbena.core;

import java.util.BitSet;
import java.util.function.Predicate;

/**
 * Finds out when all that a rank has sent has arrived, so that messages need no counting: it asks
 * each peer for an answer, in a frame that overtakes nothing. It needs the engine's lock.
 */
final class Echo implements Condition {
  private final Engine engine;
  private final BitSet awaited = new BitSet();
  private long number;

  Echo(Engine engine) {
    this.engine = engine;
  }

  /** Counts those that have begun. */
  long number() {
    return number;
  }

  /** Begins one to some of the job's other ranks, in place of any that is under way. */
  void begin(Predicate<Route> wanted) {
    number++;
    awaited.clear();
    for (int rank = 0; rank < engine.size && engine.downBecause == null; rank++) {
      Peer peer = engine.peerIfLinked(rank);
      if (peer != null && !peer.isLost && peer.route != null && wanted.test(peer.route)) {
        awaited.set(rank);
        peer.tell(Frames.ECHO, number);
      }
    }
  }

  /** An answer holds the question's number, negated. Neither is a move. */
  void onFrame(Peer peer, long word) {
    engine.moves--;
    if (word > 0) {
      peer.tell(Frames.ECHO, -word);
    } else if (word == -number) {
      awaited.clear(peer.rank);
    }
  }

  @Override
  public boolean isMet() {
    return engine.downBecause != null
        || awaited.stream()
            .allMatch(rank -> engine.peerIfLinked(rank) == null || engine.losses.isLost(rank));
  }
}
