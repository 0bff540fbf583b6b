package io.verbena.profile.page;

import static io.verbena.profile.page.Figures.exact;
import static io.verbena.profile.page.Figures.share;
import static io.verbena.profile.page.Figures.time;

import io.verbena.pages.BarChart;
import io.verbena.pages.Page;
import io.verbena.pages.Table;
import io.verbena.pages.Unit;
import io.verbena.profile.page.JobProfile.Line;
import io.verbena.profile.page.JobProfile.Rank;
import io.verbena.profile.page.JobProfile.Total;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Where the time went: by rank, by call and by source line. */
final class TimeSection {
  /** With the time outside calls and the other calls, that makes the chart's eight colours. */
  private static final int CALLS_IN_CHART = 6;

  private static final int MOST_LINES = 30;

  private final JobProfile job;
  private final List<Map.Entry<String, Total>> calls;
  private final double elapsed;

  private TimeSection(JobProfile job) {
    this.job = job;
    calls = job.calls();
    elapsed = job.ranks.stream().mapToDouble(Rank::elapsed).sum();
  }

  static void add(Page page, JobProfile job) {
    TimeSection section = new TimeSection(job);
    page.section("Time")
        .paragraph(
            "From each rank's joining the job to its finish. Calls of several threads add up, so"
                + " they can exceed that. A rank is outside calls while none of its threads is in"
                + " one.")
        .charts(List.of(section.chart()))
        .table(section.calls())
        .foldedTable("Each rank", section.ranks())
        .foldedTable("Each call on each rank", section.callsOfRanks())
        .section("Source lines")
        .paragraph("Over all ranks. Calls of less than a millisecond are sampled.")
        .table(section.lines());
  }

  private BarChart chart() {
    List<String> named = calls.stream().limit(CALLS_IN_CHART).map(Map.Entry::getKey).toList();
    List<String> parts = new ArrayList<>(named);
    parts.addFirst("outside calls");
    if (calls.size() > named.size()) {
      parts.add("other calls");
    }
    BarChart chart = new BarChart("Each rank's time", Unit.SECONDS, parts);
    for (Rank rank : job.ranks) {
      double[] times = new double[parts.size()];
      times[0] = rank.outside();
      rank.calls()
          .forEach(
              (call, total) -> {
                int index = named.indexOf(call);
                times[1 + (index < 0 ? named.size() : index)] += total.time();
              });
      chart.bar(job.nameOf(rank.number()), times);
    }
    return chart;
  }

  private Table calls() {
    Table table =
        new Table(1, "Call", "Count", "Bytes", "Time", "Share", "Longest", "Least on", "Most on");
    for (Map.Entry<String, Total> entry : calls) {
      String call = entry.getKey();
      Total total = entry.getValue();
      Comparator<Rank> byTime = Comparator.comparingDouble(rank -> rank.timeIn(call));
      table.row(
          call,
          exact(total.count()),
          bytesOf(total),
          time(total.time()),
          share(total.time(), elapsed),
          time(total.longest()),
          timeOn(Collections.min(job.ranks, byTime), call),
          timeOn(Collections.max(job.ranks, byTime), call));
    }
    return table;
  }

  private String timeOn(Rank rank, String call) {
    return job.nameOf(rank.number()) + ": " + time(rank.timeIn(call));
  }

  private static String bytesOf(Total total) {
    return total.bytes() == 0 ? "" : exact(total.bytes());
  }

  private Table ranks() {
    boolean hasPrograms = job.ranks.stream().anyMatch(rank -> rank.program() > 0);
    Table table =
        new Table(4, "Rank", "Host", "Program", "Note", "Recorded", "Outside calls", "In calls");
    for (Rank rank : job.ranks) {
      table.row(
          job.nameOf(rank.number()),
          rank.host(),
          hasPrograms ? "program " + rank.program() : "",
          rank.isLast() ? "" : "the end is missing",
          time(rank.elapsed()),
          time(rank.outside()),
          share(rank.elapsed() - rank.outside(), rank.elapsed()));
    }
    return table;
  }

  private Table callsOfRanks() {
    Table table = new Table(2, "Rank", "Call", "Count", "Bytes", "Time", "Mean", "Longest");
    for (Rank rank : job.ranks) {
      for (Map.Entry<String, Total> call : calls) {
        Total total = rank.calls().get(call.getKey());
        if (total != null) {
          table.row(
              job.nameOf(rank.number()),
              call.getKey(),
              exact(total.count()),
              bytesOf(total),
              time(total.time()),
              time(total.time() / total.count()),
              time(total.longest()));
        }
      }
    }
    return table;
  }

  private Table lines() {
    Table table = new Table(2, "Line", "Call", "Time", "Share");
    job.lines.entrySet().stream()
        .sorted(Map.Entry.<Line, Double>comparingByValue().reversed())
        .limit(MOST_LINES)
        .forEach(
            entry ->
                table.row(
                    entry.getKey().line().isEmpty() ? "elsewhere" : entry.getKey().line(),
                    entry.getKey().call(),
                    time(entry.getValue()),
                    share(entry.getValue(), elapsed)));
    return table;
  }
}
