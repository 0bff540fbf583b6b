package io.verbena;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Cuts a number into factors that are as close together as can be. */
final class Factors {
  private final int[] divisors;
  private final int[] trial;
  private int[] best;

  private Factors(int number, int count) {
    divisors =
        IntStream.rangeClosed(1, (int) Math.sqrt(number))
            .filter(divisor -> number % divisor == 0)
            .flatMap(divisor -> IntStream.of(divisor, number / divisor))
            .sorted()
            .distinct()
            .toArray();
    trial = new int[count];
    best = new int[count];
    Arrays.fill(best, 1);
    best[0] = number;
  }

  /** In falling order, with the least gap between first and last; then the least first ones. */
  static int[] balanced(int number, int count) {
    if (count == 0) {
      return new int[0];
    }
    Factors factors = new Factors(number, count);
    factors.search(0, number, number);
    return factors.best;
  }

  private void search(int index, int left, int most) {
    int last = trial.length - 1;
    if (left == 1) {
      Arrays.fill(trial, index, trial.length, 1);
      int gap = trial[0] - trial[last];
      int bestGap = best[0] - best[last];
      if (gap < bestGap || (gap == bestGap && Arrays.compare(trial, best) < 0)) {
        best = trial.clone();
      }
      return;
    }
    for (int at = 1; index <= last && at < divisors.length && divisors[at] <= most; at++) {
      int factor = divisors[at];
      if (left % factor == 0 && Math.pow(factor, trial.length - index) >= left) {
        trial[index] = factor;
        search(index + 1, left / factor, factor);
      }
    }
  }
}
