package io.verbena.conformance;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectStatus;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Span;
import io.verbena.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Messages of more than 2^31 bytes. */
final class HugeMessageCases {
  private static final long ODD = 0x9e37_79b9_7f4a_7c15L;

  private HugeMessageCases() {}

  @Case(needs = Case.Needs.GIGABYTES)
  static void threeHundredMillionLongs(Communicator world) {
    long[] values = new long[Effort.huge(300_000_000)];
    if (world.rank() == 0) {
      Arrays.setAll(values, i -> (i + 1) * ODD);
      world.send(Span.of(values), 1, 0);
      return;
    }
    assertThat(world.receive(Span.of(values), 0, 0, new Status()).count(LONG))
        .isEqualTo(values.length);
    for (int i = 0; i < values.length; i++) {
      if (values[i] != (i + 1) * ODD) {
        throw new AssertionError("wrong at index " + i);
      }
    }
  }

  @Case(needs = Case.Needs.GIGABYTES)
  static void segmentJustPastTwoGibibytes(Communicator world) {
    long bytes = 8L * Effort.huge(1 << 28) + 8;
    for (ArenaCases.Closeable kind :
        List.of(ArenaCases.Closeable.VERBENA, ArenaCases.Closeable.CONFINED)) {
      try (Arena arena = kind.open(world)) {
        MemorySegment memory = arena.allocate(bytes + 8, 8);
        if (world.rank() == 0) {
          for (long i = 0; i <= bytes / 8; i++) {
            memory.setAtIndex(JAVA_LONG, i, (i + 1) * ODD);
          }
          world.send(Span.of(memory, BYTE, bytes), 1, 0);
          continue;
        }
        assertThat(world.probe(0, 0).count(BYTE)).isEqualTo(bytes);
        expectStatus(world.receive(Span.of(memory), 0, 0, new Status()), 0, 0, bytes);
        for (long i = 0; i < bytes / 8; i++) {
          if (memory.getAtIndex(JAVA_LONG, i) != (i + 1) * ODD) {
            throw new AssertionError(kind + " memory is wrong at long " + i);
          }
        }
        assertThat(memory.get(JAVA_LONG, bytes)).isZero();
      }
    }
  }
}
