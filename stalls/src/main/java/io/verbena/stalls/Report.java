package io.verbena.stalls;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Words a job's state, in a length that does not grow with the job. Any thread may call. */
public final class Report {
  private static final Pattern PEER = Pattern.compile("(?<=(source|destination|target)=)\\d+");

  /** So many ranks that differ in their peers alone get a line each. */
  private static final int FEW = 4;

  private static final int MOST_ITEMS = 8;
  private static final int MOST_LINES = 32;

  private Report() {}

  static String ofDeadlock(JobState job) {
    return of("deadlock: every rank waits, and nothing is left that could wake one", job);
  }

  static String ofStall(JobState job) {
    return of("stall: every rank waits, but the job goes on, since one may yet be woken", job);
  }

  static String ofMoment(JobState job) {
    return of("what the ranks are doing", job);
  }

  /** For a rank that can learn nothing of the others. */
  public static String ofOneRank(int rank, RankState state) {
    List<String> lines = new ArrayList<>();
    lines.add("rank " + rank + " has been waiting long, which may be a deadlock:");
    state.waits().forEach(wait -> lines.add("  " + wait.call()));
    state.unmatched().forEach(message -> lines.add("  unmatched: " + message));
    return String.join("\n", lines);
  }

  private static String of(String headline, JobState job) {
    List<RankState> ranks = job.ranks();
    List<String> lines = new ArrayList<>();
    lines.add(headline + ":");
    lines.addAll(grouped(ranks, Report::activities));
    List<Integer> cycle = Cycle.find(ranks);
    if (!cycle.isEmpty()) {
      lines.add("cycle: " + describeCycle(cycle));
    }
    addSection(lines, "unmatched:", grouped(ranks, RankState::unmatched));
    addSection(
        lines,
        "what may yet wake a rank:",
        grouped(ranks, rank -> rank.waits().isEmpty() ? List.of() : rank.hopes()));
    return String.join("\n", lines);
  }

  private static List<String> activities(RankState rank) {
    if (rank.equals(JobState.ENDED)) {
      return List.of("ended");
    }
    return rank.waits().isEmpty()
        ? rank.hopes()
        : rank.waits().stream().map(RankState.Wait::call).toList();
  }

  private static void addSection(List<String> lines, String title, List<String> body) {
    if (!body.isEmpty()) {
      lines.add(title);
      lines.addAll(body);
    }
  }

  private static String describeCycle(List<Integer> cycle) {
    if (cycle.size() == 1) {
      return "rank " + cycle.getFirst() + " waits for itself";
    }
    return "rank "
        + cycle.getFirst()
        + " waits for "
        + abridge(cycle.subList(1, cycle.size()), ", which waits for ")
        + ", which waits for "
        + cycle.getFirst();
  }

  private record Entry(int rank, String text) {}

  private static List<String> grouped(
      List<RankState> ranks, Function<RankState, List<String>> texts) {
    Map<String, List<Entry>> alike = new LinkedHashMap<>();
    for (int rank = 0; rank < ranks.size(); rank++) {
      for (String text : texts.apply(ranks.get(rank)).stream().distinct().toList()) {
        String shape = PEER.matcher(text).replaceAll("*");
        alike.computeIfAbsent(shape, _ -> new ArrayList<>()).add(new Entry(rank, text));
      }
    }
    List<String> lines = new ArrayList<>();
    alike.forEach((shape, entries) -> lines.addAll(linesOf(shape, entries)));
    if (lines.size() <= MOST_LINES) {
      return lines;
    }
    List<String> first = new ArrayList<>(lines.subList(0, MOST_LINES));
    first.add("  and " + (lines.size() - MOST_LINES) + " more lines");
    return first;
  }

  private static List<String> linesOf(String shape, List<Entry> entries) {
    Map<String, List<Entry>> equal = new LinkedHashMap<>();
    entries.forEach(entry -> equal.computeIfAbsent(entry.text, _ -> new ArrayList<>()).add(entry));
    if (equal.size() <= FEW) {
      return equal.values().stream().map(same -> line(same, same.getFirst().text)).toList();
    }
    List<String> peers = entries.stream().map(entry -> peersIn(entry.text)).toList();
    return List.of(line(entries, shape + ", where * is " + abridge(peers, ", ")));
  }

  private static String peersIn(String text) {
    return PEER.matcher(text).results().map(MatchResult::group).collect(joining(" and "));
  }

  private static String line(List<Entry> entries, String text) {
    return "  " + ranks(entries.stream().map(Entry::rank).toList()) + ": " + text;
  }

  /** Such as "ranks 0-3, 7". */
  static String ranks(List<Integer> ranks) {
    List<Integer> sorted = ranks.stream().distinct().sorted().toList();
    List<String> runs = new ArrayList<>();
    for (int start = 0, end = 0; start < sorted.size(); start = ++end) {
      while (end + 1 < sorted.size() && sorted.get(end + 1) == sorted.get(end) + 1) {
        end++;
      }
      runs.add(sorted.get(start) + (end == start ? "" : "-" + sorted.get(end)));
    }
    return (sorted.size() == 1 ? "rank " : "ranks ") + abridge(runs, ", ");
  }

  /** The first items and the last, with a count of those between. */
  private static String abridge(List<?> items, String separator) {
    List<String> words = new ArrayList<>(items.stream().map(String::valueOf).toList());
    if (words.size() > MOST_ITEMS + 1) {
      words.subList(MOST_ITEMS - 1, words.size() - 1).clear();
      words.add(MOST_ITEMS - 1, "(" + (items.size() - MOST_ITEMS) + " more)");
    }
    return String.join(separator, words);
  }
}
