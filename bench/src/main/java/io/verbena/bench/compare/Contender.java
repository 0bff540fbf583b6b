package io.verbena.bench.compare;

import io.verbena.bench.Benchmark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One library in one configuration.
 *
 * @param command starts its twin on all ranks, each bound to a core if there are enough
 * @param oneSided whether its windows use the transport that is being compared
 */
record Contender(String name, List<String> command, boolean oneSided) {
  /** Gives what the twin printed. */
  String run(List<Benchmark> benchmarks, List<String> options)
      throws IOException, InterruptedException {
    List<String> names =
        benchmarks.stream()
            .filter(each -> oneSided || !each.isOneSided())
            .map(Benchmark::toString)
            .toList();
    if (names.isEmpty()) {
      return "";
    }
    List<String> line = new ArrayList<>(command);
    line.addAll(names);
    line.addAll(options);
    return Commands.run(line);
  }
}
