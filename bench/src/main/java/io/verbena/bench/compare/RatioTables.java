package io.verbena.bench.compare;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.verbena.bench.results.Ratio;
import io.verbena.bench.results.Ratios;
import io.verbena.bench.results.Result;
import io.verbena.bench.results.Results;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Comparisons in Markdown, aligned so that they also read well on a terminal. Any thread may call.
 */
public final class RatioTables {
  private static final String LEGEND =
      "Times are microseconds. In brackets is the fastest peer's time divided by Verbena's.\n";

  private RatioTables() {}

  /** The tables, and then what a reader needs to know of the run. */
  public static String withConditions(Results results) {
    StringJoiner facts = new StringJoiner("; ").add(results.library());
    results.machine().forEach((name, value) -> facts.add(name + ": " + value));
    results.settings().forEach((name, value) -> facts.add(name + ": " + value));
    results.rows().stream()
        .map(Result::warmUpSeconds)
        .filter(Objects::nonNull)
        .reduce(Math::max)
        .ifPresent(most -> facts.add(String.format(Locale.ROOT, "longest warm-up: %.1f s", most)));
    return of(results.ratios()) + "\n" + asText(facts.toString()) + ".\n";
  }

  /** It is empty if there are none. */
  public static String of(List<Ratios> comparisons) {
    StringBuilder text = new StringBuilder();
    for (Ratios ratios : comparisons) {
      text.append('\n').append(asText(ratios.title())).append(":\n\n");
      text.append(table(cells(ratios.rows()))).append('\n');
      ratios.summary().lines().forEach(line -> text.append("- ").append(asText(line)).append('\n'));
    }
    return text.isEmpty() ? "" : text + "\n" + LEGEND;
  }

  /** A line for each of the peers' rows, with a column for each of Verbena's buffers and APIs. */
  private static List<List<String>> cells(List<Ratio> rows) {
    List<String> peers =
        rows.stream().flatMap(row -> row.peerMicros().keySet().stream()).distinct().toList();
    List<String> buffers = rows.stream().map(Ratio::buffer).distinct().toList();
    List<String> heading = new ArrayList<>(List.of("Benchmark", "Bytes"));
    heading.addAll(peers);
    buffers.forEach(buffer -> heading.add(buffer.isEmpty() ? "Verbena" : "Verbena, " + buffer));
    List<List<String>> lines = new ArrayList<>(List.of(heading));
    Map<List<String>, List<Ratio>> groups =
        rows.stream()
            .collect(
                groupingBy(
                    row -> List.of(row.benchmark(), Long.toString(row.bytes())),
                    LinkedHashMap::new,
                    toList()));
    groups.forEach(
        (start, group) -> {
          List<String> line = new ArrayList<>(start);
          peers.forEach(peer -> line.add(time(group.getFirst().peerMicros().get(peer))));
          buffers.forEach(buffer -> line.add(own(group, buffer)));
          lines.add(line);
        });
    return lines;
  }

  private static String own(List<Ratio> group, String buffer) {
    return group.stream()
        .filter(row -> row.buffer().equals(buffer))
        .map(row -> time(row.micros()) + String.format(Locale.ROOT, " (%.2f)", row.value()))
        .findFirst()
        .orElse("");
  }

  private static String time(@Nullable Double micros) {
    if (micros == null) {
      return "";
    }
    return String.format(
        Locale.ROOT, micros < 10 ? "%.3f" : micros < 1000 ? "%.1f" : "%.0f", micros);
  }

  private static String table(List<List<String>> cells) {
    List<List<String>> lines = new ArrayList<>();
    cells.forEach(line -> lines.add(line.stream().map(RatioTables::asText).toList()));
    int[] widths =
        IntStream.range(0, lines.getFirst().size())
            .map(at -> lines.stream().mapToInt(line -> line.get(at).length()).max().orElseThrow())
            .toArray();
    lines.add(
        1,
        IntStream.range(0, widths.length)
            .mapToObj(at -> "-".repeat(widths[at] - 1) + (at == 0 ? "-" : ":"))
            .toList());
    StringBuilder table = new StringBuilder();
    for (List<String> line : lines) {
      StringJoiner row = new StringJoiner(" | ", "| ", " |\n");
      for (int at = 0; at < widths.length; at++) {
        String padding = " ".repeat(widths[at] - line.get(at).length());
        row.add(at == 0 ? line.get(at) + padding : padding + line.get(at));
      }
      table.append(row);
    }
    return table.toString();
  }

  /** A label must not end its cell or its line, or start a tag. */
  private static String asText(String cell) {
    return cell.replaceAll("\\p{Cntrl}", " ").replaceAll("[|<\\\\]", "\\\\$0");
  }
}
