package io.verbena.bench.models;

import io.verbena.bench.results.PairMatrix;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Made-up all-pairs matrices. Any thread may call. */
public final class Clusters {
  private Clusters() {}

  /** Pairs take 0.3 µs within a host and 2 between, with 5% noise, or thrice that if slow. */
  public static PairMatrix matrix(int hosts, int ranksEach, BiPredicate<Integer, Integer> isSlow) {
    int ranks = hosts * ranksEach;
    Random random = new Random(ranks);
    Double[][] micros = new Double[ranks][ranks];
    for (int one = 0; one < ranks; one++) {
      for (int other = 0; other < ranks; other++) {
        double usual = one / ranksEach == other / ranksEach ? 0.3 : 2;
        double factor = isSlow.test(one, other) || isSlow.test(other, one) ? 3 : 1;
        micros[one][other] =
            one < other ? usual * factor * Math.exp(0.05 * random.nextGaussian()) : 0;
      }
    }
    return new PairMatrix(
        8,
        IntStream.range(0, ranks).mapToObj(rank -> "n" + rank / ranksEach).toList(),
        IntStream.range(0, ranks).mapToObj(rank -> List.of(micros[rank])).toList());
  }
}
