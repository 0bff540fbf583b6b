package io.verbena.bench.results;

import static java.util.Map.entry;

import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Gives OSU's benchmarks the names of ours, so that they share a plot. */
final class OsuNames {
  /** By the words of the title. The others need only lose the word "latency". */
  private static final Map<String, String> RENAMED =
      Map.ofEntries(
          entry("latency", "latency"),
          entry("bi directional bandwidth", "bibandwidth"),
          entry("multiple bandwidth message rate", "messagerate"),
          entry("multi latency", "multilatency"),
          entry("multi threaded latency", "threadlatency"),
          entry("compare and swap latency", "compareswap"),
          entry("fetch and op latency", "fetchop"));

  private static final Set<String> ONE_WAY = Set.of("latency", "put", "get");

  private OsuNames() {}

  /** Takes what stands between "OSU" and "Test", such as "MPI Non-blocking Allreduce Latency". */
  static String of(String title) {
    String words =
        title
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", " ")
            .replaceFirst("^(one sided )?mpi (cuda |rocm |openacc )?", "")
            .replace(" personalized exchange", "")
            .replace("neighborhood", "neighbour")
            .replace("neighbor", "neighbour")
            // OSU's plain one takes a count for each rank.
            .replaceFirst("reduce scatter(?! block)", "reduce scatterv")
            .replace("scatter block", "scatter");
    return RENAMED.getOrDefault(
        words,
        words.replaceFirst(" latency$", "").replaceFirst("^non blocking", "i").replace(" ", ""));
  }

  static boolean isOneWay(String benchmark) {
    return ONE_WAY.contains(benchmark);
  }
}
