package io.verbena.file;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The hints that a file was given, and what they and the defaults come to. Immutable. */
final class Hints {
  private static final int MIB = 1 << 20;
  private static final int LARGEST_BUFFER = 256 * MIB;

  /** Within a host, aggregators share the copying, and their buffers stay in the cache. */
  private static final int AGGREGATORS_ON_ONE_HOST = 8;

  enum Choice {
    AUTOMATIC,
    ENABLE,
    DISABLE
  }

  /** Whether to read, or to write, in two phases and through a sieve. */
  record Ways(Choice twoPhase, Choice sieve) {}

  final int aggregators;
  final boolean namesAggregators;
  final int windowBytes;
  final int sieveBytes;

  /** Zero if none was given. */
  final long stripeBytes;

  private final Map<String, String> given;
  private final Map<String, String> inForce = new TreeMap<>();
  private final Ways reading;
  private final Ways writing;
  private final int ranks;
  private final int hosts;

  Hints(Map<String, String> given, int ranks, int hosts) {
    this.given = Map.copyOf(given);
    this.ranks = ranks;
    this.hosts = hosts;
    int usual = hosts == 1 ? AGGREGATORS_ON_ONE_HOST : hosts;
    namesAggregators = number("cb_nodes", 0, ranks) > 0;
    aggregators = (int) number("cb_nodes", usual, ranks);
    windowBytes = (int) number("cb_buffer_size", hosts == 1 ? MIB : 4 * MIB, LARGEST_BUFFER);
    sieveBytes = (int) number("ind_wr_buffer_size", MIB / 4, LARGEST_BUFFER);
    stripeBytes = given.containsKey("striping_unit") ? number("striping_unit", 0, 1L << 40) : 0;
    Choice both = choice("collective_buffering", Choice.AUTOMATIC);
    reading = new Ways(choice("romio_cb_read", both), choice("romio_ds_read", Choice.AUTOMATIC));
    writing = new Ways(choice("romio_cb_write", both), choice("romio_ds_write", Choice.AUTOMATIC));
  }

  Hints with(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(given);
    all.putAll(more);
    return new Hints(all, ranks, hosts);
  }

  Ways ways(boolean writes) {
    return writes ? writing : reading;
  }

  /** Those that are acted on, with the values that hold. */
  Map<String, String> inForce() {
    return Collections.unmodifiableMap(inForce);
  }

  /** What all ranks must agree on, in words. */
  String collectivePart() {
    return "cb_nodes=%s, cb_buffer_size=%d, striping_unit=%d, romio_cb_read=%s, romio_cb_write=%s"
        .formatted(
            namesAggregators ? aggregators : "automatic",
            windowBytes,
            stripeBytes,
            reading.twoPhase,
            writing.twoPhase);
  }

  /** Zero and -1 are what scripts pass for the default. */
  private long number(String key, long usual, long most) {
    String text = given.getOrDefault(key, "0");
    long value;
    try {
      value = Long.parseLong(text.strip());
    } catch (NumberFormatException malformed) {
      throw malformed(key, "a whole number");
    }
    if (value < -1) {
      throw malformed(key, "a positive number");
    }
    value = Math.min(value > 0 ? value : usual, most);
    inForce.put(key, Long.toString(value));
    return value;
  }

  private Choice choice(String key, Choice usual) {
    Choice value =
        switch (given.getOrDefault(key, usual.name()).strip().toLowerCase(Locale.ROOT)) {
          case "automatic" -> Choice.AUTOMATIC;
          case "enable", "true" -> Choice.ENABLE;
          case "disable", "false" -> Choice.DISABLE;
          default -> throw malformed(key, "enable, true, disable, false or automatic");
        };
    inForce.put(key, value.name().toLowerCase(Locale.ROOT));
    return value;
  }

  private MpiException malformed(String key, String expected) {
    String value = Objects.toString(given.get(key));
    return new MpiException(
        ErrorKind.ARGUMENT, "the hint " + key + " is '" + value + "', but must be " + expected);
  }
}
