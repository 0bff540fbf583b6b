package io.verbena.bench.results;

import java.util.ArrayList;
import java.util.List;

/**
 * The one-way time of a message between every two ranks. Immutable.
 *
 * @param hosts of each rank
 * @param micros by the rank that began the exchange, then its partner. Zero stands for "not
 *     measured", so one triangle is enough.
 */
public record PairMatrix(long bytes, List<String> hosts, List<List<Double>> micros) {
  /** Two ranks, the lower first, and the time between them. Immutable. */
  public record Link(int one, int other, double micros) {}

  public PairMatrix {
    Require.notNegative((double) bytes, "bytes");
    hosts = Require.list(hosts, "hosts");
    micros =
        Require.list(micros, "micros").stream().map(row -> Require.list(row, "micros")).toList();
    int ranks = hosts.size();
    if (micros.size() != ranks || micros.stream().anyMatch(row -> row.size() != ranks)) {
      throw new IllegalArgumentException(
          "micros must have " + ranks + " rows of " + ranks + " times, one for each of the hosts");
    }
    micros.forEach(row -> row.forEach(time -> Require.notNegative(time, "micros")));
  }

  public int ranks() {
    return hosts.size();
  }

  /** The mean of the directions that were measured, or zero. */
  public double between(int one, int other) {
    double there = micros.get(one).get(other);
    double back = micros.get(other).get(one);
    return there > 0 && back > 0 ? (there + back) / 2 : there + back;
  }

  /** Each pair that was measured, once. */
  public List<Link> links() {
    List<Link> links = new ArrayList<>();
    for (int one = 0; one < ranks(); one++) {
      for (int other = one + 1; other < ranks(); other++) {
        if (between(one, other) > 0) {
          links.add(new Link(one, other, between(one, other)));
        }
      }
    }
    return links;
  }
}
