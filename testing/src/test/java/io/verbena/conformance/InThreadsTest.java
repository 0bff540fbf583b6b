package io.verbena.conformance;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs each case as a job of its own, whose ranks are threads of this JVM. */
class InThreadsTest {
  @TestFactory
  Stream<DynamicNode> conforms() {
    return Configuration.chosen()
        .filter(Configuration::isBasic)
        .map(configuration -> dynamicContainer(configuration.name(), tests(configuration)));
  }

  private static Stream<DynamicTest> tests(Configuration configuration) {
    return Suite.variants().stream()
        .filter(Suite.Variant::runsInThreads)
        .map(
            variant ->
                dynamicTest(variant.name(), () -> configuration.job(variant.setup()).run(variant)));
  }
}
