package io.verbena.stalls;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What one rank is doing, which travels as lines of tab-separated fields. Immutable, so any thread
 * may call.
 *
 * @param stamp changes whenever the rank moves
 * @param stalled whether it has waited, and not moved, for as long as its settings allow
 * @param linksClear whether all that it has sent is known to have arrived
 * @param waits one for each of its threads that waits in the library
 * @param hopes whatever may end those waits besides the other ranks of the job
 * @param unmatched messages that it holds or offers, and that no receive has taken
 */
public record RankState(
    long stamp,
    boolean stalled,
    boolean linksClear,
    List<Wait> waits,
    List<String> hopes,
    List<String> unmatched) {

  /**
   * One thread's wait.
   *
   * @param call such as "receive(source=1, tag=7) on world at Solver.java:88"
   * @param awaited the ranks of the job that it waits for, if they are known
   */
  public record Wait(String call, List<Integer> awaited) {}

  /** A rank that waits for nothing, for that reason. */
  public static RankState busy(String activity) {
    return new RankState(0, false, false, List.of(), List.of(activity), List.of());
  }

  public String toText() {
    List<String> lines = new ArrayList<>();
    lines.add(stamp + "\t" + stalled + "\t" + linksClear);
    for (Wait wait : waits) {
      String awaited = wait.awaited().stream().map(String::valueOf).collect(joining(","));
      lines.add("wait\t" + field(wait.call()) + "\t" + awaited);
    }
    hopes.forEach(hope -> lines.add("hope\t" + field(hope)));
    unmatched.forEach(message -> lines.add("unmatched\t" + field(message)));
    return String.join("\n", lines);
  }

  /** Names of threads and communicators are the program's, and may hold anything. */
  private static String field(String text) {
    return text.replaceAll("\\p{Cntrl}|\\R", " ");
  }

  /** The inverse of {@link #toText}. */
  static RankState parse(String text) {
    List<String[]> lines = text.lines().map(line -> line.split("\t", -1)).toList();
    String[] head = lines.getFirst();
    return new RankState(
        Long.parseLong(head[0]),
        Boolean.parseBoolean(head[1]),
        Boolean.parseBoolean(head[2]),
        select(lines, "wait").stream().map(line -> new Wait(line[1], ranks(line[2]))).toList(),
        select(lines, "hope").stream().map(line -> line[1]).toList(),
        select(lines, "unmatched").stream().map(line -> line[1]).toList());
  }

  private static List<String[]> select(List<String[]> lines, String kind) {
    return lines.stream().filter(line -> line[0].equals(kind)).toList();
  }

  private static List<Integer> ranks(String list) {
    return list.isEmpty()
        ? List.of()
        : Arrays.stream(list.split(",")).map(Integer::valueOf).toList();
  }
}
