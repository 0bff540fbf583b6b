package io.verbena.pages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A square matrix, coloured on a logarithmic scale. A cell that is not above zero stays blank. Past
 * 256 rows, one cell stands for a block and shows its largest value. For one thread at a time.
 */
public final class HeatMap extends Chart {
  private static final int MOST_CELLS = 256;
  private static final int MOST_WITH_TOOLTIPS = 32;
  private static final int MOST_WITH_FIGURES = 6;
  private static final int MOST_LABELS = 16;
  private static final double LABEL_ROOM = 96;
  private static final int SHADES = 32;

  /** A narrower scale would paint noise in glaring colours. */
  private static final double LEAST_SPAN = 2;

  /** From light to dark, so that the order survives grey print and colour blindness. */
  private static final List<Integer> RAMP =
      List.of(0xfdf0b8, 0xfbc264, 0xf0803c, 0xcf3f4b, 0x8a1c62);

  private final String rowsAre;
  private final String columnsAre;
  private final List<String> labels;
  private final Unit unit;
  private final int block;
  private final double[][] cells;
  private final List<Cell> marks = new ArrayList<>();

  /** Gives the matrix. Called only by the constructor. */
  @FunctionalInterface
  public interface Values {
    double at(int row, int column);
  }

  private record Cell(int row, int column) {}

  private record Shading(double least, double most) {
    int of(double value) {
      double share = Math.log(value / least) / Math.log(most / least);
      return Math.clamp((long) (share * SHADES), 0, SHADES - 1);
    }
  }

  /** The labels name the rows. Columns are in the same order, and show their numbers. */
  public HeatMap(
      String title,
      String rowsAre,
      String columnsAre,
      List<String> labels,
      Unit unit,
      Values values) {
    super(title);
    this.rowsAre = rowsAre;
    this.columnsAre = columnsAre;
    this.labels = List.copyOf(labels);
    this.unit = unit;
    block = Math.max(1, Math.ceilDiv(labels.size(), MOST_CELLS));
    int side = Math.ceilDiv(labels.size(), block);
    cells = new double[side][side];
    for (int row = 0; row < labels.size(); row++) {
      for (int column = 0; column < labels.size(); column++) {
        double value = values.at(row, column);
        if (Double.isFinite(value) && value > cells[row / block][column / block]) {
          cells[row / block][column / block] = value;
        }
      }
    }
  }

  /** Rings a cell, which among thousands would be too small to notice. */
  public HeatMap mark(int row, int column) {
    marks.add(new Cell(row / block, column / block));
    return this;
  }

  @Override
  double draw(Markup svg) {
    double widest = labels.stream().mapToDouble(Labels::width).max().orElse(0);
    double left = 32 + Math.min(widest, LABEL_ROOM);
    double side = WIDTH - 2 * MARGIN - left;
    double pitch = side / Math.max(1, cells.length);
    double bottom = TOP + side;
    svg.empty("rect", "class", "blank", "x", left, "y", TOP, "width", side, "height", side);
    drawLabels(svg, left, side);
    DoubleSummaryStatistics range =
        Arrays.stream(cells).flatMapToDouble(Arrays::stream).filter(v -> v > 0).summaryStatistics();
    if (range.getCount() == 0) {
      return bottom + 40;
    }
    Shading shading =
        new Shading(range.getMin(), Math.max(range.getMax(), LEAST_SPAN * range.getMin()));
    String placement = "translate(" + point(left, TOP) + ")scale(" + (float) pitch + ")";
    svg.open("g", "class", "cells", "transform", placement);
    drawCells(svg, shading);
    svg.close();
    if (cells.length <= MOST_WITH_TOOLTIPS) {
      drawFigures(svg, shading, left, pitch);
    }
    for (Cell mark : marks) {
      double x = left + (mark.column + 0.5) * pitch;
      double y = TOP + (mark.row + 0.5) * pitch;
      svg.empty("circle", "class", "ring", "cx", x, "cy", y, "r", Math.max(6, pitch * 0.48));
    }
    drawKey(svg, shading, left + 20, side - 40, bottom + 46);
    return bottom + 76;
  }

  private void drawLabels(Markup svg, double left, double side) {
    int count = labels.size();
    double pitch = side / Math.max(1, cells.length) / block;
    int stride = Integer.highestOneBit(2 * Math.max(1, Math.ceilDiv(count, MOST_LABELS)) - 1);
    for (int i = 0; i < count; i += stride) {
      double offset = (i + 0.5) * pitch;
      Labels.draw(svg, labels.get(i), left - 6, TOP + offset, "end faint", LABEL_ROOM);
      if (count <= MOST_LABELS || i % (2 * stride) == 0) {
        Labels.draw(svg, Integer.toString(i), left + offset, TOP + side + 15, "middle faint");
      }
    }
    Labels.drawUpright(svg, rowsAre, TOP, TOP + side);
    Labels.draw(svg, columnsAre, left + side / 2, TOP + side + 32, "middle faint", side);
  }

  /** One path for each shade, since a browser would crawl under 65,536 rectangles. */
  private void drawCells(Markup svg, Shading shading) {
    Map<Integer, StringBuilder> paths = new TreeMap<>();
    for (int row = 0; row < cells.length; row++) {
      int[] shades = Arrays.stream(cells[row]).mapToInt(v -> v > 0 ? shading.of(v) : -1).toArray();
      int start = 0;
      for (int end = 1; end <= shades.length; end++) {
        if (end == shades.length || shades[end] != shades[start]) {
          paths
              .computeIfAbsent(shades[start], _ -> new StringBuilder())
              .append("M" + start + " " + row + ".5H" + end);
          start = end;
        }
      }
    }
    paths.remove(-1);
    paths.forEach((shade, path) -> svg.empty("path", "stroke", paint(shade), "d", path));
  }

  private void drawFigures(Markup svg, Shading shading, double left, double pitch) {
    for (int row = 0; row < cells.length; row++) {
      for (int column = 0; column < cells.length; column++) {
        double value = cells[row][column];
        if (value > 0) {
          double x = left + column * pitch;
          double y = TOP + row * pitch;
          String figure = unit.format(value);
          if (cells.length <= MOST_WITH_FIGURES && Labels.width(figure) < pitch) {
            String ink = shading.of(value) < SHADES * 2 / 3 ? "on-light" : "on-dark";
            Labels.draw(svg, figure, x + pitch / 2, y + pitch / 2, "middle " + ink);
          }
          svg.open("rect", "class", "cell", "x", x, "y", y, "width", pitch, "height", pitch);
          svg.element("title", labels.get(row) + " → " + labels.get(column) + ": " + figure);
          svg.close();
        }
      }
    }
  }

  private void drawKey(Markup svg, Shading shading, double left, double width, double top) {
    for (int shade = 0; shade < SHADES; shade++) {
      // Each runs to the end and is covered by the next, which leaves no seams.
      double start = width * shade / SHADES;
      svg.empty(
          "rect",
          "fill",
          paint(shade),
          "x",
          left + start,
          "y",
          top,
          "width",
          width - start,
          "height",
          10);
    }
    for (double share : new double[] {0, 0.5, 1}) {
      double value = shading.least * Math.pow(shading.most / shading.least, share);
      Labels.draw(svg, unit.format(value), left + share * width, top + 22, "middle faint");
    }
  }

  private static String paint(int shade) {
    double position = (RAMP.size() - 1.0) * shade / (SHADES - 1);
    int from = Math.min((int) position, RAMP.size() - 2);
    int rgb = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      int low = (RAMP.get(from) >> shift) & 0xff;
      int high = (RAMP.get(from + 1) >> shift) & 0xff;
      rgb |= (int) Math.round(low + (position - from) * (high - low)) << shift;
    }
    return "#%06x".formatted(rgb);
  }
}
