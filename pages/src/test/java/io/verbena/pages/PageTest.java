package io.verbena.pages;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.pages.LinePlot.Point;
import io.verbena.pages.browser.Browser;
import io.verbena.pages.browser.Browser.View;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
  private static final String MARKUP = "</title><img src=x onerror=\"f('é')\">&amp;]]>";
  private static final Axis SIZE = Axis.log("Size", Unit.BYTES);
  private static final Axis TIME = Axis.log("Time", Unit.SECONDS);

  @TempDir Path folder;

  @Test
  void chromiumShowsCrowdedEmptyAndHostileChartsWithoutFault() throws Exception {
    Page page = new Page(MARKUP, MARKUP).section(MARKUP).warning(MARKUP);
    page.headlines(Map.of(MARKUP, MARKUP)).paragraph("x".repeat(300));
    page.foldedTable(MARKUP, new Table(1, MARKUP, "n").row(MARKUP.repeat(9), "1"));
    page.charts(
        List.of(
            manyCurves(),
            new LinePlot("Empty", SIZE, TIME),
            new LinePlot("One point", SIZE, Axis.linear("Share", Unit.PERCENT))
                .curve(
                    "alone", List.of(new Point(8, 0), new Point(0, 1), new Point(9, Double.NaN))),
            new BarChart("No bars", Unit.COUNT, List.of("calls")),
            bars(5).reference(9e-3),
            bars(256),
            heatMap(0),
            heatMap(1),
            heatMap(4).mark(1, 2),
            heatMap(17),
            heatMap(256).mark(255, 0),
            heatMap(1000)));
    String broken =
        new Page("Broken", "")
            .charts(List.of(bars(2)))
            .html()
            .replace("<main>", "<main><img><div style='width:900px'>wide</div>")
            .replace(
                "</svg>",
                "<text x='470' y='9'>past the edge</text><text x='10' y='18'>on the title</text></svg>");

    List<View> views =
        Browser.open(
            folder,
            Files.writeString(folder.resolve("page.html"), page.html()),
            Files.writeString(folder.resolve("plot.svg"), manyCurves().svg()),
            Files.writeString(folder.resolve("broken.html"), broken));

    assertThat(views.get(0).faults()).isEmpty();
    assertThat(views.get(0).text())
        .contains(MARKUP.repeat(9) + "\t1\t", "alone: 0% at 8 B", "1 " + MARKUP + " → 2 " + MARKUP)
        .doesNotContain("NaN");
    assertThat(views.get(1).faults()).isEmpty();
    assertThat(views.get(1).text()).contains(MARKUP + ": 1 µs at 1 B", "curve 19");
    assertThat(String.join("\n", views.get(2).faults()))
        .contains(
            "active", "360 px: the page scrolls sideways", "cut off", "overlap: on the title");
  }

  @Test
  void aHeatMapOfAnySizeStaysSmall() {
    assertThat(heatMap(256).svg().length()).isLessThan(1_000_000);
    assertThat(heatMap(2000).svg().length()).isLessThan(1_000_000);
  }

  @Test
  void aBlockOfCellsShowsItsLargestValue() {
    HeatMap map =
        new HeatMap(
            "",
            "",
            "",
            labels(512),
            Unit.COUNT,
            (row, column) -> row == 21 && column == 400 ? 9 : 1);
    assertThat(map.svg()).contains("<path stroke=\"#8a1c62\" d=\"M200 10.5H201\"/>");
  }

  @Test
  void aTableAlignsItsTextAndDropsEmptyColumns() {
    Table table =
        new Table(2, "Call", "Note", "Time").row("send", "", "1 s").row("barrier", "", "10 ms");
    assertThat(table.text()).isEqualTo("Call      Time\nsend       1 s\nbarrier  10 ms\n");
  }

  private static LinePlot manyCurves() {
    LinePlot plot = new LinePlot(MARKUP.repeat(3), SIZE, TIME);
    for (int curve = 0; curve < 20; curve++) {
      double start = 1e-6 * (1 + curve);
      plot.curve(
          curve == 0 ? MARKUP : curve == 1 ? "\0\ud800" + "節W".repeat(90) : "curve " + curve,
          IntStream.range(0, 31)
              .mapToObj(power -> new Point(1 << power, start + (1 << power) / 1e10))
              .toList());
    }
    return plot.guide(List.of(new Point(1, 1e-7), new Point(1e6, 1e-4)));
  }

  private static BarChart bars(int count) {
    BarChart chart = new BarChart("Bars", Unit.SECONDS, List.of("computing", MARKUP));
    Random random = new Random(count);
    labels(count).forEach(label -> chart.bar(label, random.nextDouble() / 100, 1e-3));
    return chart;
  }

  private static HeatMap heatMap(int side) {
    Random random = new Random(side);
    return new HeatMap(
        side + " rows",
        "From",
        "To",
        labels(side),
        Unit.BYTES,
        (row, column) -> row == column ? 0 : Math.exp(random.nextDouble(20)));
  }

  private static List<String> labels(int count) {
    return IntStream.range(0, count).mapToObj(i -> i + " " + MARKUP).toList();
  }
}
