package io.verbena.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What became of a batch's cases. Its command writes that to standard output, by these methods. */
final class Report {
  private static final String STARTED = "started ";
  private static final String PASSED = "passed ";

  /** Whole jobs leave things undone on purpose, and so do cases on communicators of their own. */
  private static final Pattern LEFT_UNDONE =
      Pattern.compile("verbena: rank \\d+ finishes with .*|  message\\(.* on a communicator of .*");

  private final String batch;
  private final List<String> planned;
  private final String exitCode;

  /** For each case that started, what was written until it passed or the next one started. */
  private final Map<String, StringBuilder> failures = new HashMap<>();

  /** What was written outside the cases that failed. */
  private final StringBuilder noise = new StringBuilder();

  Report(String batch, List<String> planned, String output, String exitCode) {
    this.batch = batch;
    this.planned = planned;
    this.exitCode = exitCode;
    StringBuilder current = noise;
    boolean isWholeJob = false;
    String heading = "it did not pass:\n";
    for (String line : output.lines().toList()) {
      if (line.startsWith(STARTED)) {
        current = new StringBuilder(heading);
        isWholeJob = line.startsWith(STARTED + JobTest.class.getSimpleName());
        failures.put(line.substring(STARTED.length()), current);
      } else if (line.startsWith(PASSED)) {
        noise.append(current, heading.length(), current.length());
        current.setLength(0);
        current = noise;
      } else if (!(isWholeJob && line.endsWith(" on world"))
          && !LEFT_UNDONE.matcher(line).matches()) {
        current.append(line).append('\n');
      }
    }
  }

  /** Gives the time for {@link #writePassed}. */
  static long writeStarted(String name) {
    System.out.println(STARTED + name);
    return System.nanoTime();
  }

  static void writePassed(long started) {
    long millis = Duration.ofNanos(System.nanoTime() - started).toMillis();
    System.out.println(PASSED + "in " + millis + " ms");
  }

  boolean hasStarted(String name) {
    return failures.containsKey(name);
  }

  /** Empty if it passed. */
  String failureOf(String name) {
    return failures.get(name).toString();
  }

  void expectCleanEnd() {
    assertThat(noise.toString()).as("what else %s wrote", batch).isEmpty();
    assertThat(exitCode).as("the exit code of %s", batch).isEqualTo("0");
    assertThat(planned).as("the cases of %s", batch).allMatch(this::hasStarted, "started");
  }
}
