package io.verbena.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.owasp.encoder.Encode;

/** HTML or SVG under construction. Every text and attribute is escaped here, and only here. */
final class Markup {
  private final StringBuilder source = new StringBuilder();
  private final Deque<String> openTags = new ArrayDeque<>();

  /** Attributes are names and values in turn, here and below. */
  Markup open(String tag, Object... attributes) {
    start(tag, attributes).append('>');
    openTags.push(tag);
    return this;
  }

  Markup close() {
    source.append("</").append(openTags.pop()).append('>');
    return this;
  }

  Markup empty(String tag, Object... attributes) {
    start(tag, attributes).append("/>");
    return this;
  }

  Markup element(String tag, String text, Object... attributes) {
    return open(tag, attributes).text(text).close();
  }

  Markup text(String text) {
    source.append(Encode.forXmlContent(text));
    return this;
  }

  Markup add(Markup part) {
    source.append(part.source).append('\n');
    return this;
  }

  /** Takes the name of a style sheet among this package's resources. */
  Markup style(String name) {
    try (InputStream sheet = Markup.class.getResourceAsStream(name)) {
      open("style");
      source.append(new String(sheet.readAllBytes(), UTF_8));
      return close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A tenth of a pixel is as fine as anybody sees. */
  static String coordinate(double value) {
    double rounded = Math.rint(value * 10) / 10;
    return rounded == Math.rint(rounded) ? Long.toString((long) rounded) : Double.toString(rounded);
  }

  private StringBuilder start(String tag, Object[] attributes) {
    source.append('<').append(tag);
    for (int i = 0; i < attributes.length; i += 2) {
      Object value = attributes[i + 1];
      String text = value instanceof Double number ? coordinate(number) : value.toString();
      source.append(' ').append(attributes[i]).append("=\"");
      source.append(Encode.forXmlAttribute(text)).append('"');
    }
    return source;
  }

  @Override
  public String toString() {
    return source.toString();
  }
}
