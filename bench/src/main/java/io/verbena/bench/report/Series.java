package io.verbena.bench.report;

import io.verbena.bench.results.Curve;
import io.verbena.bench.results.Metric;
import io.verbena.bench.results.Result;
import java.util.List;
import java.util.function.Function;

/** A curve, and the run that it is from. */
record Series(Run run, Curve curve) {
  String benchmark() {
    return curve.key().benchmark();
  }

  Metric metric() {
    return curve.key().metric();
  }

  List<Result> rows() {
    return curve.rows();
  }

  /** What sets it apart from the others in a chart. */
  String nameAmong(List<Series> all) {
    List<Series> siblings =
        all.stream().filter(other -> other.run.name().equals(run.name())).toList();
    List<Series> alike =
        all.stream().filter(other -> other.benchmark().equals(benchmark())).toList();
    int ranks = curve.key().ranks();
    boolean ranksDiffer =
        alike.stream()
            .map(other -> other.curve.key().ranks())
            .anyMatch(count -> count != ranks && count > 0);
    String name =
        Curve.name(
            differ(all, Series::benchmark) ? benchmark() : "",
            differ(all, other -> other.run.name()) ? run.name() : "",
            differ(siblings, other -> other.curve.key().buffer()) ? curve.key().buffer() : "",
            differ(alike, other -> other.curve.key().variant()) ? curve.key().variant() : "",
            ranksDiffer && ranks > 0 ? ranks + " ranks" : "");
    return name.isEmpty() ? run.qualify(curve.name()) : name;
  }

  private static boolean differ(List<Series> all, Function<Series, String> part) {
    return all.stream().map(part).distinct().count() > 1;
  }
}
