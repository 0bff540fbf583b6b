package io.verbena.conformance;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs the collective and one-sided cases through ssh, on hosts that are network namespaces. */
@Tag("slow")
class AcrossHostsTest {
  @TestFactory
  Stream<DynamicNode> conforms() {
    return Runner.onTheHost(Configuration.chosen().filter(Configuration::spansHosts));
  }
}
