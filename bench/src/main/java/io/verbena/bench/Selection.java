package io.verbena.bench;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The part of a command line that says what to measure. For one thread. */
public final class Selection {
  private static final String MEMORY = "memory";
  private static final String COLLECTIVES = "collectives";
  private static final String FILES = "files";

  @Parameters(
      paramLabel = "NAME",
      completionCandidates = Names.class,
      description = "Any of ${COMPLETION-CANDIDATES}.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "BYTES",
      converter = Size.class,
      description =
          "Such as 8,1k,300001; in a collective, of one block. Barrier, matching and the fetches"
              + " have one size each.")
  private List<Long> sizes = new ArrayList<>();

  @Option(
      names = "--buffer",
      split = ",",
      paramLabel = "KIND",
      description = "Any of ${COMPLETION-CANDIDATES}.")
  private List<BufferKind> kinds = new ArrayList<>();

  @Option(
      names = "--batch-ms",
      paramLabel = "MS",
      description = "How long a timed batch lasts (default: ${DEFAULT-VALUE}).")
  private double batchMillis = 20;

  /** Whether the memory benchmark, which has no rows, was named. */
  public boolean includesMemory() {
    return names.contains(MEMORY);
  }

  /**
   * The rows of the timed benchmarks that were named, or else of all that suit so many ranks and
   * need no folder to write in.
   */
  public List<Row> rows(int ranks) {
    Stream<Benchmark> all =
        ranks == 2
            ? Stream.of(Benchmark.values()).filter(each -> each.family() != Family.FILES)
            : named(COLLECTIVES);
    List<Row> rows =
        (names.isEmpty() ? all : names.stream().flatMap(Selection::named))
            .flatMap(benchmark -> benchmark.rows(sizes, kinds).stream())
            .distinct()
            .toList();
    rows.forEach(row -> row.benchmark().check(row.bytes(), ranks));
    return rows;
  }

  /** The options again, for either twin's command line. */
  public List<String> options() {
    List<String> options = new ArrayList<>(List.of("--batch-ms", Double.toString(batchMillis())));
    if (!sizes.isEmpty()) {
      options.addAll(List.of("--sizes", commaSeparated(sizes)));
    }
    if (!kinds.isEmpty()) {
      options.addAll(List.of("--buffer", commaSeparated(kinds)));
    }
    return options;
  }

  double batchMillis() {
    if (!(batchMillis > 0 && batchMillis <= 10_000)) {
      throw new IllegalArgumentException(
          "--batch-ms is " + batchMillis + ", but must be above 0 and at most 10000");
    }
    return batchMillis;
  }

  private static Stream<Benchmark> named(String name) {
    if (name.equals(MEMORY)) {
      return Stream.empty();
    }
    if (name.equals(COLLECTIVES) || name.equals(FILES)) {
      Family family = name.equals(FILES) ? Family.FILES : Family.COLLECTIVES;
      return Stream.of(Benchmark.values()).filter(each -> each.family() == family);
    }
    for (Benchmark benchmark : Benchmark.values()) {
      if (benchmark.toString().equals(name)) {
        return Stream.of(benchmark);
      }
    }
    throw new IllegalArgumentException(
        "'" + name + "' is not a benchmark; the benchmarks are " + String.join(", ", new Names()));
  }

  private static String commaSeparated(List<?> values) {
    return String.join(",", values.stream().map(Object::toString).toList());
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      List<String> all = new ArrayList<>();
      Arrays.stream(Benchmark.values()).map(Benchmark::toString).forEach(all::add);
      all.addAll(List.of(COLLECTIVES, FILES, MEMORY));
      return all.iterator();
    }
  }

  static final class Size implements CommandLine.ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      Matcher size = Pattern.compile("(\\d+)([kmg]?)").matcher(text.toLowerCase(Locale.ROOT));
      if (!size.matches()) {
        throw new CommandLine.TypeConversionException(
            "'" + text + "' is not a size such as 8, 64k or 4m");
      }
      int shift = 10 * List.of("", "k", "m", "g").indexOf(size.group(2));
      return new BigInteger(size.group(1)).shiftLeft(shift).longValueExact();
    }
  }
}
