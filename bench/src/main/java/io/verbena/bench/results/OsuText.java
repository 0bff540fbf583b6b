package io.verbena.bench.results;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads what the OSU Micro-Benchmarks print, or {@link OsuColumns}, amid whatever else a job's log
 * holds. A line that begins with a number under a heading must be a row.
 */
final class OsuText {
  /** What {@code srun --label}, {@code mpirun --tag-output} and {@code mpiexec -l} put in front. */
  private static final Pattern RANK_TAG =
      Pattern.compile("^(\\d+:|\\[[\\d,]+](<stdout>:)?)(?=\\s|#|$|(?<=>:))");

  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*[mK]");
  private static final Pattern TITLE = Pattern.compile("(?i)(OSU|Verbena)\\s+(.+?)\\s+Test\\b(.*)");
  private static final Pattern VERSION = Pattern.compile("\\bv(\\d[\\w.-]*)");

  /** A number, but not the date or the time that begins a line of a log. */
  private static final Pattern ROW = Pattern.compile("[-+.]?\\d(?!\\d{3}-\\d\\d-|\\d?:\\d\\d).*");

  private final List<Result> rows = new ArrayList<>();
  private final Set<String> libraries = new LinkedHashSet<>();
  private final Map<Curve.Key, Integer> tables = new HashMap<>();
  private final Set<Long> sizes = new HashSet<>();
  private @Nullable Title title;
  private @Nullable OsuHeading heading;
  private int repeat;

  /** Ours say what their rows have in common. */
  private record Title(String benchmark, boolean isOurs, String notes) {
    String note(String name) {
      Matcher note = Pattern.compile("\\[ " + name + ": (.*?) ]").matcher(notes);
      return note.find() ? note.group(1) : "";
    }

    Curve.Key key(Metric ofColumns) {
      String ranks = note("ranks");
      // Newer versions call a ping-pong's column "Avg Latency", like a collective's.
      boolean isOneWay = !isOurs && ofColumns == Metric.TIME && OsuNames.isOneWay(benchmark);
      return new Curve.Key(
          benchmark,
          note("variant"),
          isOneWay ? Metric.LATENCY : ofColumns,
          note("buffer"),
          ranks.matches("\\d{1,9}") ? Integer.parseInt(ranks) : 0);
    }
  }

  private OsuText() {}

  /** Throws {@link IllegalArgumentException} with the line and the cause of a mistake. */
  static Results parse(String label, String text) {
    OsuText reader = new OsuText();
    int number = 0;
    for (String line : (Iterable<String>) text.lines()::iterator) {
      number++;
      try {
        reader.read(plain(line));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("line " + number + ": " + e.getMessage(), e);
      }
    }
    if (reader.rows.isEmpty()) {
      throw new IllegalArgumentException(
          "it holds neither the JSON of 'verbena bench' nor a table of OSU's: lines such as"
              + " '# OSU MPI Latency Test' and '# Size  Latency (us)', and then rows");
    }
    String library = String.join(", ", reader.libraries);
    return new Results(
        label, null, library, Map.of(), Map.of(), reader.rows, List.of(), List.of(), List.of());
  }

  private static String plain(String line) {
    String uncoloured = COLOUR.matcher(line).replaceAll("");
    return RANK_TAG.matcher(uncoloured.replaceAll("\\h", " ").strip()).replaceFirst("").strip();
  }

  private void read(String line) {
    if (line.startsWith("#")) {
      readComment(line.substring(1).strip());
    } else if (ROW.matcher(line).matches() && title != null) {
      if (heading == null) {
        throw new IllegalArgumentException(
            "a row comes before a heading such as '# Size  Latency (us)'");
      }
      add(title.key(heading.metric()), heading.read(line));
    }
  }

  private void readComment(String comment) {
    Matcher words = TITLE.matcher(comment);
    if (words.matches()) {
      boolean isOurs = words.group(1).equalsIgnoreCase("Verbena");
      title =
          new Title(isOurs ? words.group(2) : OsuNames.of(words.group(2)), isOurs, words.group(3));
      heading = null;
      sizes.clear();
      Matcher version = VERSION.matcher(words.group(3));
      libraries.add(
          isOurs
              ? "Verbena"
              : "OSU Micro-Benchmarks" + (version.find() ? " " + version.group(1) : ""));
    } else {
      OsuHeading.of(comment).ifPresent(this::readHeading);
    }
  }

  private void readHeading(OsuHeading columns) {

    // Only another datatype's table, with the same columns, goes without a title of its own.
    if (title == null || (heading != null && !heading.equals(columns))) {
      throw new IllegalArgumentException(
          "the table has no title such as '# OSU MPI Latency Test' to say what it measured");
    }
    heading = columns;
  }

  /** A size that comes again begins another table, as when each datatype has one. */
  private void add(Curve.Key key, OsuHeading.Figures figures) {
    if (sizes.isEmpty() || sizes.contains(figures.bytes())) {
      sizes.clear();
      repeat = tables.merge(key, 1, Integer::sum);
    }
    sizes.add(figures.bytes());
    if (figures.micros() > 0) {
      String variant = Curve.name(key.variant(), repeat == 1 ? "" : "table " + repeat);
      rows.add(
          new Result(
              key.benchmark(),
              variant,
              key.metric(),
              figures.bytes(),
              key.buffer(),
              key.ranks(),
              figures.micros(),
              List.of(),
              null,
              null,
              true,
              null,
              figures.extras()));
    }
  }
}
