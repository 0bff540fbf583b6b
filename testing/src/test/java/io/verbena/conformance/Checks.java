package io.verbena.conformance;

import static io.verbena.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Status;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The assertions that cases share. */
final class Checks {
  private static final int USABLE_TAG = 2_000_000;

  private Checks() {}

  static void expectStatus(Status status, int source, int tag, long bytes) {
    if (status.source() != source
        || status.tag() != tag
        || status.bytes() != bytes
        || status.isCancelled()) {
      throw new AssertionError(
          "expected " + new Status().set(source, tag, bytes, false) + ", but got " + status);
    }
  }

  /**
   * Expects a failure whose message names the rank, the call, the source file of this method's
   * caller, and each of the values as a whole word.
   */
  static MpiException expectFailure(
      Communicator world, ErrorKind kind, String call, ThrowingCallable code, Object... values) {
    String file =
        StackWalker.getInstance()
            .walk(frames -> frames.skip(1).findFirst().orElseThrow().getFileName());
    MpiException failure = expectRefusal(kind, code, values);
    assertThat(failure.getMessage())
        .startsWith("rank " + world.rank() + ": ")
        .containsPattern("\\b" + call + "\\(.*\\) at " + Pattern.quote(file) + ":\\d+: ");
    return failure;
  }

  /** Expects a failure that names the values, from code that knows of no job. */
  static MpiException expectRefusal(ErrorKind kind, ThrowingCallable code, Object... values) {
    Throwable thrown = catchThrowable(code);
    assertThat(thrown).as("a failure of kind %s", kind).isInstanceOf(MpiException.class);
    MpiException failure = (MpiException) thrown;
    assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
    String withoutPlace = failure.getMessage().replaceAll("^rank \\d+|\\.java:\\d+", "");
    for (Object value : values) {
      assertThat(withoutPlace)
          .containsPattern("(?<![\\w-])" + Pattern.quote(value.toString()) + "(?!\\w)");
    }
    return failure;
  }

  /**
   * Collectively checks that messages and collectives still work, and that no message from the left
   * neighbour is under way: it would match the wildcard first.
   */
  static void expectUsable(Communicator world) {
    int right = (world.rank() + 1) % world.size();
    int left = (world.rank() + world.size() - 1) % world.size();
    for (int length : new int[] {24, 300_000}) {
      byte[] buffer = new byte[length];
      Span data = Span.of(Payload.bytes(world.rank(), length));
      Status status =
          world.sendReceive(data, right, USABLE_TAG, Span.of(buffer), left, ANY_TAG, new Status());
      expectStatus(status, left, USABLE_TAG, length);
      Payload.expect(buffer, left, length);
    }
    assertThat(world.allReduceLong(3, Op.SUM)).isEqualTo(3L * world.size());
  }

  /** Polls until the condition holds. Only a failure depends on the clock. */
  static void eventually(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + Watchdog.PATIENCE.toNanos() / 2;
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("never happened: " + what + "\n" + Watchdog.threadDump());
      }
      LockSupport.parkNanos(200_000);
    }
  }
}
