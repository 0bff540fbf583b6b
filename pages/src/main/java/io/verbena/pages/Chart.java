package io.verbena.pages;

import java.util.List;
import java.util.function.BiConsumer;

/** A picture with a title, for a {@link Page} or a file of its own. For one thread at a time. */
public abstract sealed class Chart permits BarChart, HeatMap, LinePlot {
  /** Narrow enough to stay legible when a phone shrinks it. */
  static final double WIDTH = 480;

  static final double MARGIN = 10;

  /** Where the title ends. */
  static final double TOP = 42;

  /** As in {@code chart.css}. */
  static final int COLOURS = 8;

  private static final double KEY = 24;

  /** The title's letters are larger and bold. */
  private static final double TITLE_GROWTH = 1.25;

  private final String title;

  Chart(String title) {
    this.title = title;
  }

  public final String title() {
    return title;
  }

  /** A whole SVG file, to be saved as UTF-8. */
  public final String svg() {
    return markup(new Markup().style("chart.css")) + "\n";
  }

  final Markup markup(Markup style) {
    Markup body = new Markup();
    Labels.draw(body, title, MARGIN, 18, "title", (WIDTH - 2 * MARGIN) / TITLE_GROWTH);
    double height = Math.ceil(draw(body) + MARGIN);
    String box = "0 0 " + Markup.coordinate(WIDTH) + " " + Markup.coordinate(height);
    return new Markup()
        .open(
            "svg",
            "xmlns",
            "http://www.w3.org/2000/svg",
            "class",
            "chart",
            "viewBox",
            box,
            "role",
            "img",
            "aria-label",
            title)
        .add(style)
        .empty("rect", "class", "paper", "width", WIDTH, "height", height, "rx", 6)
        .add(body)
        .close();
  }

  /** Draws below {@link #TOP}, and says where it ended. */
  abstract double draw(Markup svg);

  /**
   * Sets names in lines from {@code top} on, and says where they end.
   *
   * @param key draws the sample for a name's index, around the origin
   */
  static double legend(
      Markup svg, List<String> names, double top, BiConsumer<Markup, Integer> key) {
    double room = WIDTH - 2 * MARGIN - KEY;
    double x = MARGIN;
    double y = top + Labels.LINE / 2;
    for (int i = 0; i < names.size(); i++) {
      double width = KEY + Math.min(room, Labels.width(names.get(i)));
      if (x > MARGIN && x + width > WIDTH - MARGIN) {
        x = MARGIN;
        y += Labels.LINE;
      }
      svg.open("g", "transform", "translate(" + point(x + KEY / 2 - 2, y) + ")");
      key.accept(svg, i);
      svg.close();
      Labels.draw(svg, names.get(i), x + KEY, y, "start", room);
      x += width + MARGIN;
    }
    return y + Labels.LINE / 2;
  }

  static String colour(int series) {
    return "c" + series % COLOURS;
  }

  static String point(double x, double y) {
    return Markup.coordinate(x) + " " + Markup.coordinate(y);
  }

  static void rule(Markup svg, String style, double x1, double y1, double x2, double y2) {
    svg.empty("path", "class", style, "d", "M" + point(x1, y1) + "L" + point(x2, y2));
  }
}
