package io.verbena.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * Horizontal bars, each a stack of parts, with its total at the end. Past 48 bars they get thinner
 * and only some are labelled. For one thread at a time.
 */
public final class BarChart extends Chart {
  private static final int MOST_LABELLED = 48;

  private static final double PITCH = 19;
  private static final double LABEL_ROOM = 215;
  private static final double RIGHT = WIDTH - 72;

  private final Unit unit;
  private final List<String> parts;
  private final List<Bar> bars = new ArrayList<>();
  private double reference;

  private record Bar(String label, List<Double> values) {
    double total() {
      return values.stream().mapToDouble(value -> value).sum();
    }
  }

  /** Two parts or more get a legend. Eight can be told apart. */
  public BarChart(String title, Unit unit, List<String> parts) {
    super(title);
    this.unit = unit;
    this.parts = List.copyOf(parts);
  }

  /** Takes a value for each part. What is negative or not finite counts as zero. */
  public BarChart bar(String label, double... values) {
    if (values.length != parts.size()) {
      throw new IllegalArgumentException(
          label + " has " + values.length + " values for " + parts.size() + " parts");
    }
    DoubleStream shown = DoubleStream.of(values).map(v -> v > 0 && Double.isFinite(v) ? v : 0);
    bars.add(new Bar(label, shown.boxed().toList()));
    return this;
  }

  /** Draws a dashed line behind the bars. */
  public BarChart reference(double value) {
    reference = value;
    return this;
  }

  @Override
  double draw(Markup svg) {
    DoubleStream totals = bars.stream().mapToDouble(Bar::total);
    Scale scale =
        Scale.of(Axis.linear("", unit), DoubleStream.concat(totals, DoubleStream.of(reference)));
    double widest = bars.stream().map(Bar::label).mapToDouble(Labels::width).max().orElse(0);
    double left = MARGIN + 6 + Math.clamp(widest, 8, LABEL_ROOM);
    double length = RIGHT - left;
    int barsPerLabel = Math.max(1, Math.ceilDiv(bars.size(), MOST_LABELLED));
    double pitch = PITCH / barsPerLabel;
    double bottom = TOP + bars.size() * pitch;
    drawGrid(svg, scale, left, bottom);
    for (int i = 0; i < bars.size(); i++) {
      Bar bar = bars.get(i);
      double y = TOP + (i + 0.5) * pitch;
      double x = left;
      for (int part = 0; part < parts.size(); part++) {
        double value = bar.values.get(part);
        double width = scale.share(value) * length;
        if (value > 0) {
          svg.open(
              "rect",
              "class",
              "bar " + colour(part),
              "x",
              x,
              "y",
              y - pitch * 0.38,
              "width",
              width,
              "height",
              pitch * 0.76);
          svg.element("title", bar.label + ", " + parts.get(part) + ": " + unit.format(value));
          svg.close();
        }
        x += width;
      }
      if (i % barsPerLabel == 0) {
        Labels.draw(svg, bar.label, left - 6, y, "end", LABEL_ROOM);
      }
      if (barsPerLabel == 1) {
        Labels.draw(svg, unit.format(bar.total()), x + 5, y, "start faint halo");
      }
    }
    return parts.size() < 2
        ? bottom + 20
        : legend(
            svg,
            parts,
            bottom + 26,
            (key, part) -> key.empty("path", "class", colour(part), "d", "M-4-6h12v12h-12z"));
  }

  private void drawGrid(Markup svg, Scale scale, double left, double bottom) {
    double free = 0;
    for (double tick : scale.ticks()) {
      double x = left + scale.share(tick) * (RIGHT - left);
      rule(svg, tick == 0 ? "axis" : "grid", x, TOP, x, bottom);
      String label = unit.format(tick);
      if (x - Labels.width(label) / 2 >= free) {
        Labels.draw(svg, label, x, bottom + 13, "middle faint");
        free = x + Labels.width(label) / 2 + 4;
      }
    }
    if (reference > 0) {
      double x = left + scale.share(reference) * (RIGHT - left);
      rule(svg, "guide", x, TOP - 5, x, bottom + 3);
    }
  }
}
