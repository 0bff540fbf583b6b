package io.verbena.bench.models;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.verbena.bench.results.PairMatrix;
import io.verbena.bench.results.PairMatrix.Link;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Finds what is to blame for the slow times of an all-pairs matrix. Pairs within a host are judged
 * apart from those between hosts. The largest suspect comes first, so that a slow host is named
 * once and not for each of its links. Any thread may call.
 */
public final class SlowParts {
  /** How many times the typical time is slow. */
  public static final double FACTOR = 1.5;

  private final PairMatrix matrix;

  /** From the fastest up. Sets of links are rising positions in this list. */
  private final List<Link> links;

  private final BitSet explained = new BitSet();
  private final List<Part> parts = new ArrayList<>();

  /**
   * A host, a rank or a link that is slow. Immutable.
   *
   * @param micros the median of its links
   * @param typicalMicros that of all others of their kind
   */
  public record Part(String name, List<Link> links, double micros, double typicalMicros) {
    public double factor() {
      return micros / typicalMicros;
    }
  }

  private SlowParts(PairMatrix matrix, boolean withinHosts) {
    this.matrix = matrix;
    links = links(matrix, withinHosts);
  }

  /** Those with most links first, and among them the slowest. */
  public static List<Part> of(PairMatrix matrix) {
    SlowParts between = new SlowParts(matrix, false);
    between.tryEnds(rank -> "host " + between.host(rank));
    between.tryGroups(between::hostPair);
    between.tryEnds(rank -> between.rank(rank) + ", towards other hosts");
    between.tryGroups(between::rankPair);

    SlowParts within = new SlowParts(matrix, true);
    within.tryGroups(link -> "the inside of host " + within.host(link.one()));
    within.tryEnds(within::rank);
    within.tryGroups(within::rankPair);

    List<Part> parts = new ArrayList<>(between.parts);
    parts.addAll(within.parts);
    parts.sort(
        Comparator.comparingInt((Part part) -> part.links.size())
            .thenComparingDouble(Part::factor)
            .reversed());
    return parts;
  }

  /** Those of one kind, from the fastest up. */
  static List<Link> links(PairMatrix matrix, boolean withinHosts) {
    List<String> hosts = matrix.hosts();
    return matrix.links().stream()
        .filter(link -> hosts.get(link.one()).equals(hosts.get(link.other())) == withinHosts)
        .sorted(Comparator.comparingDouble(Link::micros))
        .toList();
  }

  /** An end is to blame only if it is slow towards two others. Else the link between them is. */
  private void tryEnds(IntFunction<String> endOfRank) {
    List<String> ends = IntStream.range(0, matrix.ranks()).mapToObj(endOfRank).toList();
    Map<String, List<Integer>> byEnd = new LinkedHashMap<>();
    for (int position : unexplained()) {
      Link link = links.get(position);
      byEnd.computeIfAbsent(ends.get(link.one()), _ -> new ArrayList<>()).add(position);
      byEnd.computeIfAbsent(ends.get(link.other()), _ -> new ArrayList<>()).add(position);
    }
    byEnd.forEach(
        (name, own) -> {
          long touched =
              slow(own).stream()
                  .map(links::get)
                  .flatMap(link -> List.of(ends.get(link.one()), ends.get(link.other())).stream())
                  .distinct()
                  .count();
          if (touched > 2) {
            judge(name, own);
          }
        });
  }

  private void tryGroups(Function<Link, String> group) {
    unexplained().stream()
        .collect(
            groupingBy(position -> group.apply(links.get(position)), LinkedHashMap::new, toList()))
        .forEach(this::judge);
  }

  /** Three quarters of a suspect's links must be slow. */
  private void judge(String name, List<Integer> own) {
    if (4 * slow(own).size() >= 3 * own.size()) {
      double median = links.get(own.get(own.size() / 2)).micros();
      parts.add(new Part(name, own.stream().map(links::get).toList(), median, typicalWithout(own)));
      own.forEach(explained::set);
    }
  }

  private List<Integer> slow(List<Integer> own) {
    double limit = FACTOR * typicalWithout(own);
    return own.stream().filter(position -> links.get(position).micros() >= limit).toList();
  }

  /** The median of the other links, since among three hosts one has most of them. */
  private double typicalWithout(List<Integer> own) {
    if (own.size() == links.size()) {
      return Double.POSITIVE_INFINITY;
    }
    int median = (links.size() - own.size()) / 2;
    for (int position : own) {
      median += position <= median ? 1 : 0;
    }
    return links.get(median).micros();
  }

  private List<Integer> unexplained() {
    return IntStream.range(0, links.size()).filter(i -> !explained.get(i)).boxed().toList();
  }

  private String host(int rank) {
    return matrix.hosts().get(rank);
  }

  private String rank(int rank) {
    return "rank " + rank + " on " + host(rank);
  }

  private String hostPair(Link link) {
    List<String> hosts = List.of(host(link.one()), host(link.other())).stream().sorted().toList();
    return "the link between hosts " + hosts.getFirst() + " and " + hosts.getLast();
  }

  private String rankPair(Link link) {
    return "the link between " + rank(link.one()) + " and " + rank(link.other());
  }
}
