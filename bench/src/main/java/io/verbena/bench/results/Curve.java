package io.verbena.bench.results;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Rows that differ only in size, from the smallest up. Immutable. */
public record Curve(Key key, List<Result> rows) {
  /** Fewer sizes than this say nothing of those between them. */
  public static final int SWEEP = 4;

  /** What the rows have in common. Immutable. */
  public record Key(String benchmark, String variant, Metric metric, String buffer, int ranks) {
    static Key of(Result row) {
      return new Key(row.benchmark(), row.variant(), row.metric(), row.buffer(), row.ranks());
    }
  }

  public Curve {
    rows = rows.stream().sorted(Comparator.comparingLong(Result::bytes)).toList();
  }

  /** In the order of their first rows. */
  public static List<Curve> of(List<Result> rows) {
    return rows.stream()
        .collect(groupingBy(Key::of, LinkedHashMap::new, toList()))
        .entrySet()
        .stream()
        .map(group -> new Curve(group.getKey(), group.getValue()))
        .toList();
  }

  public boolean isSweep() {
    return rows.stream().mapToLong(Result::bytes).distinct().count() >= SWEEP;
  }

  public String name() {
    return name(key.benchmark, key.buffer, key.variant);
  }

  /** Joins the parts that are not empty. */
  public static String name(String... parts) {
    return Stream.of(parts).filter(part -> !part.isEmpty()).collect(joining(", "));
  }
}
