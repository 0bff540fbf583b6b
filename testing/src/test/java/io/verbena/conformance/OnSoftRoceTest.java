package io.verbena.conformance;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs the cases on a real verbs device, in a guest. */
@Tag("slow")
class OnSoftRoceTest {
  @TestFactory
  Stream<DynamicNode> conforms() {
    return Runner.inTheGuest(Configuration.chosen().filter(Configuration::isInGuest));
  }
}
