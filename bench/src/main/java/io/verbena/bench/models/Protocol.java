package io.verbena.bench.models;

import io.verbena.bench.results.Curve;
import io.verbena.bench.results.Metric;
import io.verbena.bench.results.Result;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The sizes of a curve that one protocol carries, and the models of them. Immutable.
 *
 * @param name empty if the results do not tell the protocols apart
 */
public record Protocol(String name, List<Hockney> ranges) {
  /** The benchmarks that the eager limit divides: those of contiguous messages. */
  private static final Set<String> SENDS = Set.of("latency", "echo", "bandwidth", "bibandwidth");

  /** Empty unless the curve is a sweep of single transfers or of a stream. */
  public static List<Protocol> of(Curve curve, Map<String, String> settings) {
    Curve.Key key = curve.key();
    if (!curve.isSweep() || (key.metric() != Metric.LATENCY && key.metric() != Metric.BANDWIDTH)) {
      return List.of();
    }
    Curve steady = new Curve(key, curve.rows().stream().filter(Result::steady).toList());
    List<Timing> all =
        (steady.isSweep() ? steady : curve)
            .rows().stream().map(row -> new Timing(row.bytes(), row.micros())).toList();
    String setting = key.buffer().equals("arena") ? "eager limit from an arena" : "eager limit";
    String limit = settings.getOrDefault(setting, "");
    if (!SENDS.contains(key.benchmark()) || !limit.matches("\\d{1,18}")) {
      return fit("", all).toList();
    }
    int eager = (int) all.stream().filter(at -> at.bytes() <= Long.parseLong(limit)).count();
    return Stream.concat(
            fit("eager", all.subList(0, eager)), fit("rendezvous", all.subList(eager, all.size())))
        .toList();
  }

  private static Stream<Protocol> fit(String name, List<Timing> timings) {
    return timings.isEmpty() ? Stream.of() : Stream.of(new Protocol(name, Ranges.fit(timings)));
  }
}
