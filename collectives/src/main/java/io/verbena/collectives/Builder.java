package io.verbena.collectives;

import static io.verbena.collectives.Slice.NONE;

import io.verbena.collectives.Step.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Writes one rank's steps. An algorithm sees ranks from 0 to {@link #size}, and need not know that
 * they are only some of the team. It leaves nothing in flight.
 */
final class Builder {
  private static final int NOBODY = -1;
  private static final Step WAIT = new Step(Action.WAIT, NOBODY, NONE, NONE, NONE);

  final int rank;
  final int size;
  private final IntUnaryOperator peers;
  private final Script script;

  /** What all views of one plan write to. */
  private static final class Script {
    final List<Step> steps = new ArrayList<>();
    boolean inFlight;
    boolean reducesEverywhere;
    int workParts;
    int spareParts;
  }

  Builder(int rank, int size) {
    this(rank, size, IntUnaryOperator.identity(), new Script());
  }

  private Builder(int rank, int size, IntUnaryOperator peers, Script script) {
    this.rank = rank;
    this.size = size;
    this.peers = peers;
    this.script = script;
  }

  /** A view for a smaller team, whose ranks {@code members} turns into those of this one. */
  Builder among(int rank, int size, IntUnaryOperator members) {
    return new Builder(rank, size, members.andThen(peers), script);
  }

  /** The rank so many places further round the circle. */
  int ahead(int distance) {
    return Math.floorMod(rank + distance, size);
  }

  void send(int peer, Slice from) {
    script.inFlight = true;
    add(Action.SEND, peers.applyAsInt(peer), from, NONE, NONE);
  }

  void receive(int peer, Slice to) {
    script.inFlight = true;
    add(Action.RECEIVE, peers.applyAsInt(peer), NONE, NONE, to);
  }

  void await() {
    if (script.inFlight) {
      script.inFlight = false;
      script.steps.add(WAIT);
    }
  }

  void copy(Slice from, Slice to) {
    boolean isThere =
        from.area() == to.area() && from.first() == to.first() && from.owner() == to.owner();
    if (!isThere) {
      add(Action.COPY, NOBODY, from, NONE, to);
    }
  }

  /** Returns {@code to}. */
  Slice reduce(Slice lower, Slice higher, Slice to) {
    add(Action.REDUCE, NOBODY, lower, higher, to);
    return to;
  }

  /** Combines this rank's partial result with a peer's, in rank order, into WORK. */
  Slice combine(Slice own, int peer, Slice theirs) {
    Slice to = own.in(Area.WORK);
    return peer < rank ? reduce(theirs, own, to) : reduce(own, theirs, to);
  }

  void meet(Slice shown, Slice except) {
    add(Action.MEET, NOBODY, shown, except, NONE);
  }

  void reducesEverywhere() {
    script.reducesEverywhere = true;
  }

  Plan build(String algorithm, int parts, long passBytes, Area scratchLike) {
    return new Plan(
        algorithm,
        parts,
        passBytes,
        scratchLike,
        script.workParts,
        script.spareParts,
        script.reducesEverywhere,
        List.copyOf(script.steps));
  }

  private void add(Action action, int peer, Slice from, Slice with, Slice to) {
    script.steps.add(new Step(action, peer, from, with, to));
    if (to.area() == Area.WORK) {
      script.workParts = Math.max(script.workParts, to.end());
    } else if (to.area() == Area.SPARE) {
      script.spareParts = Math.max(script.spareParts, to.end());
    }
  }
}
