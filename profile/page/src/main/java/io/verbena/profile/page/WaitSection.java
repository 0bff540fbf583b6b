package io.verbena.profile.page;

import static io.verbena.profile.page.Figures.time;

import io.verbena.pages.BarChart;
import io.verbena.pages.Chart;
import io.verbena.pages.HeatMap;
import io.verbena.pages.Page;
import io.verbena.pages.Table;
import io.verbena.pages.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Who waited for whom. */
final class WaitSection {
  private static final int MOST_PAIRS = 20;

  private record Cause(String role, String title, Matrix waits) {}

  private record Wait(Cause cause, Matrix.Cell cell) {}

  private WaitSection() {}

  static void add(Page page, JobProfile job) {
    List<Cause> causes =
        List.of(
            new Cause("as the sender", "Waiting to receive", job.receiving),
            new Cause("as the receiver", "Waiting to send", job.sending),
            new Cause("as the last to a collective", "Waiting at collectives", job.atCollectives));
    page.section("Who waited for whom");
    Table longest = longest(job, causes);
    if (longest.isEmpty()) {
      page.paragraph("No rank is known to have waited for another.");
    } else {
      page.paragraph(
              "A receive, a probe, a send or a wait for one of them is charged to its peer, with the"
                  + " time that the data takes. In a collective, the time until the last rank comes"
                  + " is charged to that rank.")
          .charts(List.of(caused(job, causes)))
          .table(longest)
          .charts(maps(job, causes));
    }
    if (job.uncompared() > 0) {
      page.paragraph(
          time(job.uncompared())
              + " in collectives is charged to nobody, since not all of their ranks recorded them.");
    }
  }

  private static Chart caused(JobProfile job, List<Cause> causes) {
    List<String> labels = job.labels();
    List<long[]> sums = causes.stream().map(cause -> cause.waits.columnSums()).toList();
    BarChart caused =
        new BarChart(
            "How long others waited for each rank",
            Unit.SECONDS,
            causes.stream().map(Cause::role).toList());
    for (int rank = 0; rank < labels.size(); rank++) {
      int awaited = rank;
      caused.bar(labels.get(rank), sums.stream().mapToDouble(of -> of[awaited] * 1e-9).toArray());
    }
    return caused;
  }

  private static List<Chart> maps(JobProfile job, List<Cause> causes) {
    List<Chart> charts = new ArrayList<>();
    for (Cause cause : causes) {
      if (cause.waits.sum() > 0) {
        charts.add(
            new HeatMap(
                cause.title,
                "Rank that waited",
                "Rank waited for",
                job.labels(),
                Unit.SECONDS,
                (row, column) -> cause.waits.get(row, column) * 1e-9));
      }
    }
    return charts;
  }

  private static Table longest(JobProfile job, List<Cause> causes) {
    Table table = new Table(3, "Rank", "Waited for", "Why", "Time");
    causes.stream()
        .flatMap(cause -> cause.waits.largest(MOST_PAIRS).stream().map(c -> new Wait(cause, c)))
        .sorted(Comparator.comparingLong(wait -> -wait.cell.value()))
        .limit(MOST_PAIRS)
        .forEach(
            wait ->
                table.row(
                    job.nameOf(wait.cell.row()),
                    job.nameOf(wait.cell.column()),
                    wait.cause.role,
                    time(wait.cell.value() * 1e-9)));
    return table;
  }
}
