package io.verbena.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.bench.models.Clusters;
import io.verbena.bench.results.Metric;
import io.verbena.bench.results.Percentiles;
import io.verbena.bench.results.Ratio;
import io.verbena.bench.results.Ratios;
import io.verbena.bench.results.Result;
import io.verbena.bench.results.ResultFiles;
import io.verbena.bench.results.Results;
import io.verbena.bench.results.Samples;
import io.verbena.pages.browser.Browser;
import io.verbena.pages.browser.Browser.View;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final String MARKUP = "<script>f(\"é\")</script>";

  @TempDir Path folder;

  @Test
  void chromiumShowsEveryPartWithoutFault() throws Exception {
    List<Results> overlaid =
        List.of(cluster(), ResultFiles.read(Samples.osu()), ResultFiles.read(Samples.versionOne()));
    List<View> views =
        Browser.open(
            folder,
            Files.writeString(folder.resolve("full.html"), Report.html(overlaid)),
            Files.writeString(
                folder.resolve("markup.html"), Report.html(List.of(Samples.everywhere(MARKUP)))),
            Files.writeString(
                folder.resolve("empty.html"),
                Report.html(List.of(Samples.of("", List.of(), List.of())))),
            Files.writeString(
                folder.resolve("latency.svg"), Report.plots(overlaid).get("latency.svg")));

    assertThat(views).flatMap(View::faults).isEmpty();
    assertThat(views.get(0).text())
        .contains(
            "Benchmarks: cluster",
            "Lowest latency: 1 B, arena\n200 ns",
            "cluster, array: 1.31 µs at 4 KiB",
            "osu.txt: 95.5 µs at 1 MiB",
            "cluster: 4 GB/s at 4 MiB",
            "99%: 600 ns at 1 B",
            "Slow at 8 B: host n3 takes",
            "latency, arena\t1 B\t4 MiB\t12 of 12\t200 ns\t4 GB/s\t800 B\t",
            "L, latency\tat 8 B\t2 µs",
            "Processor\t\t\ta sample",
            "latency\tarena\t8\t2x\t250 ns\t750 ns\t500 ns",
            "latency, arena, beside the peers")
        .doesNotContain("NaN", "Infinity");
    assertThat(views.get(1).text())
        .contains(
            "Benchmarks: " + MARKUP,
            MARKUP + ": 0 → b: 2: 6 µs",
            MARKUP + "\t" + MARKUP,
            "1 of the 6 rows",
            "~500 ns");
    assertThat(views.get(2).text()).doesNotContain("Models", "All pairs", "Percentiles");
    assertThat(views.get(3).text()).contains("Message size", "osu.txt");
  }

  @Test
  void runsOfOneLabelAreToldApart() {
    Results run = Samples.of("same", sweep("latency", Metric.LATENCY, "arena", 0.2), List.of());
    assertThat(Report.plots(List.of(run, run)).get("latency.svg"))
        .contains(">same #1<", ">same #2<");
  }

  @Test
  void plotsGetDistinctPlainNames() {
    List<Result> rows = new ArrayList<>();
    for (String benchmark : List.of("../a", "A", "節")) {
      rows.addAll(sweep(benchmark, Metric.TIME, "", 1));
    }
    assertThat(Report.plots(List.of(Samples.of("", rows, List.of()))).keySet())
        .startsWith("a.svg", "a-2.svg", "chart.svg");
  }

  private static Results cluster() {
    List<Result> rows = new ArrayList<>(sweep("latency", Metric.LATENCY, "arena", 0.2));
    rows.addAll(sweep("latency", Metric.LATENCY, "array", 0.29));
    rows.addAll(sweep("bandwidth", Metric.BANDWIDTH, "arena", 0.02));
    List<Ratio> ratios =
        rows.stream()
            .map(
                row ->
                    new Ratio(
                        row.benchmark(),
                        row.bytes(),
                        row.buffer(),
                        row.micros(),
                        Map.of("Peer", row.micros() + 0.1)))
            .toList();
    return Samples.of(
            "cluster",
            rows,
            List.of(
                Clusters.matrix(
                    32, 8, (a, b) -> (a / 8 == 3 && b / 8 != 3) || (a == 100 && b == 200))))
        .withRatios(List.of(new Ratios("Made up", ratios, "No mean.")));
  }

  private static List<Result> sweep(
      String benchmark, Metric metric, String buffer, double latency) {
    List<Result> rows = new ArrayList<>();
    for (long bytes = 1; bytes <= 4 << 20; bytes *= 4) {
      double micros = latency + (double) bytes / 4000;
      Percentiles times =
          new Percentiles(0, micros, 1.2 * micros, micros + 0.39975, micros + 5, micros + 90, 1000);
      rows.add(
          new Result(
              benchmark,
              "",
              metric,
              bytes,
              buffer,
              2,
              micros,
              List.of(0.95 * micros, micros, 1.1 * micros),
              times,
              0.5,
              true,
              null,
              Map.of()));
    }
    return rows;
  }
}
