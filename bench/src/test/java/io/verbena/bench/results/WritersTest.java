package io.verbena.bench.results;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.bench.models.Findings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.MappingIterator;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;

class WritersTest {
  @Test
  void osuColumnsComeFirstAndAllElseIsAComment() throws IOException {
    assertThat(OsuColumns.of(ResultFiles.read(Samples.versionOne())))
        .contains("# Processor: a sample", "# transport: tcp\n")
        .contains(
            """

            # Verbena latency Test [ buffer: arena ] [ ranks: 2 ]
            # Size          Latency (us)   P50(us)   P99(us)  P99.9(us)  Spread(%)  Warm-up(s)  Steady  Line(ns)  heapBytes
            8                      0.250     0.240     0.500      2.500       20.0        0.75     yes        45       16.0
            1024                   0.500         -         -          -          -           -      no         -          -

            # Verbena bandwidth Test [ buffer: array ] [ ranks: 2 ] [ variant: window 64 ]
            # Size      Bandwidth (MB/s)
            4096                 8192.00

            # Verbena rate Test [ buffer: arena ] [ ranks: 4 ]
            # Size                  MB/s        Messages/s
            8                      64.00        8000000.00
            """);
  }

  @Test
  void whatWasPrintedCanBeReadAgain() throws IOException {
    Results results = ResultFiles.read(Samples.versionOne());
    assertThat(OsuText.parse("", OsuColumns.of(results) + Findings.text(results)).rows())
        .usingRecursiveFieldByFieldElementComparatorOnFields(
            "benchmark", "variant", "metric", "bytes", "buffer", "ranks", "micros")
        .isEqualTo(results.rows());
  }

  @Test
  void aLabelForgesNoRowAndSteersNoTerminal() throws IOException {
    Results results = Samples.everywhere("x\n9 9\r\033[2J");
    String text = OsuColumns.of(results) + Findings.text(results);
    assertThat(text).doesNotContain("\033", "\r");
    assertThat(text.lines().filter(line -> line.matches("[^#].*"))).hasSameSizeAs(results.rows());
  }

  @Test
  void csvHasALineForEachFigureWithTheMachine() throws IOException {
    List<Map<String, String>> lines = csv(ResultFiles.read(Samples.versionOne()));
    assertThat(lines)
        .hasSize(6 + 3 + 2)
        .allSatisfy(
            line ->
                assertThat(line)
                    .containsEntry("machine.Hosts", "a, b")
                    .containsEntry("settings.transport", "tcp"));
    assertThat(lines.get(0))
        .containsAllEntriesOf(Map.of("micros", "0.25", "p999Micros", "2.5", "heapBytes", "16.0"));
    assertThat(lines.get(2))
        .containsEntry("megabytesPerSecond", "8192.0")
        .containsEntry("p50Micros", "");
    assertThat(lines.get(7))
        .containsAllEntriesOf(Map.of("host", "a", "otherHost", "b", "micros", "6.0"));
    assertThat(lines.get(9)).containsAllEntriesOf(Map.of("library", "One", "ratio", "3.0"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "a;=1", "a\n=1", "\"=1"})
  void noCellOfCsvIsAFormula(String formula) throws IOException {
    List<Map<String, String>> lines = csv(Samples.everywhere(formula));
    assertThat(lines.get(6).get("host").replace("'", "")).isEqualTo(formula);
    assertThat(lines)
        .flatMap(
            line -> List.of(String.join("\n", line.keySet()), String.join("\n", line.values())))
        .allSatisfy(
            cells ->
                assertThat(cells.toString()).doesNotContainPattern("(^|[;\\t\\n])[ \"]*[=+@-]"));
  }

  @Test
  void otherTextSurvivesCsvUnchanged() throws IOException {
    String text = "node-1, \"é\"\r\nb";
    assertThat(csv(Samples.everywhere(text)).get(6))
        .containsEntry("host", text)
        .containsEntry("label", text);
  }

  private static List<Map<String, String>> csv(Results results) {
    try (MappingIterator<Map<String, String>> lines =
        new CsvMapper()
            .readerForMapOf(String.class)
            .with(CsvSchema.emptySchema().withHeader())
            .readValues(Csv.of(results))) {
      return lines.readAll();
    }
  }
}
