package io.verbena.dist;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.node.Code;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's table from C's calls to Java, held against MPICH's header and the compiler. */
class CallTableIT {
  /** MPICH still declares what MPI 3.0 removed, and a new one also what MPI 5.0 added. */
  private static final String NOT_IN_MPI_4_1 =
      "MPI_(Address|Errhandler_(create|get|set)|Type_(extent|hindexed|hvector|lb|struct|ub)"
          + "|Abi_.*|.*_(to|from)int)";

  /** The header of MPICH 4.0 lacks these. */
  private static final String NEW_IN_MPI_4_1 =
      "MPI_(Buffer_i?flush|Comm_(attach|detach|i?flush)_buffer|Get_hw_resource_info"
          + "|Remove_error_(class|code|string)|Request_get_status_(all|any|some)"
          + "|Status_[gs]et_(error|source|tag)|Type_get_value_index)";

  private static final Page PAGE = Page.read(Path.of("docs/mpi-calls.md"));

  @TempDir Path folder;

  @Test
  void itHasEachCallOfTheHeaderOnceAndNoOther() throws Exception {
    assumeTrue(Launch.whyWithout("MPICH").isEmpty(), Launch.whyWithout("MPICH"));
    Set<String> declared = callsOfTheHeader();
    List<String> listed = new ArrayList<>();
    for (TableRow row : Page.find(PAGE.document(), TableRow.class)) {
      code(row).stream().filter(word -> word.startsWith("MPI_")).forEach(listed::add);
    }
    assertThat(declared)
        .hasSizeGreaterThan(400)
        .filteredOn(call -> listed.stream().filter(entry -> covers(entry, call)).count() != 1)
        .isEmpty();
    assertThat(listed)
        .filteredOn(entry -> declared.stream().noneMatch(call -> covers(entry, call)))
        .allMatch(entry -> entry.matches(NEW_IN_MPI_4_1));
  }

  private static boolean covers(String entry, String call) {
    return entry.contains("*") ? call.matches(entry.replace("*", ".+")) : entry.equals(call);
  }

  private Set<String> callsOfTheHeader() throws Exception {
    Files.writeString(folder.resolve("calls.c"), "#include <mpi.h>\n");
    String header = Launch.run(folder, List.of("mpicc.mpich", "-E", "calls.c")).out();
    return Pattern.compile("(?m)^\\w[\\w ]* (MPI_[A-Z][a-z0-9_]*?)(_c)?\\(")
        .matcher(header)
        .results()
        .map(found -> found.group(1))
        .filter(call -> !call.matches(NOT_IN_MPI_4_1))
        .collect(toSet());
  }

  @Test
  void everyJavaFormCompiles() throws Exception {
    List<String> forms = new ArrayList<>();
    for (TableBlock table : Page.find(PAGE.document(), TableBlock.class)) {
      List<TableRow> rows = Page.find(table, TableRow.class);
      rows.stream().skip(1).forEach(row -> forms.addAll(javaForms(rows.getFirst(), row)));
    }
    assertThat(forms).contains("comm.persistent().barrier()", "file.begin().readAll(buffer)");
    String source =
        CodeBlock.IMPORTS
            + "class Calls {"
            + Page.find(PAGE.document(), HtmlBlock.class).stream()
                .map(Page::givenBy)
                .collect(joining())
            + forms.stream().collect(joining(";\n", "void forms() {\n", ";\n}}\n"));
    Javac.compile(folder, List.of(Files.writeString(folder.resolve("Calls.java"), source)));
  }

  /**
   * The last cell's, and each again for a column such as ".async()" in which the row has a call.
   */
  private static List<String> javaForms(TableRow head, TableRow row) {
    List<TableCell> titles = Page.find(head, TableCell.class);
    List<TableCell> cells = Page.find(row, TableCell.class);
    List<String> plain = code(cells.getLast());
    List<String> forms = new ArrayList<>(plain);
    for (int column = 1; column < cells.size() - 1; column++) {
      String view = code(titles.get(column)).getFirst();
      if (!code(cells.get(column)).isEmpty()) {
        plain.forEach(form -> forms.add(form.replaceFirst("\\.", view + ".")));
      }
    }
    return forms;
  }

  private static List<String> code(Node node) {
    return Page.find(node, Code.class).stream().map(Code::getLiteral).toList();
  }
}
