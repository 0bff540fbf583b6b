package io.verbena.dist;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.commonmark.node.FencedCodeBlock;

/**
 * A fenced block of the manual. docs/testing.md says how each kind is completed and run.
 *
 * @param info the language, and then options such as {@code ranks=2}
 * @param given the members that a fragment lacks
 */
record CodeBlock(String page, int line, List<String> info, String given, String text) {
  static final String IMPORTS =
      """
      import module java.base;
      import static io.verbena.Communicator.*;
      import static java.lang.foreign.ValueLayout.*;
      import static org.junit.jupiter.api.Assertions.*;
      import io.verbena.*;
      import io.verbena.file.*;
      import io.verbena.testing.*;
      import org.junit.jupiter.api.*;
      """;

  private static final String TAG = "static final int TAG = 7;\n";

  static List<CodeBlock> of(Page page) {
    return Page.find(page.document(), FencedCodeBlock.class).stream()
        .map(
            block ->
                new CodeBlock(
                    page.name(),
                    block.getSourceSpans().getFirst().getLineIndex() + 1,
                    List.of(block.getInfo().split(" ")),
                    Page.givenBy(block.getPrevious()),
                    block.getLiteral()))
        .toList();
  }

  boolean isJava() {
    return info.getFirst().equals("java");
  }

  boolean isSession() {
    return info.equals(List.of("console", "run"));
  }

  Optional<String> option(String name) {
    return info.stream()
        .filter(word -> word.startsWith(name + "="))
        .map(word -> word.substring(name.length() + 1))
        .findFirst();
  }

  String ranks() {
    return option("ranks").orElse("4");
  }

  private Optional<String> declaredClass() {
    return find("(?m)^(?:public |final )*class (\\w+)");
  }

  private Optional<String> find(String regex) {
    return Pattern.compile(regex).matcher(text).results().map(found -> found.group(1)).findFirst();
  }

  /** One that has no name of its own gets its place, so that errors point to the page. */
  String simpleName() {
    return declaredClass().orElse(page.replaceAll("\\W", "_") + "_" + line);
  }

  String className() {
    return find("(?m)^package ([\\w.]+);").map(name -> name + ".").orElse("") + simpleName();
  }

  /** A whole source file, in which a job is one of threads. */
  String completed() {
    if (text.contains("void main(")) {
      return text.replace("Mpi.run(", "Mpi.runInThreads(" + ranks() + ", ");
    }
    if (declaredClass().isPresent()) {
      return text.contains("import ") ? text : IMPORTS + text;
    }
    if (text.contains("@MpiTest") || text.contains("@Test")) {
      return IMPORTS + "class " + simpleName() + " {\n" + TAG + given + text + "}\n";
    }
    return IMPORTS
        + TAG
        + ("class Fragment {\n" + given + "void run(Communicator world) throws Exception {\n")
        + (text + "}}\n")
        + ("void main() { Mpi.runInThreads("
            + ranks()
            + ", world -> new Fragment().run(world)); }");
  }

  @Override
  public String toString() {
    return page + ":" + line;
  }
}
