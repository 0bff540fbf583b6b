package io.verbena.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RingTest {
  @ParameterizedTest
  @ValueSource(ints = {0, -1, 1, 2, 3})
  void aMessageIsWholeOnlyIfNoByteOfItIsMissing(int seed) {
    byte[] payload = new byte[Long.BYTES];
    if (seed > 0) {
      new Random(seed).nextBytes(payload);
    } else {
      MemorySegment.ofArray(payload).fill((byte) seed);
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment sent = arena.allocate(2 * Long.BYTES, Long.BYTES);
      MemorySegment slot = arena.allocate(2 * Long.BYTES, Long.BYTES);
      sent.asSlice(Header.BYTES).copyFrom(MemorySegment.ofArray(payload));
      long header = Header.of(Long.BYTES, (char) (seed * 4099), (char) (seed * 771));
      Memory.putLong(sent.address(), header | Ring.checkOf(sent.address(), header));
      for (int landed = 0; landed < 1 << 16; landed++) {
        for (int i = 0; i < 16; i++) {
          slot.set(JAVA_BYTE, i, (landed >> i & 1) == 0 ? 0 : sent.get(JAVA_BYTE, i));
        }
        assertThat(Ring.isWhole(slot.address(), Memory.getLong(slot.address())))
            .isEqualTo(slot.mismatch(sent) < 0);
      }
    }
  }
}
