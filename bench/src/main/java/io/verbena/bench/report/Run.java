package io.verbena.bench.report;

import io.verbena.bench.results.Curve;
import io.verbena.bench.results.Results;
import java.util.ArrayList;
import java.util.List;

/**
 * One set of results on a page.
 *
 * @param name differs from that of the others, and is empty if there are none
 */
record Run(String name, Results results) {
  static List<Run> of(List<Results> all) {
    List<Run> runs = new ArrayList<>();
    for (Results results : all) {
      String label = results.label();
      boolean isUnclear =
          label.isBlank() || all.stream().filter(other -> other.label().equals(label)).count() > 1;
      String name = isUnclear ? (label + " #" + (runs.size() + 1)).strip() : label;
      runs.add(new Run(all.size() == 1 ? "" : name, results));
    }
    return runs;
  }

  List<Series> series() {
    return Curve.of(results.rows()).stream().map(curve -> new Series(this, curve)).toList();
  }

  /** Says whose the subject is, if there could be any doubt. */
  String qualify(String subject) {
    return name.isEmpty() ? subject : subject + " (" + name + ")";
  }
}
