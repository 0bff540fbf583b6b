package io.verbena.conformance;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs the cases through the launcher, over the transports that need nothing installed. */
@Tag("slow")
class InProcessesTest {
  @TestFactory
  Stream<DynamicNode> conforms() {
    return Runner.onTheHost(Configuration.chosen().filter(Configuration.local()::contains));
  }
}
