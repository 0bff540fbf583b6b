package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.DOUBLE_COMPLEX;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectUsable;
import static io.verbena.conformance.Layout.CONTIGUOUS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/** Accesses with wrong arguments are refused at the origin, and move nothing. */
final class BadAccessCases {
  private BadAccessCases() {}

  /** Runs mistakes against the other rank's 11 or 13 longs, which must stay zero. */
  private static void inEpoch(Communicator world, Window.Flavor flavor, Consumer<Window> mistakes) {
    long[] array = new long[11 + 2 * world.rank()];
    Window window =
        flavor == Window.Flavor.CREATED
            ? world.createWindow(Span.of(array))
            : world.allocateWindow(LONG, array.length);
    Synchronisation.ALL_LOCKS.run(
        world,
        window,
        target -> {
          // A call that has succeeded once may take a shorter way the next time.
          window.accumulate(Span.of(new long[1]), target, 0, Op.SUM);
          mistakes.accept(window);
        });
    assertThat(flavor == Window.Flavor.CREATED ? array : window.memory().toArray(JAVA_LONG))
        .containsOnly(0);
    window.close();
  }

  private static void inEpochs(Communicator world, Consumer<Window> mistakes) {
    inEpoch(world, Window.Flavor.ALLOCATED, mistakes);
    inEpoch(world, Window.Flavor.CREATED, mistakes);
    expectUsable(world);
  }

  /** Times eight, the large ones wrap around to the window's start. */
  @Case
  static void displacementsOutsideTheWindow(Communicator world) {
    int peer = 1 - world.rank();
    long count = 11 + 2L * peer;
    List<Long> displacements =
        List.of(Long.MIN_VALUE, -1L, Long.MAX_VALUE, (1L << 32) + 1, (1L << 61) + 1, count);
    inEpochs(
        world,
        window -> {
          for (AccessCall call : AccessCall.values()) {
            for (long at : Effort.sample(displacements)) {
              call.expectRefused(world, window, peer, at, ErrorKind.RANGE, at, count);
            }
          }
        });
  }

  @Case
  static void dataThatRunsPastAnEnd(Communicator world) {
    int peer = 1 - world.rank();
    long count = 11 + 2L * peer;
    Span three = Span.of(new long[] {1, 2, 3});
    Span fetched = Span.of(new long[3]);
    inEpochs(
        world,
        window -> {
          ErrorKind kind = ErrorKind.RANGE;
          long at = count - 2;
          expectFailure(world, kind, "put", () -> window.put(three, peer, at), three, at, count);
          expectFailure(world, kind, "get", () -> window.get(fetched, peer, at), fetched, at);
          expectFailure(
              world, kind, "accumulate", () -> window.accumulate(three, peer, at, Op.SUM), at);
          Span bytes = Span.of(new byte[17]);
          expectFailure(world, kind, "put", () -> window.put(bytes, peer, at), bytes);
          for (Datatype type :
              List.of(
                  LONG.vector(3, 1, 6),
                  LONG.vector(3, 1, -1),
                  LONG.vector(3, 1, 1L << 58),
                  LONG.blockIndexed(1, new long[] {0, 40, 1}),
                  LONG.blockIndexed(3, new long[] {-2}),
                  LONG.vector(3, 1, 6).resized(0, 8))) {
            expectFailure(world, kind, "put", () -> window.put(three, peer, 1, type, 1), type);
            expectFailure(
                world,
                kind,
                "getAccumulate",
                () -> window.getAccumulate(three, fetched, peer, 1, type, 1, Op.SUM),
                type);
          }
          Datatype backwards = LONG.resized(0, -8);
          expectFailure(world, kind, "get", () -> window.get(fetched, peer, 1, backwards, 3));
          for (long items : new long[] {count + 1, 1L << 61, Long.MAX_VALUE}) {
            expectFailure(world, kind, "put", () -> window.put(three, peer, 0, LONG, items), items);
          }
        });
  }

  @Case
  static void targetsThatAreNoRanks(Communicator world) {
    inEpochs(
        world,
        window -> {
          for (AccessCall call : AccessCall.values()) {
            call.expectRefused(world, window, 2, 0, ErrorKind.RANK, 2);
            call.expectRefused(world, window, -7, 0, ErrorKind.RANK, -7);
          }
          AccessCall.GET.expectRefused(world, window, ANY_SOURCE, 0, ErrorKind.RANK);
          expectFailure(world, ErrorKind.RANK, "flush", () -> window.flush(2), 2);
          expectFailure(world, ErrorKind.RANK, "flushLocal", () -> window.flushLocal(-7), -7);
          expectFailure(world, ErrorKind.RANK, "memoryOf", () -> window.memoryOf(2), 2);
          expectFailure(world, ErrorKind.RANK, "bytes", () -> window.bytes(-7), -7);
          expectFailure(
              world, ErrorKind.RANK, "displacementUnit", () -> window.displacementUnit(2), 2);
        });
  }

  @Case
  static void typesThatDoNotMatch(Communicator world) {
    int peer = 1 - world.rank();
    Span one = Span.of(new long[] {1});
    Span doubles = Span.of(new double[] {1});
    Span ints = Span.of(new int[] {1, 2});
    inEpochs(
        world,
        window -> {
          ErrorKind kind = ErrorKind.TYPE;
          expectFailure(world, kind, "put", () -> window.put(doubles, peer, 0), DOUBLE, LONG);
          expectFailure(world, kind, "get", () -> window.get(ints, peer, 0), INT, LONG);
          expectFailure(world, kind, "put", () -> window.put(ints, peer, 0, LONG, 1), INT, LONG);
          expectFailure(world, kind, "get", () -> window.get(one, peer, 0, DOUBLE, 1), DOUBLE);
          expectFailure(
              world, kind, "accumulate", () -> window.accumulate(doubles, peer, 0, Op.SUM), DOUBLE);
          Span bytes = Span.of(Payload.bytes(1, 8));
          expectFailure(
              world,
              kind,
              "accumulate",
              () -> window.accumulate(bytes, peer, 0, LONG, 1, Op.SUM),
              BYTE,
              LONG);
          Span mixed = Span.of(new byte[16], 0, Datatype.LONG_INT, 1);
          expectFailure(
              world,
              ErrorKind.OP,
              "accumulate",
              () -> window.accumulate(mixed, peer, 0, Op.SUM),
              Datatype.LONG_INT);
          expectFailure(
              world,
              kind,
              "fetchAndOp",
              () -> window.fetchAndOp(one, doubles, peer, 0, Op.SUM),
              LONG,
              DOUBLE);
          expectFailure(
              world,
              kind,
              "compareAndSwap",
              () -> window.compareAndSwap(Span.of(new int[1]), one, Span.of(new long[1]), peer, 0),
              INT,
              LONG);
        });
  }

  @Case
  static void countsThatDoNotMatch(Communicator world) {
    int peer = 1 - world.rank();
    Span two = Span.of(new long[] {1, 2});
    Span three = Span.of(new long[] {1, 2, 3});
    inEpochs(
        world,
        window -> {
          ErrorKind cut = ErrorKind.TRUNCATE;
          expectFailure(world, cut, "put", () -> window.put(three, peer, 0, LONG, 2), three, two);
          expectFailure(world, cut, "get", () -> window.get(two, peer, 0, LONG, 3), three, two);
          expectFailure(
              world, cut, "accumulate", () -> window.accumulate(three, peer, 0, LONG, 2, Op.SUM));
          expectFailure(
              world,
              cut,
              "getAccumulate",
              () -> window.getAccumulate(three, two, peer, 0, Op.SUM),
              three,
              two);
          ErrorKind count = ErrorKind.COUNT;
          expectFailure(world, count, "put", () -> window.put(two, peer, 0, LONG, -4), -4);
          Span result = Span.of(new long[2]);
          expectFailure(
              world,
              count,
              "fetchAndOp",
              () -> window.fetchAndOp(two, result, peer, 0, Op.SUM),
              two);
          expectFailure(
              world,
              count,
              "compareAndSwap",
              () -> window.compareAndSwap(result, two, result, peer, 0),
              two);
        });
  }

  @Case
  static void opsThatAreNotDefined(Communicator world) {
    int peer = 1 - world.rank();
    double[] array = new double[2];
    Window window = world.createWindow(Span.of(array));
    Span one = Span.of(new double[] {1});
    Span result = Span.of(new double[1]);
    window.fence();
    for (Op op : List.of(Op.BITWISE_OR, Op.LOGICAL_AND, Op.NO_OP)) {
      expectFailure(
          world, ErrorKind.OP, "accumulate", () -> window.accumulate(one, peer, 0, op), op);
    }
    expectFailure(
        world,
        ErrorKind.OP,
        "fetchAndOp",
        () -> window.fetchAndOp(one, result, peer, 0, Op.BITWISE_XOR),
        Op.BITWISE_XOR,
        DOUBLE);
    Span complex = Span.of(new double[] {1, 1}, 0, DOUBLE_COMPLEX, 1);
    expectFailure(
        world,
        ErrorKind.OP,
        "accumulate",
        () -> window.accumulate(complex, peer, 0, Op.MAX),
        Op.MAX);
    expectFailure(
        world,
        ErrorKind.TYPE,
        "compareAndSwap",
        () -> window.compareAndSwap(result, one, result, peer, 0),
        DOUBLE);
    AccessCall.FETCH_AND_ADD.expectRefused(world, window, peer, 0, ErrorKind.TYPE, LONG, DOUBLE);
    window.close();
    assertThat(array).containsOnly(0);
    for (Op op : List.of(Op.REPLACE, Op.NO_OP)) {
      expectFailure(world, ErrorKind.OP, "allReduce", () -> world.allReduce(one, result, op), op);
      expectRefusal(ErrorKind.OP, () -> world.allReduceLong(1, op), op);
    }
    expectUsable(world);
  }

  @Case
  static void buffersThatCannotBeUsed(Communicator world) {
    int peer = 1 - world.rank();
    Span one = Span.of(new long[] {1});
    Span readOnly = Span.of(MemorySegment.ofArray(new long[1]).asReadOnly(), LONG);
    Span closed;
    try (Arena arena = world.openArena()) {
      closed = Span.of(arena.allocate(JAVA_LONG), LONG);
    }
    inEpochs(
        world,
        window -> {
          ErrorKind kind = ErrorKind.BUFFER;
          for (AccessCall call : AccessCall.values()) {
            if (call.name().matches(".*(GET.*|_OP|_SWAP)")) {
              expectRefusal(kind, () -> call.run(window, peer, 0, readOnly), "read-only");
              expectRefusal(kind, () -> call.run(window, peer, 0, closed), "closed");
            }
          }
          expectFailure(world, kind, "put", () -> window.put(closed, peer, 0), "closed");
          expectFailure(
              world,
              kind,
              "accumulate",
              () -> window.accumulate(closed, peer, 0, Op.SUM),
              "closed");
          expectFailure(
              world, kind, "fetchAndOp", () -> window.fetchAndOp(one, one, peer, 0, Op.SUM));
          Span four = Span.of(new long[] {1, 2, 3, 4});
          Datatype twice = LONG.vector(2, 2, 1);
          expectFailure(
              world, ErrorKind.TYPE, "put", () -> window.put(four, peer, 0, twice, 1), twice);
          try (Arena arena = Arena.ofConfined()) {
            Span confined = Span.of(arena.allocateFrom(JAVA_LONG, 1), LONG);
            Workers.run(
                Workers.Kind.PLATFORM,
                1,
                _ ->
                    expectFailure(
                        world, kind, "put", () -> window.put(confined, peer, 0), "confined"));
          }
        });
  }

  /** Memory that a get was still filling would be spoilt for its next user. */
  @Case
  static void anArenaClosedUnderAnAccess(
      Communicator world, Buffers buffers, ArenaCases.Closeable kind) {
    int peer = 1 - world.rank();
    for (int bytes : new int[] {512, 400_000}) {
      Parts parts = Backing.ARRAY.open(world, buffers, BYTE, bytes);
      Window window = parts.window;
      Region own = parts.own(CONTIGUOUS, bytes).clear();
      Epoch epoch = window.lockShared(peer);
      world.barrier();
      for (boolean puts : new boolean[] {true, false}) {
        Arena arena = kind.open(world);
        Span span = Span.of(arena.allocateFrom(JAVA_BYTE, Payload.bytes(1, bytes)));
        if (puts) {
          window.put(span, peer, 0);
        } else {
          window.get(span, peer, 0);
        }
        allowBufferFailure(arena::close);
        try (Arena next = kind.open(world)) {
          MemorySegment reused = next.allocate(bytes);
          allowBufferFailure(() -> window.flush(peer));
          assertThat(reused.mismatch(MemorySegment.ofArray(new byte[bytes]))).isEqualTo(-1);
        }
      }
      epoch.close();
      window.close();
      own.expect(1);
    }
  }

  /** Whether the access was still in flight, and so whether there is a failure, is up to chance. */
  private static void allowBufferFailure(Runnable call) {
    try {
      call.run();
    } catch (MpiException failure) {
      assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(ErrorKind.BUFFER);
    }
  }
}
