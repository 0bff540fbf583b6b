package io.verbena.collectives;

import static io.verbena.collectives.Simulator.require;

import io.verbena.collectives.Simulator.Mode;
import io.verbena.collectives.Simulator.Outcome;
import io.verbena.collectives.Step.Action;
import java.util.Arrays;
import java.util.List;

/** The plans of all ranks for a job, and the checks on them. */
record Trial(Job job, List<Plan> plans) {
  Algorithm algorithm() {
    String name = plans.getFirst().algorithm();
    return Arrays.stream(Algorithm.values())
        .filter(known -> known.label.equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** With few cells and with more than there are ranks, and with none. */
  void checkInEveryMode() {
    checkForm();
    int many = job.ranks() + 8;
    check(Mode.APART, many);
    check(Mode.SHARING, 3);
    check(Mode.APART, 0);
    if (!job.hasTwoGroups()) {
      check(Mode.IN_PLACE_SHARING, many + 1);
    }
  }

  Outcome run(Mode mode, int cells) {
    return new Simulator(workload(mode, cells), plans, mode).run();
  }

  void check(Mode mode, int cells) {
    try {
      Workload workload = workload(mode, cells);
      Outcome outcome = new Simulator(workload, plans, mode).run();
      if (hasFormula()) {
        Cost cost = Cost.of(algorithm(), workload, plans.getFirst().parts());
        if (outcome.rounds() < cost.fewestRounds()
            || outcome.rounds() > cost.mostRounds()
            || outcome.cells() != cost.cells()) {
          throw new AssertionError(outcome + " does not match " + cost);
        }
      }
    } catch (AssertionError breach) {
      throw new AssertionError(
          "%s, %s, %s, %d cells: %s".formatted(algorithm(), job, mode, cells, breach.getMessage()),
          breach);
    }
  }

  private Workload workload(Mode mode, int cells) {
    return new Workload(job, rank -> plans.get(rank).parts(), cells, mode.isInPlace());
  }

  private boolean hasFormula() {
    if (job.root() != 0
        || job.hasTwoGroups()
        || job.kind().compareTo(Kind.NEIGHBOUR_ALL_GATHER) >= 0) {
      return false;
    }
    int[] hosts = job.teams().getFirst().hosts();
    boolean isPipeline = algorithm() == Algorithm.CHAIN || algorithm() == Algorithm.BINARY_TREE;
    return algorithm() == Algorithm.TWO_LEVEL
        ? hosts.length % 4 == 0 && Arrays.equals(hosts, Job.Layout.FOUR_EACH.hosts(hosts.length))
        : !isPipeline || plans.getFirst().parts() > 1;
  }

  /** What can be seen without running them. */
  void checkForm() {
    Plan first = plans.getFirst();
    for (Plan plan : plans) {
      String breach = breach(plan, first);
      require(breach == null, breach == null ? "" : algorithm() + ", " + job + ": " + breach);
    }
  }

  private String breach(Plan plan, Plan first) {
    Kind kind = job.kind();
    if (!plan.algorithm().equals(first.algorithm()) || plan.passBytes() != first.passBytes()) {
      return "ranks disagree";
    }
    boolean hasScratch = plan.workParts() + plan.spareParts() > 0;
    if (hasScratch
        && (Job.hasUnknownSizes(kind)
            || kind == Kind.ALL_GATHER_V
            || kind == Kind.BROADCAST
            || kind == Kind.ALL_TO_ALL_IN_PLACE)) {
      return "this kind has no scratch";
    }
    if (Recipe.isVector(kind) && Math.max(plan.workParts(), plan.spareParts()) > plan.parts()) {
      return "a scratch area is longer than a pass";
    }
    boolean meets = false;
    boolean sends = false;
    int filled = 0;
    for (Step step : plan.steps()) {
      meets |= step.action() == Action.MEET;
      sends |= step.action() == Action.SEND || step.action() == Action.RECEIVE;
      boolean namesOne = Job.hasUnknownSizes(kind) || kind == Kind.ALL_TO_ALL_IN_PLACE;
      if (namesOne && step.action() != Action.MEET && !namesSingleParts(step)) {
        return "a step has several blocks";
      }
      if (Job.hasUnknownSizes(kind)) {
        int place = step.action() == Action.WAIT ? Integer.MAX_VALUE : step.to().end();
        if (place < filled) {
          return "steps are not sends, then blocks in rising order, then a wait";
        }
        filled = place;
      }
    }
    return meets && sends ? "a plan has meetings and messages" : null;
  }

  static boolean namesSingleParts(Step step) {
    return step.from().end() - step.from().first() <= 1
        && step.with().end() - step.with().first() <= 1
        && step.to().end() - step.to().first() <= 1;
  }
}
