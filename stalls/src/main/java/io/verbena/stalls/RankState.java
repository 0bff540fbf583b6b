package io.verbena.stalls;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * What one rank is doing, which travels as lines of tab-separated fields. Immutable, so any thread
 * may call.
 *
 * @param moves changes whenever the rank's communication moves
 * @param pauses changes whenever one of its other threads has run
 * @param waits one for each of its threads that waits
 * @param hopes whatever may end those waits besides the other ranks of the job
 * @param unmatched messages and requests that have not found their other end
 */
public record RankState(
    long moves,
    long pauses,
    Set<Flag> flags,
    List<Wait> waits,
    List<String> hopes,
    List<String> unmatched) {

  private static final int MOST_CHARACTERS = 500;

  /** Any thread may call. */
  public enum Flag {
    /** It waits, and has not moved for as long as its settings allow. */
    STALLED,
    /**
     * A check that began at an earlier description has ended: all that the rank had sent has
     * arrived, and every wait has since been looked at again. The next check begins now.
     */
    CHECKED,
    /** It waits for all others to finish too. */
    FINISHING
  }

  /**
   * One thread's wait.
   *
   * @param call such as "receive(source=1, tag=7) on world at Solver.java:88"
   * @param awaited the ranks of the job that it waits for, if they are known
   */
  public record Wait(String call, List<Integer> awaited) {}

  /** A rank that waits for nothing, for that reason. */
  public static RankState busy(String activity) {
    return new RankState(0, 0, Set.of(), List.of(), List.of(activity), List.of());
  }

  public boolean is(Flag flag) {
    return flags.contains(flag);
  }

  public String toText() {
    List<String> lines = new ArrayList<>();
    lines.add(moves + "\t" + pauses);
    flags.forEach(flag -> lines.add("flag\t" + flag));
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
    String plain = text.replaceAll("\\p{Cntrl}|\\R", " ");
    return plain.length() > MOST_CHARACTERS ? plain.substring(0, MOST_CHARACTERS) + "..." : plain;
  }

  /** The inverse of {@link #toText}. */
  static RankState parse(String text) {
    List<String[]> lines = text.lines().map(line -> line.split("\t", -1)).toList();
    String[] head = lines.getFirst();
    return new RankState(
        Long.parseLong(head[0]),
        Long.parseLong(head[1]),
        select(lines, "flag").stream().map(line -> Flag.valueOf(line[1])).collect(toSet()),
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
