package io.verbena.bench.results;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that one command measured. Immutable. The names of its components, and of theirs, are the
 * keys of saved files, so they never change.
 *
 * @param label what a legend calls these results
 * @param date when they were measured, if that is known
 * @param library its name and version
 * @param machine facts in the order to show them, such as "Processor"
 * @param settings likewise, such as "transport"
 * @param pairs one for each size that was measured between all pairs of ranks
 * @param logGp one for each size
 * @param ratios the comparisons with other libraries
 */
public record Results(
    String label,
    @Nullable Instant date,
    String library,
    Map<String, String> machine,
    Map<String, String> settings,
    List<Result> rows,
    List<PairMatrix> pairs,
    List<LogGpSample> logGp,
    List<Ratios> ratios) {
  public Results {
    Require.present(label, "label");
    Require.present(library, "library");
    machine = Require.map(machine, "machine");
    settings = Require.map(settings, "settings");
    rows = Require.list(rows, "rows");
    pairs = Require.list(pairs, "pairs");
    logGp = Require.list(logGp, "logGp");
    ratios = Require.list(ratios, "ratios");
  }

  public Results withLabel(String other) {
    return new Results(other, date, library, machine, settings, rows, pairs, logGp, ratios);
  }

  public Results withRatios(List<Ratios> others) {
    return new Results(label, date, library, machine, settings, rows, pairs, logGp, others);
  }
}
