package io.verbena.conformance;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.INT;
import static io.verbena.conformance.Checks.expectFailure;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.MemorySegment;

/** Windows and accesses of more than 2^31 bytes. */
final class HugeWindowCases {
  private static final long TWO_GIBIBYTES = 8L * Effort.huge(1 << 28);
  private static final long BYTES = TWO_GIBIBYTES + 4096;

  /** Marks lie this far apart, so that most pages of a source are never touched. */
  private static final long STEP = (1 << 20) + 8;

  private HugeWindowCases() {}

  @Case(needs = Case.Needs.GIGABYTES)
  static void offsetsPastTwoGibibytes(Communicator world) {
    Window window = world.allocateWindow(INT, world.rank() == 1 ? BYTES / 4 : 0);
    assertThat(window.bytes(1)).isEqualTo(BYTES);
    long far = TWO_GIBIBYTES / 4;
    Datatype bothEnds = INT.vector(2, 1, far + 2);
    int[] fetched = new int[2];
    window.fence();
    if (world.rank() == 0) {
      window.put(Span.of(new int[] {1, 2}), 1, far - 1);
      window.accumulate(Span.of(new int[] {3, 4}), 1, 0, bothEnds, 1, Op.SUM);
      expectFailure(
          world, ErrorKind.RANGE, "get", () -> window.get(Span.of(fetched), 1, BYTES / 4 - 1));
    }
    window.fence();
    window.get(Span.of(fetched), 1, 0, bothEnds, 1);
    window.fence();
    assertThat(fetched).containsExactly(3, 4);
    if (world.rank() == 1) {
      assertThat(window.memory().asSlice(4 * far - 4, 16).toArray(JAVA_INT))
          .containsExactly(1, 2, 0, 4);
    }
    window.close();
  }

  @Case(needs = Case.Needs.GIGABYTES)
  static void onePutOfMoreThanTwoGibibytes(Communicator world) {
    Window window = world.allocateWindow(BYTE, BYTES);
    MemorySegment memory = window.memory();
    for (long at = BYTES - 8; at >= 0 && world.rank() == 0; at -= STEP) {
      memory.set(JAVA_LONG, at, ~at);
    }
    window.fence();
    if (world.rank() == 0) {
      window.put(Span.of(memory), 1, 0);
    }
    window.fence();
    for (long at = BYTES - 8; at >= 0; at -= STEP) {
      assertThat(memory.get(JAVA_LONG, at)).isEqualTo(~at);
    }
    window.close();
  }
}
