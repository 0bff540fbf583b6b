package io.verbena.bench.driver;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists of numbers and ranges, such as {@code 8,1k:1m,3:300:x10,0:64:+8}. */
final class Numbers {
  static final long LARGEST = 1 << 30;

  private static final int MOST = 4096;
  private static final Pattern NUMBER = Pattern.compile("(\\d+)(?:b?|([kmg])(?:i?b)?)");

  private Numbers() {}

  /** Throws {@link IllegalArgumentException}, which names the option. */
  static List<Long> parse(String option, String text, long least, long most) {
    List<Long> numbers = new ArrayList<>();
    for (String item : text.split(",", -1)) {
      String[] parts = item.strip().split(":", 3);
      long first = number(option, parts[0], least, most);
      long last = parts.length > 1 ? number(option, parts[1], least, most) : first;
      if (last < first) {
        throw new IllegalArgumentException(option + ": the range " + item + " runs backwards");
      }
      String step = parts.length > 2 ? parts[2] : "x2";
      if (!step.startsWith("x") && !step.startsWith("+")) {
        throw new IllegalArgumentException(
            option + ": '" + step + "' is not a step such as x4 or +1k");
      }
      boolean adds = step.startsWith("+");
      long by = number("the step of " + option, step.substring(1), adds ? 1 : 2, LARGEST);
      for (long next = first; next <= last; next = adds ? next + by : Math.max(1, next * by)) {
        numbers.add(next);
        if (numbers.size() > MOST) {
          throw new IllegalArgumentException(option + " has more than " + MOST + " values");
        }
      }
    }
    return numbers;
  }

  static long number(String option, String text, long least, long most) {
    Matcher number = NUMBER.matcher(text.toLowerCase(Locale.ROOT));
    if (!number.matches()) {
      throw new IllegalArgumentException(
          option + ": '" + text + "' is not a number such as 8, 64k or 4m");
    }
    int shift = number.group(2) == null ? 0 : 10 + 10 * "kmg".indexOf(number.group(2));
    BigInteger value = new BigInteger(number.group(1)).shiftLeft(shift);
    if (value.compareTo(BigInteger.valueOf(most)) > 0 || value.longValue() < least) {
      throw new IllegalArgumentException(
          option + " is " + text + ", but must be from " + least + " to " + most);
    }
    return value.longValue();
  }
}
