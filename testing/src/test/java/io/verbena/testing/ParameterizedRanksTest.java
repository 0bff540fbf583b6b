package io.verbena.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** It also shows that ranks share an instance that serves the whole class. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ParameterizedRanksTest {
  private final Queue<String> runs = new ConcurrentLinkedQueue<>();

  @ParameterizedTest
  @ValueSource(strings = {"a", "b"})
  @MpiTest(ranks = {1, 2})
  void argumentsAndSizesMultiply(String word, Communicator world) {
    runs.add(word + world.rank() + world.size());
  }

  @AfterAll
  void allHaveRun() {
    assertThat(runs).containsExactlyInAnyOrder("a01", "a02", "a12", "b01", "b02", "b12");
  }
}
