package io.verbena.conformance;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectUsable;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.verbena.Collectives;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.UserOp;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Reductions that the program writes. */
final class UserOpCases {
  private static final int EXTENT = 24;
  private static final byte PADDING = 0x33;

  /** A run of digits: their number, then a gap, the digits, and a checksum of odd size. */
  private static final Datatype DIGITS =
      Datatype.struct(
          new long[] {1, 1, 1}, new long[] {0, 8, 16}, new Datatype[] {INT, LONG, BYTE});

  private static final UserOp APPEND = UserOp.of(UserOpCases::append);

  private UserOpCases() {}

  private static void append(MemorySegment left, MemorySegment right, long count, Datatype type) {
    for (long at = 0; at < count * type.extent(); at += type.extent()) {
      int length = right.get(JAVA_INT, at);
      long digits = (left.get(JAVA_LONG, at + 8) << (4 * length)) | right.get(JAVA_LONG, at + 8);
      right.set(JAVA_INT, at, left.get(JAVA_INT, at) + length);
      right.set(JAVA_LONG, at + 8, digits);
      right.set(
          JAVA_BYTE,
          at + 16,
          (byte) (left.get(JAVA_BYTE, at + 16) + right.get(JAVA_BYTE, at + 16)));
    }
  }

  /** Those items, as the ranks from {@code first} to before {@code end} would make them. */
  private static long[] digits(int start, int count, int first, int end) {
    long[] words = new long[count * EXTENT / 8];
    MemorySegment items = MemorySegment.ofArray(words).fill(PADDING);
    for (int item = 0; item < count; item++) {
      long digits = 0;
      int sum = 0;
      for (int rank = first; rank < end; rank++) {
        digits = (digits << 4) | ((rank + start + item) % 13);
        sum += rank + start + item;
      }
      items.set(JAVA_INT, (long) item * EXTENT, end - first);
      items.set(JAVA_LONG, (long) item * EXTENT + 8, digits);
      items.set(JAVA_BYTE, (long) item * EXTENT + 16, (byte) sum);
    }
    return words;
  }

  private static Span span(long[] words) {
    return Span.of(MemorySegment.ofArray(words), DIGITS, words.length * 8L / EXTENT);
  }

  private static void expect(String call, long[] actual, long[] expected) {
    assertThat(Arrays.mismatch(actual, expected))
        .as("the first wrong word of %d after %s", actual.length, call)
        .isEqualTo(-1);
  }

  @Case(ranks = {1, 2, 3, 5, 8})
  static void structsCombineInRankOrder(Communicator world) {
    int rank = world.rank();
    int size = world.size();
    int turn = size;
    for (int count : new int[] {1, 50, Effort.rounds(size <= 3 ? 60_001 / size : 2001)}) {
      Collectives on = Cycle.pick(Form.values(), turn++).collectives(world);
      Span mine = span(digits(0, count, rank, rank + 1));
      long[] result = digits(0, count, 0, 0);
      on.exclusiveScan(mine, span(result), APPEND);
      expect("exclusiveScan", result, digits(0, count, 0, rank));
      on.scan(mine, span(result), APPEND);
      expect("scan", result, digits(0, count, 0, rank + 1));
      on.reduce(mine, span(result), APPEND, size / 2);
      expect("reduce", result, digits(0, count, 0, rank == size / 2 ? size : rank + 1));
      on.reduceScatter(span(digits(0, count * size, rank, rank + 1)), span(result), APPEND);
      expect("reduceScatter", result, digits(rank * count, count, 0, size));
      on.allReduce(mine, span(result), APPEND);
      expect("allReduce", result, digits(0, count, 0, size));
      long[] later = digits(0, count, size, size + 2);
      world.reduceLocal(span(result), span(later), APPEND);
      expect("reduceLocal", later, digits(0, count, 0, size + 2));
    }
  }

  @Case(ranks = 3)
  static void dataThatBeginsBeforeZero(Communicator world) {
    Datatype straddling = INT.blockIndexed(1, new long[] {-2, 1});
    UserOp firstAndLast =
        UserOp.of(
            (left, right, count, type) -> {
              for (long at = 0; at < count * type.extent(); at += type.extent()) {
                right.set(JAVA_INT, at, left.get(JAVA_INT, at));
              }
            });
    int[] values = IntStream.range(0, 8).map(index -> 10 * world.rank() + index).toArray();
    int own = 10 * world.rank();
    world.allReduce(Span.of(values, 2, straddling, 2), firstAndLast);
    assertThat(values).containsExactly(0, own + 1, own + 2, 23, 4, own + 5, own + 6, 27);
  }

  @Case(ranks = {2, 5})
  static void lambdasOnPrimitives(Communicator world) {
    int last = world.size() - 1;
    assertThat(world.allReduceDouble(world.rank() + 0.5, UserOp.ofDoubles((left, _) -> left)))
        .isEqualTo(0.5);
    assertThat(world.allReduceLong(world.rank(), UserOp.ofLongs((_, right) -> right)))
        .isEqualTo(last);
    int[] values = {world.rank(), -1, -world.rank(), -1};
    world.allReduce(
        Span.of(values, 0, INT.vector(2, 1, 2), 1), UserOp.ofInts(Math::max).commutative());
    assertThat(values).containsExactly(last, -1, 0, -1);
  }

  /** Each rank gets the right result or an exception, and one that threw gets its own cause. */
  @Case(ranks = {2, 3})
  static void oneThatThrows(Communicator world, Form form) {
    for (int count : new int[] {1, 60_000}) {
      for (int thrower : new int[] {-1, 0, world.size() - 1}) {
        RuntimeException cause = new ArithmeticException("too large");
        AtomicBoolean threw = new AtomicBoolean();
        UserOp faulty =
            UserOp.ofLongs(
                (left, right) -> {
                  if (thrower < 0 || thrower == world.rank()) {
                    threw.set(true);
                    throw cause;
                  }
                  return left + right;
                });
        long[] values = new long[count];
        Arrays.fill(values, 1);
        Throwable failure =
            catchThrowable(() -> form.collectives(world).allReduce(Span.of(values), faulty));
        if (threw.get()) {
          assertThat(failure).isInstanceOf(MpiException.class).cause().isSameAs(cause);
          assertThat(((MpiException) failure).kind()).isEqualTo(ErrorKind.OP);
        } else if (failure != null || thrower < 0) {
          assertThat(failure).isInstanceOf(MpiException.class);
        } else {
          assertThat(Arrays.stream(values).distinct()).containsExactly((long) world.size());
        }
        expectUsable(world);
      }
    }
  }

  @Case
  static void oneThatTriesToCommunicate(Communicator world, Form form) {
    int peer = 1 - world.rank();
    List<Runnable> calls =
        List.of(
            world::barrier,
            () -> world.allReduceLong(1, Op.SUM),
            () -> world.send(Span.empty(), peer, 0),
            () -> world.receive(Span.empty(), peer, 0),
            () -> world.async().receive(Span.empty(), peer, 0).await());
    for (Runnable call : calls) {
      UserOp talkative = UserOp.of((_, _, _, _) -> call.run());
      assertThat(
              catchThrowable(
                  () -> form.collectives(world).allReduce(Span.of(new long[1]), talkative)))
          .isInstanceOf(MpiException.class);
    }
    expectUsable(world);
  }

  @Case(ranks = 1)
  static void oneForAnotherElement(Communicator world) {
    UserOp doubles = UserOp.ofDoubles(Double::sum);
    Span longs = Span.of(new long[2]);
    expectFailure(
        world, ErrorKind.OP, "allReduce", () -> world.allReduce(longs, doubles), "DOUBLE", LONG);
  }
}
