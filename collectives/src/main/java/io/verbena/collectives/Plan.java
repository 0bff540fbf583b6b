package io.verbena.collectives;

import io.verbena.collectives.Step.Action;
import java.util.ArrayList;
import java.util.List;

/**
 * What one rank does in a collective. It holds for any amount of data, which it sees as so many
 * nearly equal parts. Immutable.
 */
public record Plan(int parts, List<Step> steps) {
  /** The first of {@code count} elements that belongs to a part; after the last part, the count. */
  public long start(int part, long count) {
    return part == parts ? count : part * (count / parts) + Math.min(part, count % parts);
  }

  /** Collects steps. */
  static final class Builder {
    private static final int NO_PEER = -1;

    private final int parts;
    private final List<Step> steps = new ArrayList<>();

    Builder(int parts) {
      this.parts = parts;
    }

    Builder onAll(Action action, int peer) {
      steps.add(new Step(action, peer, 0, parts));
      return this;
    }

    Builder onPart(Action action, int peer, int part) {
      steps.add(new Step(action, peer, part, part + 1));
      return this;
    }

    Builder await() {
      return onAll(Action.WAIT, NO_PEER);
    }

    Builder reduceAll() {
      return onAll(Action.REDUCE, NO_PEER);
    }

    Builder reducePart(int part) {
      return onPart(Action.REDUCE, NO_PEER, part);
    }

    Plan build() {
      return new Plan(parts, List.copyOf(steps));
    }
  }
}
