package io.verbena.profile.page;

import static io.verbena.profile.page.Figures.exact;
import static io.verbena.profile.page.Figures.share;
import static io.verbena.profile.page.Figures.time;
import static java.util.stream.Collectors.joining;

import io.verbena.pages.Page;
import io.verbena.pages.Table;
import io.verbena.pages.Unit;
import io.verbena.profile.page.JobProfile.OpenCall;
import io.verbena.profile.page.JobProfile.Rank;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The whole page: how the job ended, what is missing, and then the sections. */
final class ProfilePage {
  private static final int MOST_NAMED = 16;

  private ProfilePage() {}

  /** The failure is in the launcher's words, or empty. */
  static Page of(JobProfile job, String name, String failure) {
    Page page = new Page("Profile of " + name, "All ranks are those of the world.");
    if (!job.ranks.isEmpty()) {
      page.headlines(headlines(job));
    }
    tellGaps(page, job);
    if (!failure.isEmpty()) {
      tellFailure(page, job, failure);
    }
    if (!job.ranks.isEmpty()) {
      TimeSection.add(page, job);
      WaitSection.add(page, job);
      TrafficSections.add(page, job);
    }
    return page;
  }

  private static Map<String, String> headlines(JobProfile job) {
    double elapsed = job.ranks.stream().mapToDouble(Rank::elapsed).sum();
    double outside = job.ranks.stream().mapToDouble(Rank::outside).sum();
    long bytes = job.traffic.values().stream().mapToLong(kind -> kind.bytes().sum()).sum();
    Map<String, String> figures = new LinkedHashMap<>();
    figures.put("ranks", exact(job.size));
    figures.put(
        "from start to finish",
        time(job.ranks.stream().mapToDouble(Rank::elapsed).max().orElse(0)));
    figures.put("of the time in calls", share(elapsed - outside, elapsed));
    figures.put("calls", exact(job.calls().stream().mapToLong(c -> c.getValue().count()).sum()));
    figures.put("of traffic", Unit.BYTES.format((double) bytes));
    return figures;
  }

  private static void tellGaps(Page page, JobProfile job) {
    if (!job.missing.isEmpty()) {
      page.warning(
          "Nothing is known of %s, which never joined the job or ended before writing a recording."
              .formatted(named(job.missing)));
    }
    List<Integer> cut = job.ranks.stream().filter(r -> !r.isLast()).map(Rank::number).toList();
    if (!cut.isEmpty()) {
      page.warning(
          "The end is missing for %s, which had no time to write a last recording."
                  .formatted(named(cut))
              + " The table of ranks says how far each reaches.");
    }
  }

  private static String named(List<Integer> ranks) {
    int more = ranks.size() - MOST_NAMED;
    return (ranks.size() == 1 ? "rank " : "ranks ")
        + ranks.stream().limit(MOST_NAMED).map(String::valueOf).collect(joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }

  private static void tellFailure(Page page, JobProfile job, String failure) {
    List<String> lines = failure.strip().lines().toList();
    page.warning("The job did not end well: " + (lines.isEmpty() ? "" : lines.getFirst()));
    if (lines.size() > 1) {
      Table words = new Table(1, "The launcher's report");
      lines.forEach(words::row);
      page.foldedTable("The whole report", words);
    }
    Table open = new Table(4, "Rank", "Call", "With", "Line", "For");
    for (OpenCall call : job.openCalls) {
      open.row(
          job.nameOf(call.rank()),
          call.call(),
          call.peer() < 0 ? "" : job.nameOf(call.peer()),
          call.line(),
          time(call.time()));
    }
    if (!open.isEmpty()) {
      page.section("Calls that never returned")
          .paragraph("Where each rank was when its recording ends. These count in the times below.")
          .table(open);
    }
  }
}
