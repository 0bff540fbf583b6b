package io.verbena.dist;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** A page of the manual, parsed. */
record Page(Path path, Node document) {
  private static final Parser PARSER =
      Parser.builder()
          .extensions(List.of(TablesExtension.create()))
          .includeSourceSpans(IncludeSourceSpans.BLOCKS)
          .build();

  /** The path is absolute, or from the root of the checkout. */
  static Page read(Path path) {
    Path file = Launch.ROOT.resolve(path);
    try {
      return new Page(file, PARSER.parse(Files.readString(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The README first. */
  static List<Page> all() throws IOException {
    try (Stream<Path> files = Files.list(Launch.ROOT.resolve("docs"))) {
      Stream<Path> pages = files.filter(file -> file.toString().endsWith(".md")).sorted();
      return Stream.concat(Stream.of(Path.of("README.md")), pages).map(Page::read).toList();
    }
  }

  /** The nodes of a type at or below that one, in the order of the text. */
  static <T extends Node> List<T> find(Node top, Class<T> type) {
    List<T> found = new ArrayList<>();
    if (type.isInstance(top)) {
      found.add(type.cast(top));
    }
    for (Node child = top.getFirstChild(); child != null; child = child.getNext()) {
      found.addAll(find(child, type));
    }
    return found;
  }

  /** The declarations in a comment that starts with "given:", or nothing for any other node. */
  static String givenBy(Node node) {
    String start = "<!-- given:";
    return node instanceof HtmlBlock html && html.getLiteral().startsWith(start)
        ? html.getLiteral().substring(start.length()).replace("-->", "")
        : "";
  }

  String name() {
    return path.getFileName().toString();
  }

  /** As GitHub makes them. */
  List<String> anchors() {
    IdGenerator ids = IdGenerator.builder().build();
    return find(document, Heading.class).stream().map(Page::words).map(ids::generateId).toList();
  }

  private static String words(Heading heading) {
    StringBuilder words = new StringBuilder();
    for (Node node : find(heading, Node.class)) {
      if (node instanceof Text text) {
        words.append(text.getLiteral());
      } else if (node instanceof Code code) {
        words.append(code.getLiteral());
      }
    }
    return words.toString();
  }
}
