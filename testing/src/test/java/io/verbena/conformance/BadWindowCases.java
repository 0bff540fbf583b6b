package io.verbena.conformance;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectUsable;
import static io.verbena.conformance.Layout.CONTIGUOUS;
import static io.verbena.conformance.Layout.STRIDED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Windows that cannot be made as asked, and memory that is taken from under one. */
final class BadWindowCases {
  private BadWindowCases() {}

  /** Only rank 1 is at fault. It learns the cause, and the others learn who it was. */
  private static void expectAllFail(
      Communicator world,
      ErrorKind kind,
      String call,
      Supplier<Window> right,
      Supplier<Window> wrong,
      Object cause) {
    boolean guilty = world.rank() == 1;
    expectFailure(world, kind, call, (guilty ? wrong : right)::get, guilty ? cause : "rank 1");
  }

  private static void expectWindowsUsable(Communicator world) {
    Window window = world.allocateWindow(LONG, 1);
    Synchronisation.FENCE.run(world, window, target -> window.fetchAndAdd(target, 0, 3));
    assertThat(window.memory().get(JAVA_LONG, 0)).isEqualTo(3);
    window.close();
    expectUsable(world);
  }

  @Case(ranks = 3)
  static void oneRanksCountFailsAll(Communicator world) {
    for (long count : new long[] {-3, Long.MAX_VALUE / 3}) {
      expectAllFail(
          world,
          ErrorKind.COUNT,
          "allocateWindow",
          () -> world.allocateWindow(INT, 1),
          () -> world.allocateWindow(INT, count),
          count);
    }
    expectAllFail(
        world,
        ErrorKind.NO_MEMORY,
        "allocateWindow",
        () -> world.allocateWindow(BYTE, 1),
        () -> world.allocateWindow(BYTE, 1L << 50),
        1L << 50);
    if (Parts.isOneHost(world)) {
      expectAllFail(
          world,
          ErrorKind.COUNT,
          "allocateSharedWindow",
          () -> world.allocateSharedWindow(INT, 1),
          () -> world.allocateSharedWindow(INT, -3),
          -3);
      for (long bytes : new long[] {1L << 50, Long.MAX_VALUE}) {
        expectFailure(
            world,
            ErrorKind.NO_MEMORY,
            "allocateSharedWindow",
            () -> world.allocateSharedWindow(BYTE, bytes));
      }
    }
    expectWindowsUsable(world);
  }

  @Case(ranks = 3)
  static void oneRanksMemoryFailsAll(Communicator world, Buffers buffers) {
    Arena arena = SharedArena.JDK.open(world);
    Span good = Span.of(arena.allocate(8));
    Supplier<Window> right = () -> world.createWindow(good);
    badMemory(buffers)
        .forEach(
            (cause, memory) ->
                expectAllFail(
                    world,
                    memory.isContiguous() ? ErrorKind.BUFFER : ErrorKind.TYPE,
                    "createWindow",
                    right,
                    () -> world.createWindow(memory),
                    cause));
    for (long unit : new long[] {0, -8}) {
      expectAllFail(
          world,
          ErrorKind.COUNT,
          "createWindow",
          right,
          () -> world.createWindow(good, unit),
          unit);
    }
    // It would throw if a window that failed still had the memory.
    arena.close();
    expectWindowsUsable(world);
  }

  /** By a word of the refusal, and in one order on every rank. */
  private static Map<String, Span> badMemory(Buffers buffers) {
    Span closed;
    try (Arena arena = Arena.ofShared()) {
      closed = Span.of(arena.allocate(8));
    }
    return new TreeMap<>(
        Map.of(
            "closed", closed,
            "confined", buffers.region(Storage.CONFINED_SEGMENT, INT, CONTIGUOUS, 4).span(),
            "read-only", buffers.region(Storage.READ_ONLY_SEGMENT, INT, CONTIGUOUS, 4).span(),
            "gaps", buffers.region(Storage.ARRAY, INT, STRIDED, 4).span()));
  }

  @Case(ranks = 3)
  static void ranksAskForDifferentFlavors(Communicator world) {
    expectRefusal(
        ErrorKind.WINDOW,
        world.rank() == 1 ? world::createDynamicWindow : () -> world.allocateWindow(INT, 1),
        world.rank() == 1 ? Window.Flavor.ALLOCATED : Window.Flavor.DYNAMIC);
    expectWindowsUsable(world);
  }

  /** If the two passed for each other, rank 0 would go on to write to memory that is freed. */
  @Case
  static void oneRankClosesWhileAnotherFences(Communicator world) {
    Window window = world.allocateWindow(LONG, 1);
    if (world.rank() == 0) {
      assertThatThrownBy(window::fence)
          .isInstanceOf(MpiException.class)
          .hasMessageContaining("clos");
      assertThatThrownBy(() -> window.fetchAndAdd(1, 0, 1)).isInstanceOf(MpiException.class);
    } else {
      assertThatThrownBy(window::close)
          .isInstanceOf(MpiException.class)
          .hasMessageContaining("fence");
    }
    expectWindowsUsable(world);
  }

  @Case
  static void wrongAttachments(Communicator world, Buffers buffers) {
    Window fixed = world.allocateWindow(LONG, 1);
    expectFailure(world, ErrorKind.WINDOW, "attach", () -> fixed.attach(Span.of(new long[1])));
    expectFailure(world, ErrorKind.WINDOW, "detach", () -> fixed.detach(0));
    fixed.close();

    Window window = world.createDynamicWindow();
    badMemory(buffers)
        .forEach(
            (cause, memory) ->
                expectFailure(
                    world,
                    memory.isContiguous() ? ErrorKind.BUFFER : ErrorKind.TYPE,
                    "attach",
                    () -> window.attach(memory),
                    cause));
    MemorySegment memory = Arena.ofAuto().allocate(64);
    long start = window.attach(Span.of(memory.asSlice(16, 32)));
    for (MemorySegment overlap :
        List.of(memory, memory.asSlice(0, 17), memory.asSlice(47), memory.asSlice(20, 4))) {
      expectFailure(
          world, ErrorKind.WINDOW, "attach", () -> window.attach(Span.of(overlap)), start);
    }
    expectFailure(world, ErrorKind.RANGE, "detach", () -> window.detach(start + 8), start + 8);
    window.detach(start);
    expectFailure(world, ErrorKind.RANGE, "detach", () -> window.detach(start), start);
    window.close();
    expectFailure(world, ErrorKind.CLOSED, "attach", () -> window.attach(Span.of(memory)));
  }

  /** Rank 0 writes until it is refused, and must never reach the memory's next user. */
  @Case
  static void anArenaClosedUnderAWindow(Communicator world, SharedArena kind) {
    int bytes = 100_000;
    for (boolean dynamic : new boolean[] {false, true}) {
      Arena arena = kind.open(world);
      MemorySegment memory = arena.allocate(bytes, 8);
      Window window = dynamic ? world.createDynamicWindow() : world.createWindow(Span.of(memory));
      long mine = dynamic ? window.attach(Span.of(memory)) : 0;
      long start = world.allReduceLong(world.rank() * mine, Op.SUM);
      if (world.rank() == 0) {
        Span data = Span.of(Payload.bytes(1, bytes));
        try (Epoch _ = window.lockShared(1)) {
          expectRefusal(
              dynamic ? ErrorKind.RANGE : ErrorKind.CLOSED,
              () -> {
                for (long round = 0; ; round++) {
                  window.put(data, 1, start);
                  window.flush(1);
                  if (round == 0) {
                    world.send(Span.empty(), 1, 0);
                  }
                }
              },
              "rank 1");
        }
        window.close();
        arena.close();
      } else {
        world.receive(Span.empty(), 0, 0);
        expectRefusal(ErrorKind.BUFFER, arena::close, "window");
        try (Arena next = kind.open(world)) {
          MemorySegment reused = next.allocate(bytes, 8);
          window.close();
          assertThat(reused.mismatch(MemorySegment.ofArray(new byte[bytes]))).isEqualTo(-1);
        }
      }
    }
    expectWindowsUsable(world);
  }
}
