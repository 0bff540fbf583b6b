package io.verbena.conformance;

import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.INT;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectStatus;
import static io.verbena.conformance.Checks.expectUsable;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Message;
import io.verbena.Op;
import io.verbena.SendMode;
import io.verbena.Span;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;

/** Buffers that an operation must not touch are refused before anything moves. */
final class BadBufferCases {
  private BadBufferCases() {}

  @Case(ranks = 1)
  static void spanPastTheEndOfItsStorage(Communicator world) {
    ErrorKind kind = ErrorKind.BUFFER;
    expectRefusal(kind, () -> world.send(Span.of(new int[5], 0, 10), 0, 0), 10, 5);
    expectRefusal(kind, () -> world.send(Span.of(new int[5], 3, 4), 0, 0), 3, 4, 5);
    expectRefusal(kind, () -> world.send(Span.of(new int[5], -1, 1), 0, 0), -1);
    expectRefusal(kind, () -> world.send(Span.of(new int[5], 0, INT.vector(2, 1, 5), 1), 0, 0), 5);
    expectRefusal(kind, () -> world.send(Span.of(IntBuffer.allocate(5), INT, 6), 0, 0), 5, 6);
    expectRefusal(kind, () -> world.send(Span.of(Arena.ofAuto().allocate(20), INT, 6), 0, 0), 20);
    expectRefusal(ErrorKind.COUNT, () -> world.send(Span.of(new int[5], 0, -2), 0, 0), -2);
    expectUsable(world);
  }

  @Case(ranks = 1)
  static void storageOfAnotherElementOrByteOrder(Communicator world) {
    expectRefusal(
        ErrorKind.TYPE, () -> world.send(Span.of(new double[4], 0, INT, 4), 0, 0), "double[]", INT);
    ByteOrder foreign =
        ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
            ? ByteOrder.LITTLE_ENDIAN
            : ByteOrder.BIG_ENDIAN;
    ByteBuffer buffer = ByteBuffer.allocate(4).order(foreign).putInt(0, 200);
    expectRefusal(ErrorKind.TYPE, () -> world.allReduce(Span.of(buffer, INT), Op.SUM), foreign);
    expectUsable(world);
  }

  @Case
  static void readOnly(Communicator world, Buffers buffers) {
    for (Storage storage : Storage.values()) {
      if (!storage.isWritable()) {
        Region region = buffers.region(storage, INT, Layout.CONTIGUOUS, 4);
        expectNoReceiveInto(world, region.span(), "read-only");
        region.expectClear();
      }
    }
    expectUsable(world);
  }

  @Case
  static void closed(Communicator world, ArenaCases.Closeable kind) {
    for (int count : new int[] {4, 1 << 20}) {
      Span span;
      try (Arena arena = kind.open(world)) {
        span = Span.of(arena.allocate(JAVA_INT, count), INT);
        world.sendReceiveReplace(span, 1 - world.rank(), 0, 1 - world.rank(), 0);
      }
      expectNoSendFrom(world, span, "closed");
      expectNoReceiveInto(world, span, "closed");
    }
    expectUsable(world);
  }

  @Case
  static void confinedToAnotherThread(Communicator world) {
    try (Arena arena = Arena.ofConfined()) {
      Span span = Span.of(arena.allocate(JAVA_INT, 4), INT);
      world.sendReceiveReplace(span, 1 - world.rank(), 0, 1 - world.rank(), 0);
      Workers.run(
          Workers.Kind.PLATFORM,
          1,
          _ -> {
            expectNoSendFrom(world, span, "thread");
            expectNoReceiveInto(world, span, "thread");
          });
    }
    expectUsable(world);
  }

  @Case
  static void sendReceiveWithOverlappingBuffers(Communicator world) {
    int peer = 1 - world.rank();
    int[] array = new int[6];
    expectFailure(
        world,
        ErrorKind.BUFFER,
        "sendReceive",
        () -> world.sendReceive(Span.of(array, 0, 4), peer, 0, Span.of(array, 2, 4), peer, 0));
    expectUsable(world);
  }

  private static void expectNoSendFrom(Communicator world, Span bad, String cause) {
    int peer = 1 - world.rank();
    Span good = Span.of(new int[(int) bad.count()]);
    Span packed = Span.of(new byte[(int) bad.bytes()]);
    ErrorKind kind = ErrorKind.BUFFER;
    for (SendMode mode : SendMode.values()) {
      expectFailure(world, kind, "send", () -> world.send(bad, peer, 0, mode), cause);
      expectFailure(world, kind, "send", () -> world.async().send(bad, peer, 0, mode), cause);
    }
    expectFailure(world, kind, "send", () -> world.persistent().send(bad, peer, 0).start(), cause);
    expectFailure(
        world, kind, "sendReceive", () -> world.sendReceive(bad, peer, 0, good, peer, ANY_TAG));
    expectFailure(world, kind, "broadcast", () -> world.broadcast(bad, world.rank()), cause);
    expectFailure(world, kind, "allReduce", () -> world.allReduce(bad, good, Op.SUM), cause);
    expectFailure(world, kind, "pack", () -> world.pack(bad, packed, 0), cause);
  }

  private static void expectNoReceiveInto(Communicator world, Span bad, String cause) {
    int peer = 1 - world.rank();
    Span good = Span.of(new int[(int) bad.count()]);
    Span packed = Span.of(new byte[(int) bad.bytes()]);
    ErrorKind kind = ErrorKind.BUFFER;
    expectFailure(world, kind, "receive", () -> world.receive(bad, peer, 0), cause);
    expectFailure(world, kind, "receive", () -> world.async().receive(bad, peer, 0), cause);
    expectFailure(world, kind, "receive", () -> world.persistent().receive(bad, peer, 0).start());
    expectFailure(
        world, kind, "sendReceive", () -> world.sendReceive(good, peer, 0, bad, peer, 0), cause);
    expectFailure(
        world, kind, "sendReceiveReplace", () -> world.sendReceiveReplace(bad, peer, 0, peer, 0));
    expectFailure(world, kind, "broadcast", () -> world.broadcast(bad, peer), cause);
    expectFailure(world, kind, "allReduce", () -> world.allReduce(good, bad, Op.SUM), cause);
    expectFailure(world, kind, "unpack", () -> world.unpack(packed, 0, bad), cause);

    // A claimed message is still there for a better buffer.
    world.send(Span.of(new int[] {5}), world.rank(), 1);
    Message message = world.matchedProbe(world.rank(), 1);
    expectFailure(world, kind, "receive", () -> message.receive(bad), cause);
    expectStatus(message.receive(good), world.rank(), 1, 4);
  }
}
