package io.verbena.launcher.hosts;

import io.verbena.launcher.hosts.HostList.Entry;
import io.verbena.launcher.support.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lines of a host list, in the forms of all launchers. What cannot be read is an {@link
 * IllegalArgumentException}. For one thread.
 *
 * <pre>
 * line: item[,item...] [count] [key=value...] [# comment]
 * item: [user@](name | name[1-3] | address | [address])[:count]
 * </pre>
 */
final class HostListReader {
  private static final Pattern SPACE = Pattern.compile("[\\h\\v\\uFEFF]+");
  private static final int MOST_WORDS = 16;

  private final List<Entry> entries = new ArrayList<>();
  private int names;
  private boolean hasPlainCounts;

  /** A run of lines that name the same host is one entry. */
  List<Entry> entries() {
    return entries;
  }

  /** How many names it met, repeats too. */
  int names() {
    return names;
  }

  /** Whether it met {@code a:2} or {@code a 2}, which Open MPI's files do not have. */
  boolean hasPlainCounts() {
    return hasPlainCounts;
  }

  void read(String line) {
    String text = SPACE.matcher(line.split("#", 2)[0]).replaceAll(" ").strip();
    if (text.isEmpty()) {
      return;
    }
    // The colons of an IPv6 address may stand beside a space that matters.
    for (String sign : text.contains("::") ? List.of("=", ",") : List.of("=", ",", ":")) {
      text = text.replace(" " + sign, sign).replace(sign + " ", sign);
    }
    String[] words = text.split(" ", MOST_WORDS);
    Map<String, String> options = new HashMap<>();
    for (int i = 1; i < words.length; i++) {
      readOption(words[i], options);
    }
    List<String> items = HostRanges.items(words[0]);
    if (items.isEmpty()) {
      throw new IllegalArgumentException("it names no host");
    }
    for (String item : items) {
      readItem(item, new HashMap<>(options));
    }
  }

  private void readOption(String word, Map<String, String> options) {
    String[] parts = word.split("=", 2);
    if (parts.length == 2) {
      set(options, usualName(parts[0]), parts[1]);
    } else if (Character.isDigit(word.charAt(0))) {
      hasPlainCounts = true;
      set(options, "slots", word);
    } else {
      throw new IllegalArgumentException(
          Text.quote(word) + " is neither a count nor key=value; put each host on its own line");
    }
  }

  private static String usualName(String key) {
    return switch (key.toLowerCase(Locale.ROOT).replace('-', '_')) {
      case "slots", "cpu", "count" -> "slots";
      case "max_slots", "max_cpu", "max_count", "slots_max", "cpu_max", "count_max" -> "max_slots";
      case "user", "username", "user_name" -> "user";
      case "port" -> "port";
      case "ifhn" -> "ifhn";
      default ->
          throw new IllegalArgumentException(
              Text.quote(key) + " is not one of slots, max_slots, user, port and ifhn");
    };
  }

  private static void set(Map<String, String> options, String name, String value) {
    String other = options.put(name, value);
    if (other != null && !other.equals(value)) {
      throw new IllegalArgumentException(
          name + " is given twice, as " + Text.quote(other) + " and " + Text.quote(value));
    }
  }

  private void readItem(String item, Map<String, String> options) {
    int at = item.lastIndexOf('@');
    if (at >= 0) {
      set(options, "user", item.substring(0, at));
    }
    String name = item.substring(at + 1);
    int colon = name.lastIndexOf(':');
    if (colon > name.lastIndexOf(']') && !Host.isIpv6(name)) {
      hasPlainCounts = true;
      set(options, "slots", name.substring(colon + 1));
      name = name.substring(0, colon);
    }
    int most = number(options, "max_slots", 0, HostList.MOST_SLOTS, Entry.NO_LIMIT);
    int slots = number(options, "slots", 0, most, most);
    boolean counted = options.containsKey("slots") || options.containsKey("max_slots");
    int port = number(options, "port", 1, 65_535, 0);
    String address = inBrackets(name);
    for (String each : address != null ? List.of(address) : HostRanges.names(name)) {
      Host host = new Host(each, options.get("user"), port, options.get("ifhn"));
      add(new Entry(host, counted ? slots : 1, most, counted));
    }
  }

  private static @Nullable String inBrackets(String name) {
    return name.startsWith("[") && name.endsWith("]") && name.contains(":")
        ? name.substring(1, name.length() - 1)
        : null;
  }

  private static int number(
      Map<String, String> options, String name, int least, int most, int otherwise) {
    String word = options.get(name);
    return word == null
        ? otherwise
        : Text.number(name, word, least, Math.min(most, HostList.MOST_SLOTS));
  }

  private void add(Entry entry) {
    if (!entries.isEmpty() && entries.getLast().host().equals(entry.host())) {
      entries.add(entries.removeLast().plus(entry));
    } else {
      entries.add(entry);
    }
    if (entries.size() > HostList.MOST_HOSTS || ++names > HostList.MOST_SLOTS) {
      throw new IllegalArgumentException(
          "a list can have %d hosts, and %d names in all"
              .formatted(HostList.MOST_HOSTS, HostList.MOST_SLOTS));
    }
  }
}
