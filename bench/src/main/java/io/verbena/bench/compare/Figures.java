package io.verbena.bench.compare;

import io.verbena.bench.Row;
import io.verbena.bench.Statistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.DoublePredicate;
import java.util.stream.DoubleStream;

/** What one library has measured, over all rounds. Any thread may call. */
final class Figures {
  /**
   * One row in one round.
   *
   * @param lineNanos the distance between the cores meanwhile, or zero
   */
  record Figure(double micros, double lineNanos, boolean steady) {}

  final String name;

  /** Sentences that a reader of them should know. */
  final List<String> caveats = new CopyOnWriteArrayList<>();

  private final Map<Row, List<Figure>> rounds = new ConcurrentHashMap<>();

  Figures(String name) {
    this.name = name;
  }

  void add(Row row, Figure figure) {
    rounds.computeIfAbsent(row, _ -> new CopyOnWriteArrayList<>()).add(figure);
  }

  boolean has(Row row) {
    return rounds.containsKey(row);
  }

  DoubleStream distances() {
    return rounds.values().stream().flatMap(List::stream).mapToDouble(Figure::lineNanos);
  }

  /** Those that were taken at these distances. */
  List<Figure> of(Row row, DoublePredicate distance) {
    return rounds.getOrDefault(row, List.of()).stream()
        .filter(figure -> distance.test(figure.lineNanos))
        .toList();
  }

  static double median(List<Figure> figures) {
    return Statistics.median(figures.stream().mapToDouble(Figure::micros));
  }
}
