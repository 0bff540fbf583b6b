package io.verbena.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Columns of words and then of figures, for a page or a terminal. For one thread at a time. */
public final class Table {
  private final int wordColumns;

  /** The first holds the headings. */
  private final List<List<String>> lines = new ArrayList<>();

  /** The first {@code wordColumns} columns are set to the left, and the rest to the right. */
  public Table(int wordColumns, List<String> headings) {
    this.wordColumns = wordColumns;
    lines.add(List.copyOf(headings));
  }

  public Table(int wordColumns, String... headings) {
    this(wordColumns, List.of(headings));
  }

  public Table row(List<String> cells) {
    if (cells.size() != lines.getFirst().size()) {
      throw new IllegalArgumentException(cells + " does not fit under " + lines.getFirst());
    }
    lines.add(List.copyOf(cells));
    return this;
  }

  public Table row(String... cells) {
    return row(List.of(cells));
  }

  public boolean isEmpty() {
    return lines.size() == 1;
  }

  /** In aligned columns, each line with its end. */
  public String text() {
    List<Integer> columns = filledColumns();
    int[] widths = columns.stream().mapToInt(this::width).toArray();
    StringBuilder text = new StringBuilder();
    for (List<String> cells : lines) {
      List<String> padded = new ArrayList<>();
      for (int i = 0; i < widths.length; i++) {
        String cell = cells.get(columns.get(i));
        String padding = " ".repeat(widths[i] - cell.length());
        padded.add(columns.get(i) < wordColumns ? cell + padding : padding + cell);
      }
      text.append(String.join("  ", padded).stripTrailing()).append('\n');
    }
    return text.toString();
  }

  Markup markup() {
    List<Integer> columns = filledColumns();
    Markup html = new Markup().open("div", "class", "scroll", "tabindex", 0).open("table");
    html.open("thead").add(line("th", lines.getFirst(), columns)).close().open("tbody");
    lines.stream().skip(1).forEach(cells -> html.add(line("td", cells, columns)));
    return html.close().close().close();
  }

  private Markup line(String tag, List<String> cells, List<Integer> columns) {
    Markup html = new Markup().open("tr");
    for (int column : columns) {
      if (column < wordColumns) {
        html.element(tag, cells.get(column), "class", "words");
      } else {
        html.element(tag, cells.get(column));
      }
    }
    return html.close();
  }

  /** A column that has nothing under its heading is left out. */
  private List<Integer> filledColumns() {
    return IntStream.range(0, lines.getFirst().size())
        .filter(i -> isEmpty() || lines.stream().skip(1).anyMatch(line -> !line.get(i).isEmpty()))
        .boxed()
        .toList();
  }

  private int width(int column) {
    return lines.stream().mapToInt(cells -> cells.get(column).length()).max().orElseThrow();
  }
}
