package io.verbena.bench.results;

import java.util.List;

/**
 * Rows that Verbena and other libraries ran under the same conditions. Immutable.
 *
 * @param title those conditions
 * @param summary the verdict in words, such as the geometric mean or why there is none
 */
public record Ratios(String title, List<Ratio> rows, String summary) {
  public Ratios {
    Require.present(title, "title");
    rows = Require.list(rows, "rows");
    Require.present(summary, "summary");
  }
}
