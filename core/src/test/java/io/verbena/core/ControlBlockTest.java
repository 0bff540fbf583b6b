package io.verbena.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ControlBlockTest {
  @Test
  void aLatchWhoseHolderHasEndedIsTakenOver() throws Exception {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Process ended = new ProcessBuilder(java.toString(), "--version").start();
    ended.waitFor();
    try (Arena arena = Arena.ofConfined()) {
      long control = arena.allocate(ControlBlock.BYTES, ControlBlock.BYTES).address();
      Memory.putInt(control + Memory.CACHE_LINE, (int) ended.pid());
      ControlBlock.latch(control);
      assertThat(Memory.getInt(control + Memory.CACHE_LINE))
          .isEqualTo(ProcessHandle.current().pid());
    }
  }
}
