package io.verbena.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The suite's verdicts rest on this reading of a batch's output. */
class ReportTest {
  private static final String BOTH_PASS = "started a\npassed in 1 ms\nstarted b\npassed in 1 ms\n";

  private static Report of(String output, int exitCode) {
    return new Report("the batch", List.of("a", "b"), output, Integer.toString(exitCode));
  }

  @Test
  void aCaseFailsUnlessItIsSaidToPass() {
    Report report = of("started a\nwrong data\nstarted b\npassed in 1 ms\n", 0);
    assertThat(report.failureOf("a")).contains("wrong data");
    assertThat(report.failureOf("b")).isEmpty();
    assertThat(of("started a\n", 0).failureOf("a")).isNotEmpty();
  }

  @Test
  void aBatchEndsWellOnlyIfItIsCompleteAndSilent() {
    of(BOTH_PASS, 0).expectCleanEnd();
    for (Report report :
        List.of(
            of(BOTH_PASS, 1),
            of(BOTH_PASS + "a warning\n", 0),
            of(BOTH_PASS.replace("a\n", "a\na warning\n"), 0),
            of("started a\npassed in 1 ms\n", 0))) {
      assertThatThrownBy(report::expectCleanEnd).isInstanceOf(AssertionError.class);
    }
  }
}
