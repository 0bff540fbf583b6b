package io.verbena.collectives;

/**
 * Reductions of whole vectors over doubling distances, in rank order. Here q is the greatest power
 * of two up to p.
 *
 * <pre>
 *            rounds                         bytes
 * allreduce  log q; up to 2 more if q &lt; p   (q log q + 2 (p-q)) n
 * scan       ⌈log p⌉                        the sum of (p-d) n for d = 1, 2, 4 ... below p
 * exscan     1 + a scan of p-1              (p-1) n + a scan of p-1
 * </pre>
 */
final class RecursiveDoubling {
  private RecursiveDoubling() {}

  /** The first ranks pair up, and one of each pair stands for both, to leave a power of two. */
  static void allReduce(Builder plan, Slice input, Slice result) {
    int rank = plan.rank;
    int active = Integer.highestOneBit(plan.size);
    int pairs = plan.size - active;
    boolean isPaired = rank < 2 * pairs;
    if (isPaired && rank % 2 == 1) {
      plan.send(rank - 1, input);
      plan.await();
      plan.receive(rank - 1, result);
      plan.await();
      return;
    }
    Slice partial = isPaired ? absorb(plan, rank + 1, input) : input;
    Builder rest =
        plan.among(isPaired ? rank / 2 : rank - pairs, active, at -> at + Math.min(at, pairs));
    for (int distance = 1; distance < active; distance *= 2) {
      rest.send(rest.rank ^ distance, partial);
      partial = absorb(rest, rest.rank ^ distance, partial);
      plan.reducesEverywhere();
    }
    if (isPaired) {
      plan.send(rank + 1, partial);
    }
    plan.copy(partial, result);
    plan.await();
  }

  static void scan(Builder plan, Slice input, Slice result) {
    Slice partial = input;
    for (int distance = 1; distance < plan.size; distance *= 2) {
      if (plan.rank + distance < plan.size) {
        plan.send(plan.rank + distance, partial);
      }
      if (plan.rank >= distance) {
        partial = absorb(plan, plan.rank - distance, partial);
      }
    }
    plan.copy(partial, result);
    plan.await();
  }

  /** Moves the data up by one rank, and scans that. */
  static void exclusiveScan(Builder plan, Slice input, Slice result) {
    if (plan.rank + 1 < plan.size) {
      plan.send(plan.rank + 1, input);
    }
    if (plan.rank > 0) {
      plan.receive(plan.rank - 1, input.inbox());
      plan.await();
      scan(plan.among(plan.rank - 1, plan.size - 1, at -> at + 1), input.inbox(), result);
    }
    plan.await();
  }

  private static Slice absorb(Builder plan, int peer, Slice partial) {
    plan.receive(peer, partial.inbox());
    plan.await();
    return plan.combine(partial, peer, partial.inbox());
  }
}
