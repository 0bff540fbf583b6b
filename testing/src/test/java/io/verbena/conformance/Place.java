package io.verbena.conformance;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Software that a job runs on, which {@code bin/test} installs. */
enum Place {
  SOFT_ROCE("with-soft-roce"),
  CONDA_UCX("with-conda-ucx"),
  DEBIAN_UCX(null);

  private final String tool;

  Place(String tool) {
    this.tool = tool;
  }

  /** The words that go before a command. */
  List<String> prefix() {
    Path tools = Path.of("../tools").toAbsolutePath().normalize();
    return Stream.ofNullable(tool).map(name -> tools.resolve(name).toString()).toList();
  }

  /** Skips the test if {@code bin/test} has given a reason why this could not be installed. */
  void assumeInstalled() {
    String reason = System.getenv().getOrDefault("WITHOUT_" + name(), "");
    assumeTrue(reason.isEmpty(), reason);
  }
}
