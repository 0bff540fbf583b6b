package io.verbena.profile.page;

import static io.verbena.profile.page.Figures.exact;

import io.verbena.pages.BarChart;
import io.verbena.pages.Chart;
import io.verbena.pages.HeatMap;
import io.verbena.pages.Page;
import io.verbena.pages.Table;
import io.verbena.pages.Unit;
import io.verbena.profile.page.JobProfile.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;

/** The sizes of the data, and where it went. */
final class TrafficSections {
  private static final List<String> KINDS = List.of("messages", "collectives", "windows", "files");
  private static final int MOST_PAIRS = 256;

  private TrafficSections() {}

  static void add(Page page, JobProfile job) {
    if (!job.sizes.isEmpty()) {
      addSizes(page, job);
    }
    if (!job.traffic.isEmpty()) {
      addMatrices(page, job);
    }
  }

  private static void addSizes(Page page, JobProfile job) {
    List<Chart> charts = new ArrayList<>();
    Table table = new Table(2, "Kind", "Size", "Count");
    for (String kind : KINDS) {
      SortedMap<Long, Long> counts = job.sizes.get(kind);
      if (counts != null) {
        BarChart chart = new BarChart("Sizes in " + kind, Unit.COUNT, List.of("calls"));
        counts.forEach(
            (least, count) -> {
              chart.bar(rangeFrom(least), count.doubleValue());
              table.row(kind, rangeFrom(least), exact(count));
            });
        charts.add(chart);
      }
    }
    page.section("Sizes")
        .paragraph(
            "How many calls had data of each size, from the first figure to just below the second."
                + " A message counts once, at its sender.")
        .charts(charts)
        .foldedTable("The exact counts", table);
  }

  private static String rangeFrom(long least) {
    String low = Unit.BYTES.format((double) least);
    return least <= 1 ? low : low + " – " + Unit.BYTES.format(2.0 * least);
  }

  private static void addMatrices(Page page, JobProfile job) {
    List<Chart> charts = new ArrayList<>();
    Table table = new Table(3, "Kind", "From", "To", "Count", "Bytes");
    for (String kind : KINDS) {
      Traffic traffic = job.traffic.get(kind);
      if (traffic != null) {
        if (traffic.bytes().sum() > 0) {
          charts.add(map(job, "Bytes in " + kind, Unit.BYTES, traffic.bytes()));
        }
        charts.add(map(job, "Transfers in " + kind, Unit.COUNT, traffic.counts()));
        for (Matrix.Cell pair : traffic.counts().largest(MOST_PAIRS, traffic.bytes())) {
          table.row(
              kind,
              job.nameOf(pair.row()),
              job.nameOf(pair.column()),
              exact(traffic.counts().get(pair.row(), pair.column())),
              exact(pair.value()));
        }
      }
    }
    page.section("Traffic")
        .paragraph(
            "The program's own data. A collective counts by what it means, whatever way its"
                + " algorithm takes. Reductions have no such pairs, and are left out.")
        .charts(charts)
        .foldedTable("The exact figures, for each kind's " + MOST_PAIRS + " largest pairs", table);
  }

  private static HeatMap map(JobProfile job, String title, Unit unit, Matrix values) {
    return new HeatMap(
        title, "From", "To", job.labels(), unit, (row, column) -> (double) values.get(row, column));
  }
}
