package io.verbena.bench.models;

import static io.verbena.bench.models.Clusters.matrix;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.bench.results.PairMatrix;
import io.verbena.bench.results.Samples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlowPartsTest {
  @ParameterizedTest
  @CsvSource({"1, 1", "1, 2", "2, 1", "1, 8", "2, 4", "3, 1", "32, 8"})
  void aSoundClusterHasNone(int hosts, int ranksEach) {
    assertThat(names(matrix(hosts, ranksEach, (_, _) -> false))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"3, 1", "3, 4", "4, 2", "16, 4"})
  void aHostIsToldFromALink(int hosts, int each) {
    assertThat(names(matrix(hosts, each, (a, b) -> a / each == 1 && b / each != 1)))
        .containsExactly("host n1");
    assertThat(names(matrix(hosts, each, (a, b) -> a / each == 0 && b / each == 2)))
        .containsExactly("the link between hosts n0 and n2");
  }

  @Test
  void smallerPartsAreNamed() {
    assertThat(names(matrix(1, 3, (a, b) -> a == 0 && b == 2)))
        .containsExactly("the link between rank 0 on n0 and rank 2 on n0");
    assertThat(names(matrix(1, 6, (a, _) -> a == 4))).containsExactly("rank 4 on n0");
    assertThat(names(matrix(2, 4, (a, b) -> a == 5 && b < 4)))
        .containsExactly("rank 5 on n1, towards other hosts");
    assertThat(names(matrix(3, 4, (a, b) -> a < 4 && b < 4)))
        .containsExactly("the inside of host n0");
  }

  @Test
  void severalFaultsAreEachNamedOnce() {
    PairMatrix matrix =
        matrix(
            32,
            8,
            (a, b) ->
                (a / 8 == 3 && b / 8 != 3)
                    || (a / 8 == 9 && b / 8 == 20)
                    || (a == 100 && b == 200));
    assertThat(names(matrix))
        .containsExactly(
            "host n3",
            "the link between hosts n20 and n9",
            "the link between rank 100 on n12 and rank 200 on n25");
    assertThat(SlowParts.of(matrix).getFirst().factor()).isBetween(2.9, 3.1);
  }

  @Test
  void twoSocketsAreNoFault() {
    assertThat(names(matrix(1, 16, (a, b) -> a < 8 && b >= 8))).isEmpty();
  }

  @Test
  void theTerminalGetsTheMatrixAndTheVerdict() {
    assertThat(text(matrix(4, 1, (a, _) -> a == 2)))
        .contains("# All pairs, one way, 8 B\n", "# 3 n3 ", "# between hosts      6")
        .containsPattern("# Slow at 8 B: host n2 takes [56].\\d+ us, [23].\\d+x the typical");
    assertThat(text(matrix(2, 2, (_, _) -> false)))
        .contains("No host, rank or link", "a third host");
    assertThat(text(matrix(2, 1, (_, _) -> true)))
        .contains("three ranks")
        .doesNotContain("No host");
    assertThat(text(matrix(40, 1, (a, b) -> a + 20 == b))).contains("10 more are slow");
  }

  @Test
  void aVerdictOnUnsettledTimesSaysSo() {
    List<PairMatrix> pairs = List.of(matrix(4, 1, (a, _) -> a == 2));
    assertThat(Findings.text(Samples.of("", List.of(Samples.unsettled("pairs", 8, 1)), pairs)))
        .contains("not settled");
    assertThat(Findings.text(Samples.of("", List.of(Samples.row("pairs", "", 8, 1)), pairs)))
        .doesNotContain("not settled");
  }

  private static List<String> names(PairMatrix matrix) {
    return SlowParts.of(matrix).stream().map(SlowParts.Part::name).toList();
  }

  private static String text(PairMatrix matrix) {
    return Findings.text(Samples.of("", List.of(), List.of(matrix)));
  }
}
