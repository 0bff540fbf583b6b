package io.verbena.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.Window;
import java.util.List;
import java.util.stream.Stream;

/** Several threads of each rank run a {@link RandomProgram} each, at the same time. */
final class RandomProgramCases {
  private static final int THREADS = 3;
  private static final int STEPS = Sample.IS_THOROUGH ? 1500 : 50;

  private RandomProgramCases() {}

  @Case(
      ranks = {2, 3},
      flags = {"", "--unexpected-limit 64k"})
  static void threadsMixEverything(Communicator world, Workers.Kind kind) {
    List<Communicator> own = Stream.generate(world::duplicate).limit(THREADS).toList();
    int steps = Math.max(8, Effort.rounds(STEPS));
    try (Window tally = world.allocateWindow(Datatype.LONG, 1);
        Epoch _ = tally.lockAll()) {
      Workers.run(
          kind,
          THREADS,
          thread -> {
            int seed =
                (2 * world.size() + (kind == Workers.Kind.VIRTUAL ? 1 : 0)) * THREADS + thread;
            RandomProgram program = new RandomProgram(world, own.get(thread), seed);
            for (int step = 0; step < steps; step++) {
              program.step();
              tally.fetchAndAdd((world.rank() + step) % world.size(), 0, 1);
            }
            program.finish();
          });
      tally.flushAll();
      world.barrier();
      assertThat(tally.fetchAndAdd(world.rank(), 0, 0)).isEqualTo((long) THREADS * steps);
    }
  }
}
