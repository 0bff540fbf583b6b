package io.verbena.pages;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * Curves with a legend. Points that an axis cannot show, such as zero on a logarithmic one, are
 * left out. For one thread at a time.
 */
public final class LinePlot extends Chart {
  private static final double BOTTOM = 270;
  private static final double RIGHT = WIDTH - 30;

  /** Their number has no factor in common with that of the colours, so 40 curves all differ. */
  private static final List<String> MARKERS =
      List.of(
          "m-2.8 0a2.8 2.8 0 1 0 5.6 0a2.8 2.8 0 1 0-5.6 0",
          "m-2.5-2.5h5v5h-5z",
          "m0-3.6l3.3 6h-6.6z",
          "m0-3.6l3.6 3.6-3.6 3.6-3.6-3.6z",
          "m0 3.6l3.3-6h-6.6z");

  private final Axis across;
  private final Axis up;
  private final List<Curve> curves = new ArrayList<>();
  private final List<List<Point>> guides = new ArrayList<>();

  /**
   * A value, and the range that it is known to lie in. A doubtful one is drawn hollow. Immutable.
   */
  public record Point(double x, double y, double low, double high, boolean isDoubtful) {
    public Point(double x, double y) {
      this(x, y, y, y, false);
    }
  }

  private record Curve(String name, List<Point> points, boolean isJoined) {}

  private record Frame(Scale across, Scale up, double left) {
    double x(double value) {
      return left + across.share(value) * (RIGHT - left);
    }

    double y(double value) {
      return BOTTOM - up.share(value) * (BOTTOM - TOP);
    }

    String place(Point point) {
      return point(x(point.x), y(point.y));
    }

    String path(List<Point> points) {
      return points.stream().map(this::place).collect(joining("L", "M", ""));
    }
  }

  public LinePlot(String title, Axis across, Axis up) {
    super(title);
    this.across = across;
    this.up = up;
  }

  public LinePlot curve(String name, List<Point> points) {
    return add(name, points, true);
  }

  /** Markers with no line through them. */
  public LinePlot dots(String name, List<Point> points) {
    return add(name, points, false);
  }

  private LinePlot add(String name, List<Point> points, boolean isJoined) {
    List<Point> shown = shown(points);
    if (!shown.isEmpty()) {
      curves.add(new Curve(name, shown, isJoined));
    }
    return this;
  }

  /** A dashed line with no name and no markers, such as a model. */
  public LinePlot guide(List<Point> points) {
    List<Point> shown = shown(points);
    if (!shown.isEmpty()) {
      guides.add(shown);
    }
    return this;
  }

  private List<Point> shown(List<Point> points) {
    return points.stream()
        .filter(point -> across.canShow(point.x) && up.canShow(point.y))
        .sorted(Comparator.comparingDouble(Point::x))
        .toList();
  }

  @Override
  double draw(Markup svg) {
    Frame frame = frame();
    drawAxes(svg, frame);
    // The first curve matters most, so it lies on top.
    for (int i = curves.size() - 1; i >= 0; i--) {
      drawCurve(svg, frame, i);
    }
    guides.forEach(guide -> svg.empty("path", "class", "guide", "d", frame.path(guide)));
    return legend(
        svg,
        curves.stream().map(Curve::name).toList(),
        BOTTOM + 44,
        (key, i) ->
            key.open("g", "class", colour(i))
                .empty("path", "class", stroke(i), "d", "M-10 0h20")
                .empty("path", "d", "M0 0" + marker(i))
                .close());
  }

  private Frame frame() {
    List<Point> all = new ArrayList<>();
    curves.forEach(curve -> all.addAll(curve.points));
    guides.forEach(all::addAll);
    Scale ys = Scale.of(up, all.stream().flatMapToDouble(p -> DoubleStream.of(p.low, p.y, p.high)));
    double widest =
        ys.ticks().stream().map(up.unit()::format).mapToDouble(Labels::width).max().orElse(0);
    return new Frame(Scale.of(across, all.stream().mapToDouble(Point::x)), ys, widest + 32);
  }

  private void drawAxes(Markup svg, Frame frame) {
    for (double tick : frame.across.ticks()) {
      rule(svg, "grid", frame.x(tick), TOP, frame.x(tick), BOTTOM);
      Labels.draw(svg, across.unit().format(tick), frame.x(tick), BOTTOM + 15, "middle faint");
    }
    for (double tick : frame.up.ticks()) {
      rule(svg, "grid", frame.left, frame.y(tick), RIGHT, frame.y(tick));
      Labels.draw(svg, up.unit().format(tick), frame.left - 6, frame.y(tick), "end faint");
    }
    rule(svg, "axis", frame.left, TOP, frame.left, BOTTOM);
    rule(svg, "axis", frame.left, BOTTOM, RIGHT, BOTTOM);
    double middle = (frame.left + RIGHT) / 2;
    Labels.draw(svg, across.label(), middle, BOTTOM + 32, "middle faint", RIGHT - frame.left);
    Labels.drawUpright(svg, up.label(), TOP, BOTTOM);
  }

  private void drawCurve(Markup svg, Frame frame, int index) {
    Curve curve = curves.get(index);
    svg.open("g", "class", "curve " + colour(index));
    svg.empty("path", "class", stroke(index), "d", frame.path(curve.points));
    for (Point point : curve.points) {
      if (point.low < point.high && up.canShow(point.low) && up.canShow(point.high)) {
        double x = frame.x(point.x);
        rule(svg, "whisker", x, frame.y(point.low), x, frame.y(point.high));
      }
      String values = up.unit().format(point.y) + " at " + across.unit().format(point.x);
      svg.open(
          "path",
          "class",
          point.isDoubtful ? "hollow" : "marker",
          "d",
          "M" + frame.place(point) + marker(index));
      svg.element("title", curve.name + ": " + values).close();
    }
    svg.close();
  }

  private static String marker(int index) {
    return MARKERS.get(index % MARKERS.size());
  }

  private String stroke(int index) {
    if (!curves.get(index).isJoined) {
      return "unjoined";
    }
    return index / COLOURS % 2 == 0 ? "line" : "line dotted";
  }
}
