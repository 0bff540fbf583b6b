package io.verbena.spi;

import java.util.List;
import java.util.Locale;

/**
 * Every setting, declared once. Each has three spellings: {@code --eager-limit}, {@code
 * -Dverbena.eagerLimit} and {@code VERBENA_EAGER_LIMIT}.
 */
public enum Setting {
  TRANSPORT(
      "How ranks reach each other. For each pair, auto takes the first of these that both have."
          + " Naming one forces it, or fails with the cause.",
      "auto",
      "shm",
      "verbs",
      "ucx",
      "tcp"),
  BIND(
      "Whether each rank's main thread is bound to its share of the cores.",
      "auto",
      "core",
      "none"),
  EAGER_LIMIT(
      "The largest message sent before its receive is posted. 0 leaves it to the transport.",
      0,
      1L << 20),
  UNEXPECTED_LIMIT(
      "How much a rank keeps of messages that it has not asked for yet, before senders wait.",
      1L << 30,
      Long.MAX_VALUE),
  BUFFER_LIMIT(
      "How much a rank may hold in buffered sends that are not delivered yet.",
      1L << 30,
      Long.MAX_VALUE),
  AOT_CACHE("Whether the launcher starts ranks from the JDK's ahead-of-time cache.", "auto", "off"),
  CROSS_PROCESS_COPY(
      "Whether large native buffers move by process_vm_readv and process_vm_writev.",
      "auto",
      "off"),
  ALGORITHMS(
      "Forces algorithms of collectives, as in allreduce=ring,broadcast=binomial.", Kind.NAME, 0),
  DEVICE("The RDMA device that verbs uses, such as mlx5_0.", Kind.NAME, 0),
  DEVICE_PORT("The port of that device.", Kind.NUMBER, 255),
  GID_INDEX("Which of the port's GIDs addresses it.", Kind.NUMBER, 255),
  REGISTRATION_CACHE(
      "How much of the program's own native memory stays registered with a device while idle.",
      1L << 30,
      Long.MAX_VALUE),
  IFACE("The network interface between hosts, by name or subnet.", Kind.NAME, 0),
  SSH("The command that reaches another host, with its options.", Kind.NAME, 0),
  STALL_SECONDS(
      "How long all ranks wait in vain before a report: 10 s by default. 0 turns reports off.",
      Kind.NUMBER,
      86_400),
  SURVIVE("Whether the job goes on when a rank dies.", "off", "on"),
  NAME_FOLDER(
      "Where jobs publish the names of their ports: ~/.cache/verbena/names by default.",
      Kind.NAME,
      0),
  SIMULATED_HOSTS(
      "Deals the ranks out in blocks to so many pretended hosts, which share no memory."
          + " It tries a cluster's mix of transports on one machine.",
      Kind.NUMBER,
      Integer.MAX_VALUE);

  /** The default of a name or a number: the library chooses. */
  public static final String AUTO = "auto";

  /** What a value looks like. */
  public enum Kind {
    CHOICE,
    SIZE,
    NUMBER,
    NAME
  }

  static final String PROPERTY_PREFIX = "verbena.";

  private final Kind kind;
  private final String description;
  private final String defaultValue;
  private final long maximum;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> choices;

  /** A choice among words, the first by default. */
  Setting(String description, String... choices) {
    this.kind = Kind.CHOICE;
    this.description = description;
    this.defaultValue = choices[0];
    this.choices = List.of(choices);
    this.maximum = 0;
  }

  /** A number of bytes. */
  Setting(String description, long defaultBytes, long maximum) {
    this.kind = Kind.SIZE;
    this.description = description;
    this.defaultValue = Long.toString(defaultBytes);
    this.choices = List.of();
    this.maximum = maximum;
  }

  /** A name or a number, or {@link #AUTO}. */
  Setting(String description, Kind kind, long maximum) {
    this.kind = kind;
    this.description = description;
    this.defaultValue = AUTO;
    this.choices = List.of();
    this.maximum = maximum;
  }

  public Kind kind() {
    return kind;
  }

  public String description() {
    return description;
  }

  public String defaultValue() {
    return defaultValue;
  }

  /** The words that it takes, or none if it is no choice. */
  public List<String> choices() {
    return choices;
  }

  /** The largest size or number that it takes. */
  public long maximum() {
    return maximum;
  }

  public String flag() {
    return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String property() {
    StringBuilder property = new StringBuilder(name().toLowerCase(Locale.ROOT));
    for (int gap; (gap = property.indexOf("_")) >= 0; ) {
      property.deleteCharAt(gap).setCharAt(gap, Character.toUpperCase(property.charAt(gap)));
    }
    return PROPERTY_PREFIX + property;
  }

  public String variable() {
    return Settings.VARIABLE_PREFIX + name();
  }
}
