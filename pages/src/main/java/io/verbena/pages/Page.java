package io.verbena.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One HTML file, built from top to bottom. It follows the reader's light or dark theme. For one
 * thread at a time.
 */
public final class Page {
  /** Whatever the page holds, the browser runs nothing and fetches nothing. */
  private static final String POLICY = "default-src 'none'; style-src 'unsafe-inline'";

  private final String title;
  private final String subtitle;
  private final List<String> sections = new ArrayList<>();
  private final Markup body = new Markup();

  public Page(String title, String subtitle) {
    this.title = title;
    this.subtitle = subtitle;
  }

  /** A heading, with a link to it at the top of the page. */
  public Page section(String heading) {
    sections.add(heading);
    body.element("h2", heading, "id", "section-" + sections.size());
    return this;
  }

  public Page subsection(String heading) {
    body.element("h3", heading);
    return this;
  }

  public Page paragraph(String text) {
    body.element("p", text);
    return this;
  }

  /** A paragraph that stands out. */
  public Page warning(String text) {
    body.element("p", text, "class", "warning");
    return this;
  }

  /** A row of large figures, by their captions, in the map's order. */
  public Page headlines(Map<String, String> figures) {
    body.open("dl", "class", "headlines");
    figures.forEach(
        (caption, figure) -> body.open("div").element("dt", caption).element("dd", figure).close());
    body.close();
    return this;
  }

  public Page table(Table table) {
    body.add(table.markup());
    return this;
  }

  /** A table that opens at a click on the summary. */
  public Page foldedTable(String summary, Table table) {
    body.open("details").element("summary", summary).add(table.markup()).close();
    return this;
  }

  /** Side by side, as far as the screen allows. */
  public Page charts(List<? extends Chart> charts) {
    body.open("div", "class", "charts");
    charts.forEach(chart -> body.add(chart.markup(new Markup())));
    body.close();
    return this;
  }

  /** The whole file, to be saved as UTF-8. */
  public String html() {
    Markup html = new Markup().open("html", "lang", "en").open("head");
    html.empty("meta", "charset", "utf-8")
        .empty("meta", "http-equiv", "Content-Security-Policy", "content", POLICY)
        .empty("meta", "name", "viewport", "content", "width=device-width, initial-scale=1")
        .element("title", title)
        .style("page.css")
        .style("chart.css")
        .close();
    html.open("body").element("h1", title).element("p", subtitle, "class", "subtitle").open("nav");
    for (int i = 0; i < sections.size(); i++) {
      html.element("a", sections.get(i), "href", "#section-" + (i + 1));
    }
    html.close().open("main").add(body).close().close().close();
    return "<!DOCTYPE html>\n" + html + "\n";
  }
}
