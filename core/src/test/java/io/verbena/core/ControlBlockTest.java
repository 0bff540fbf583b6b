package io.verbena.core;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.MpiException;
import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ControlBlockTest {
  @Test
  void aLatchWhoseHolderHasEndedIsAFailure() throws Exception {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Process ended = new ProcessBuilder(java.toString(), "--version").start();
    ended.waitFor();
    try (Arena arena = Arena.ofConfined()) {
      long control = arena.allocate(ControlBlock.BYTES, ControlBlock.BYTES).address();
      Memory.putInt(control + Memory.CACHE_LINE, (int) ended.pid());
      assertThatThrownBy(() -> ControlBlock.latch(control))
          .isInstanceOf(MpiException.class)
          .hasMessageContaining("process " + ended.pid() + " has ended");
    }
  }
}
