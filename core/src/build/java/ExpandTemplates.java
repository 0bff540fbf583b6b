import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Expands each {@code X.java.template} under one folder to {@code X.java} under another. The lines
 * between {@code #do} and {@code #end} are repeated for each row of the table above them, with the
 * row's cells in place of the column names between dollar signs. Repetitions nest.
 *
 * <pre>
 * #for type | BYTES
 * #    int  | 4
 * #    long | 8
 * #do
 * static int bytes($type$ value) { return $BYTES$; }
 * #end
 * </pre>
 */
final class ExpandTemplates {
  private static final String SUFFIX = ".template";

  private ExpandTemplates() {}

  public static void main(String[] args) throws IOException {
    Path templates = Path.of(args[0]);
    try (Stream<Path> files = Files.walk(templates)) {
      for (Path template : files.filter(file -> file.toString().endsWith(SUFFIX)).toList()) {
        String name = templates.relativize(template).toString();
        Path target = Path.of(args[1], name.substring(0, name.length() - SUFFIX.length()));
        String source =
            "// Generated from %s. Edit that file.\n%s\n"
                .formatted(name, String.join("\n", expand(Files.readAllLines(template))));
        // Rewriting an unchanged file would make Maven compile the module again.
        if (!Files.exists(target) || !Files.readString(target).equals(source)) {
          Files.createDirectories(target.getParent());
          Files.writeString(target, source);
        }
      }
    }
  }

  private static List<String> expand(List<String> lines) {
    List<String> output = new ArrayList<>();
    int at = 0;
    while (at < lines.size()) {
      if (!lines.get(at).startsWith("#for")) {
        output.add(lines.get(at++));
        continue;
      }
      int start = at + lines.subList(at, lines.size()).indexOf("#do");
      int end = matchingEnd(lines, start);
      String[] columns = cells(lines.get(at));
      for (String row : lines.subList(at + 1, start)) {
        List<String> body = new ArrayList<>(lines.subList(start + 1, end));
        body.replaceAll(line -> substitute(line, columns, cells(row)));
        output.addAll(expand(body));
      }
      at = end + 1;
    }
    return output;
  }

  private static int matchingEnd(List<String> lines, int start) {
    int depth = 0;
    for (int at = start; at < lines.size(); at++) {
      if (lines.get(at).equals("#do")) {
        depth++;
      } else if (lines.get(at).equals("#end") && --depth == 0) {
        return at;
      }
    }
    throw new IllegalArgumentException("no #end for the table that ends " + lines.get(start - 1));
  }

  /** Bars separate cells; {@code \|} is a bar within one. */
  private static String[] cells(String line) {
    return line.replaceFirst("#(for)? +", "").split(" +\\| +");
  }

  private static String substitute(String line, String[] columns, String[] cells) {
    String result = line;
    for (int column = 0; column < columns.length; column++) {
      result = result.replace("$" + columns[column] + "$", cells[column].replace("\\|", "|"));
    }
    return result;
  }
}
