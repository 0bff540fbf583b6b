package io.verbena.core;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Memory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** {@link Lifetimes} rests on an order that the JDK keeps but does not promise. */
class CleanUpOrderTest {
  @Test
  void anActionRunsBeforeASharedArenaFreesOlderMemory() {
    AtomicBoolean intactInAction = new AtomicBoolean();
    try (Arena arena = Arena.ofShared()) {
      // So large that freeing it unmaps it.
      long address = arena.allocate(JAVA_LONG, 16 << 20).address();
      Memory.putLong(address, 42);
      var _ =
          MemorySegment.NULL.reinterpret(
              arena, _ -> intactInAction.set(isMapped(address) && Memory.getLong(address) == 42));
    }
    assertThat(intactInAction).isTrue();
  }

  private static boolean isMapped(long address) {
    try {
      return Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .map(line -> line.split("[- ]", 3))
          .anyMatch(
              range ->
                  Long.parseUnsignedLong(range[0], 16) <= address
                      && address < Long.parseUnsignedLong(range[1], 16));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
