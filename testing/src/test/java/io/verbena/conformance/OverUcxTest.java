package io.verbena.conformance;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs the cases over UCX's own shared memory and TCP. */
@Tag("slow")
class OverUcxTest {
  @TestFactory
  Stream<DynamicNode> conforms() {
    return Runner.onTheHost(
        Configuration.chosen()
            .filter(each -> !each.places.isEmpty() && !each.isInGuest() && !each.spansHosts()));
  }
}
