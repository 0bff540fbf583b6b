package io.verbena.spi;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checked values of the {@link Setting}s. Immutable. A misspelt name or a bad value is an {@link
 * IllegalArgumentException} that lists what would be right.
 */
public final class Settings {
  public static final String VARIABLE_PREFIX = "VERBENA_";

  /** Variables that start so pass from a launcher to its ranks, and are not settings. */
  public static final String JOB_VARIABLE_PREFIX = "VERBENA_JOB_";

  private final Map<Setting, String> values;

  private Settings(Map<Setting, String> values) {
    this.values = values;
  }

  public static Settings defaults() {
    return new Settings(new EnumMap<>(Setting.class));
  }

  /** This process's variables, overridden by its system properties. */
  public static Settings ofProcess() {
    return defaults().withVariables(System.getenv()).withProperties(System.getProperties());
  }

  /** Takes the entries named {@code VERBENA_*}. */
  public Settings withVariables(Map<String, String> variables) {
    Settings result = this;
    for (Map.Entry<String, String> entry : variables.entrySet()) {
      String name = entry.getKey();
      if (name.startsWith(VARIABLE_PREFIX) && !name.startsWith(JOB_VARIABLE_PREFIX)) {
        result = result.with(name, entry.getValue());
      }
    }
    return result;
  }

  /** Takes the entries named {@code verbena.*}. */
  public Settings withProperties(Map<?, ?> properties) {
    Settings result = this;
    for (Map.Entry<?, ?> entry : properties.entrySet()) {
      if (entry.getKey() instanceof String name && name.startsWith(Setting.PROPERTY_PREFIX)) {
        result = result.with(name, String.valueOf(entry.getValue()));
      }
    }
    return result;
  }

  /** Sets one, named in any of its three spellings. */
  public Settings with(String name, String value) {
    Setting setting = named(name);
    Map<Setting, String> changed = new EnumMap<>(values);
    String text = value.strip().toLowerCase(Locale.ROOT);
    changed.put(
        setting,
        switch (setting.kind()) {
          case CHOICE -> parseChoice(name, value, text, setting.choices());
          case SIZE -> parseSize(name, text, setting.maximum());
          case NUMBER -> parseNumber(name, text, setting.maximum());
          case NAME -> text.isEmpty() || text.equals(Setting.AUTO) ? Setting.AUTO : value.strip();
        });
    return new Settings(changed);
  }

  /** The value as text: a name, a word in lower case, or a plain number. */
  public String get(Setting setting) {
    return values.getOrDefault(setting, setting.defaultValue());
  }

  public long bytes(Setting setting) {
    return Long.parseLong(get(setting));
  }

  /** Empty if it is {@link Setting#AUTO}. */
  public OptionalInt number(Setting setting) {
    String text = get(setting);
    return text.equals(Setting.AUTO) ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(text));
  }

  private static Setting named(String name) {
    List<String> known = new ArrayList<>();
    for (Setting setting : Setting.values()) {
      String spelling =
          name.startsWith("-")
              ? setting.flag()
              : name.startsWith(VARIABLE_PREFIX) ? setting.variable() : setting.property();
      if (spelling.equals(name)) {
        return setting;
      }
      known.add(spelling);
    }
    throw new IllegalArgumentException(
        name + " is not a setting; the settings are " + String.join(", ", known));
  }

  private static String parseChoice(String name, String value, String text, List<String> choices) {
    if (!choices.contains(text)) {
      throw new IllegalArgumentException(
          name + " is '" + value + "', but must be one of " + String.join(", ", choices));
    }
    return text;
  }

  private static String parseNumber(String name, String text, long maximum) {
    if (!text.equals(Setting.AUTO)
        && !(text.matches("[0-9]{1,18}") && Long.parseLong(text) <= maximum)) {
      throw new IllegalArgumentException(
          name + " is '" + text + "', but must be auto or a number from 0 to " + maximum);
    }
    return text;
  }

  private static String parseSize(String name, String text, long maximum) {
    Matcher size = Pattern.compile("(\\d+) ?(?:([kmgt])i?)?b?").matcher(text);
    if (!size.matches()) {
      throw new IllegalArgumentException(
          name + " is '" + text + "', but must be a size such as 4096, 64k or 1g");
    }
    int shift = size.group(2) == null ? 0 : 10 * ("kmgt".indexOf(size.group(2)) + 1);
    BigInteger bytes = new BigInteger(size.group(1)).shiftLeft(shift);
    if (bytes.compareTo(BigInteger.valueOf(maximum)) > 0) {
      throw new IllegalArgumentException(
          name + " is '" + text + "', but can be at most " + maximum + " bytes");
    }
    return bytes.toString();
  }
}
