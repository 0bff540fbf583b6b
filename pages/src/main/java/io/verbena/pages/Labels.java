package io.verbena.pages;

/**
 * Fits text into a chart. SVG wraps nothing, and the reader's font is unknown, so widths are
 * generous.
 */
final class Labels {
  static final double LINE = 17;

  private Labels() {}

  static double width(String text) {
    return text.codePoints().mapToDouble(Labels::width).sum();
  }

  private static double width(int character) {
    if ("iljtfr.,:;'|!() ".indexOf(character) >= 0) {
      return 4.8;
    }
    if (character > 0x3ff || "mwMW@%&<>=+#".indexOf(character) >= 0) {
      return 12;
    }
    return Character.isUpperCase(character) ? 9.2 : 7.7;
  }

  /** Cuts from the middle, since names that begin alike often differ at the end. */
  static String shorten(String text, double room) {
    if (width(text) <= room) {
      return text;
    }
    int[] points = text.codePoints().toArray();
    int kept = 0;
    double used = width('…') + width(points[0]) + width(points[points.length - 1]);
    while (used <= room) {
      kept++;
      used += width(points[kept]) + width(points[points.length - 1 - kept]);
    }
    return new String(points, 0, kept) + '…' + new String(points, points.length - kept, kept);
  }

  /** Draws as much as fits, and keeps the whole as a tooltip. The style names the alignment. */
  static void draw(Markup svg, String text, double x, double y, String style, double room) {
    String shown = shorten(text, room);
    svg.open("text", "x", x, "y", y, "class", style).text(shown);
    if (!shown.equals(text)) {
      svg.element("title", text);
    }
    svg.close();
  }

  static void draw(Markup svg, String text, double x, double y, String style) {
    draw(svg, text, x, y, style, Chart.WIDTH - 2 * Chart.MARGIN);
  }

  /** Along the left edge, reading upwards. */
  static void drawUpright(Markup svg, String text, double top, double bottom) {
    svg.open("g", "transform", "rotate(-90)");
    draw(svg, text, -(top + bottom) / 2, Chart.MARGIN + 5, "middle faint", bottom - top);
    svg.close();
  }
}
