package io.verbena.launcher.hosts;

import io.verbena.launcher.support.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * Slurm's short forms of lists. What cannot be read is an {@link IllegalArgumentException}, and so
 * is what would grow past {@link HostList#MOST_HOSTS}.
 */
final class HostRanges {
  private static final int MOST_BRACKETS = 8;

  private HostRanges() {}

  /** Splits at the commas that are outside brackets, and drops empty items. */
  static List<String> items(String list) {
    List<String> items = new ArrayList<>();
    boolean inBrackets = false;
    for (int start = 0, end = 0; end <= list.length(); end++) {
      if (end == list.length() || (list.charAt(end) == ',' && !inBrackets)) {
        if (end > start) {
          requireFew(items.size() + 1, list);
          items.add(list.substring(start, end));
        }
        start = end + 1;
      } else if (list.charAt(end) == '[' || list.charAt(end) == ']') {
        inBrackets = list.charAt(end) == '[';
      }
    }
    return items;
  }

  /** The names in an item such as {@code rack[0-1]_blade[01,03]}. The last range runs fastest. */
  static List<String> names(String item) {
    List<String> names = List.of("");
    int start = 0;
    for (int count = 1, open; (open = item.indexOf('[', start)) >= 0; count++) {
      int close = item.indexOf(']', open);
      if (close < 0) {
        throw new IllegalArgumentException(Text.quote(item) + " has a [ that is not closed");
      }
      if (count > MOST_BRACKETS) {
        throw new IllegalArgumentException(
            Text.quote(item) + " has more than " + MOST_BRACKETS + " pairs of brackets");
      }
      names = join(names, List.of(item.substring(start, open)), item);
      names = join(names, numbers(item.substring(open + 1, close), item), item);
      start = close + 1;
    }
    return join(names, List.of(item.substring(start)), item);
  }

  /** Reads counts such as {@code 2(x3),1}. */
  static List<Integer> counts(String list) {
    List<Integer> counts = new ArrayList<>();
    for (String item : items(list)) {
      int open = item.endsWith(")") ? item.indexOf("(x") : -1;
      String count = open < 0 ? item : item.substring(0, open);
      String repeat = open < 0 ? "1" : item.substring(open + 2, item.length() - 1);
      Integer slots = Text.number("a count", count, 0, HostList.MOST_SLOTS);
      int times = Text.number("a repeat", repeat, 1, HostList.MOST_HOSTS);
      requireFew(counts.size() + times, list);
      for (int turn = 0; turn < times; turn++) {
        counts.add(slots);
      }
    }
    return counts;
  }

  private static List<String> join(List<String> starts, List<String> ends, String item) {
    requireFew((long) starts.size() * ends.size(), item);
    List<String> names = new ArrayList<>();
    for (String start : starts) {
      for (String end : ends) {
        if (start.length() + end.length() > Host.LONGEST_NAME) {
          throw new IllegalArgumentException(
              Text.quote(item) + " is longer than " + Host.LONGEST_NAME + " characters");
        }
        names.add(start + end);
      }
    }
    return names;
  }

  /** A range's numbers are padded with zeros to the width of its first. */
  private static List<String> numbers(String ranges, String item) {
    List<String> numbers = new ArrayList<>();
    for (String range : ranges.split(",", HostList.MOST_HOSTS + 1)) {
      if (!range.matches("\\d{1,18}(-\\d{1,18})?")) {
        throw new IllegalArgumentException(
            Text.quote(range) + " in " + Text.quote(item) + " is not a number or a range");
      }
      String[] ends = range.split("-", -1);
      long first = Long.parseLong(ends[0]);
      long last = Long.parseLong(ends[ends.length - 1]);
      if (last < first) {
        throw new IllegalArgumentException(
            "the range " + range + " in " + Text.quote(item) + " runs backwards");
      }
      requireFew(numbers.size() + last - first + 1, item);
      for (long number = first; number <= last; number++) {
        String digits = Long.toString(number);
        numbers.add("0".repeat(Math.max(0, ends[0].length() - digits.length())) + digits);
      }
    }
    return numbers;
  }

  private static void requireFew(long count, String text) {
    if (count > HostList.MOST_HOSTS) {
      throw new IllegalArgumentException(
          Text.quote(text) + " names more than " + HostList.MOST_HOSTS + " hosts");
    }
  }
}
