package io.verbena.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrivalsTest {
  @ParameterizedTest
  @ValueSource(ints = {3, 512, 513, 1_000_001})
  void blocksAreFewAndLoseNothing(int calls) {
    Arrivals arrivals = new Arrivals(0, 2);
    arrivals.meet(0);
    long early = arrivals.arrive(1000);
    for (long call = 1; call < calls; call++) {
      arrivals.meet(call * 5000);
      arrivals.stay(arrivals.arrive(call * 5000 + 1000), 7);
    }
    // A request may be waited for long after its block has been merged.
    arrivals.stay(early, 1_000_007);

    List<Events.Arrivals> blocks = new ArrayList<>();
    arrivals.publish(event -> blocks.add((Events.Arrivals) event));
    assertThat(blocks).hasSizeBetween(Math.min(calls, 257), 512);
    long next = 0;
    for (Events.Arrivals block : blocks) {
      assertThat(block.first).isEqualTo(next);
      assertThat(block.time).isEqualTo(7 * block.count + (next == 0 ? 1_000_000 : 0));
      assertThat(block.arrival).isCloseTo(1e-6 * block.count, withinPercentage(1e-6));
      next += block.count;
    }
    assertThat(next).isEqualTo(calls);
  }
}
