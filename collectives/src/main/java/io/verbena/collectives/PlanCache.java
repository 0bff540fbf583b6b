package io.verbena.collectives;

import org.jspecify.annotations.Nullable;

/**
 * Plans by a long key, found without allocating. When they have too many steps between them, it
 * starts afresh.
 */
final class PlanCache {
  private static final int FIRST_SLOTS = 8;

  /** What a plan weighs beside its steps. */
  private static final int OVERHEAD = 2;

  private final long mostSteps;
  private long[] keys = new long[FIRST_SLOTS];
  private @Nullable Plan[] plans = new Plan[FIRST_SLOTS];
  private int count;
  private long steps;

  PlanCache(long mostSteps) {
    this.mostSteps = mostSteps;
  }

  @Nullable Plan get(long key) {
    return plans[slot(key)];
  }

  /** The key must be new. */
  void put(long key, Plan plan) {
    int weight = plan.steps().size() + OVERHEAD;
    if (steps + weight > mostSteps) {
      empty(FIRST_SLOTS);
      steps = 0;
    } else if (2 * count >= keys.length) {
      long[] oldKeys = keys;
      @Nullable Plan[] oldPlans = plans;
      empty(2 * keys.length);
      for (int slot = 0; slot < oldKeys.length; slot++) {
        Plan old = oldPlans[slot];
        if (old != null) {
          insert(oldKeys[slot], old);
        }
      }
    }
    insert(key, plan);
    steps += weight;
  }

  private void empty(int slots) {
    keys = new long[slots];
    plans = new Plan[slots];
    count = 0;
  }

  private void insert(long key, Plan plan) {
    int slot = slot(key);
    keys[slot] = key;
    plans[slot] = plan;
    count++;
  }

  private int slot(long key) {
    int mask = keys.length - 1;
    int slot = (int) ((key * 0x9e3779b97f4a7c15L) >>> 40) & mask;
    while (keys[slot] != key && plans[slot] != null) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
