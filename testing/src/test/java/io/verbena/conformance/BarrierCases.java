package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.PersistentRequest;
import io.verbena.Span;

/** No rank leaves a barrier before all have entered it. */
final class BarrierCases {
  private BarrierCases() {}

  @Case(ranks = {1, 2, 3, 4, 5, 8})
  static void holdsAllUntilTheLastEnters(Communicator world, Form form) throws Exception {
    for (int late = 0; late < world.size(); late++) {
      Signal entering = Signal.open(world);
      if (world.rank() == late) {
        Thread.sleep(3);
        entering.raise();
      }
      form.collectives(world).barrier();
      assertThat(entering.isRaised()).isTrue();
    }
  }

  @Case(ranks = {2, 3, 8})
  static void persistentRunsDoNotMix(Communicator world) {
    try (PersistentRequest barrier = world.persistent().barrier()) {
      for (int run = 0; run < Effort.rounds(100); run++) {
        int late = run % world.size();
        if (world.rank() == late) {
          for (int i = 1; i < world.size(); i++) {
            world.receive(Span.empty(), ANY_SOURCE, run);
          }
          barrier.start();
        } else {
          barrier.start();
          assertThat(barrier.test()).isFalse();
          world.send(Span.empty(), late, run);
        }
        barrier.await();
      }
    }
  }
}
