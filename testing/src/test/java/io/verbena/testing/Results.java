package io.verbena.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** What JUnit makes of a class of tests that are meant to fail. They all run at once. */
final class Results implements TestExecutionListener {
  private final Map<TestIdentifier, TestExecutionResult> results = new ConcurrentHashMap<>();

  Results(Class<?> tests) {
    String parallel = "junit.jupiter.execution.parallel.";
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(tests))
                .configurationParameter(parallel + "enabled", "true")
                .configurationParameter(parallel + "mode.default", "concurrent")
                .configurationParameter(parallel + "config.strategy", "fixed")
                .configurationParameter(parallel + "config.fixed.parallelism", "16")
                .build(),
            this);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest() || result.getThrowable().isPresent()) {
      results.put(test, result);
    }
  }

  List<TestIdentifier> runsOf(String method) {
    return results.keySet().stream()
        .filter(
            test ->
                test.getSource().orElse(null) instanceof MethodSource source
                    && source.getMethodName().equals(method))
        .toList();
  }

  TestExecutionResult of(String method) {
    assertThat(runsOf(method)).as("the runs of %s among %s", method, results).hasSize(1);
    return results.get(runsOf(method).getFirst());
  }

  Throwable thrownBy(String method) {
    return of(method).getThrowable().orElseThrow();
  }

  void expectPassed(String method) {
    assertThat(runsOf(method))
        .isNotEmpty()
        .allSatisfy(run -> assertThat(results.get(run).getThrowable()).isEmpty());
  }
}
