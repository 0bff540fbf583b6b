package io.verbena.collectives;

import java.util.List;

/**
 * What one rank does in a collective. It holds for any amount of data. Immutable.
 *
 * @param algorithm the name under which a setting forces it
 * @param parts for a vector, into how many nearly equal parts it is cut
 * @param passBytes for a vector, the most that one run covers; a longer one takes several runs
 * @param scratchLike the area whose parts those of the scratch areas repeat: if it has n, scratch
 *     part p is as long as its part p % n
 * @param workParts how many parts of {@link Area#WORK} it uses
 * @param reducesEverywhere whether several ranks compute the same part, each for itself
 */
public record Plan(
    String algorithm,
    int parts,
    long passBytes,
    Area scratchLike,
    int workParts,
    int spareParts,
    boolean reducesEverywhere,
    List<Step> steps) {
  /** Whether it has meetings. Then one is its first step. */
  public boolean meets() {
    return !steps.isEmpty() && steps.getFirst().action() == Step.Action.MEET;
  }

  /** Whether any step reads what that rank has shown at a meeting. */
  public boolean readsShownBy(int rank) {
    for (int index = 0; index < steps.size(); index++) {
      Step step = steps.get(index);
      if (step.from().owner() == rank || step.with().owner() == rank) {
        return true;
      }
    }
    return false;
  }
}
