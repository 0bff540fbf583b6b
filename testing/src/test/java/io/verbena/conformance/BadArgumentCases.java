package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Datatype.FLOAT;
import static io.verbena.Datatype.INT;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.Message;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Operations;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.Window;
import java.util.List;

/** Bad ranks, tags, roots, counts and operations are refused before anything moves. */
final class BadArgumentCases {
  private static final Span DATA = Span.of(new int[4]);

  private BadArgumentCases() {}

  private static List<Operations<?>> requests(Communicator world) {
    return List.of(world.async(), world.persistent());
  }

  @Case
  static void destination(Communicator world) {
    Span in = Span.of(new int[4]);
    for (int bad : new int[] {2, 99, -3, ANY_SOURCE, Integer.MIN_VALUE}) {
      for (SendMode mode : SendMode.values()) {
        expectFailure(world, ErrorKind.RANK, "send", () -> world.send(DATA, bad, 0, mode));
      }
      expectFailure(
          world,
          ErrorKind.RANK,
          "sendReceive",
          () -> world.sendReceive(DATA, bad, 0, in, ANY_SOURCE, ANY_TAG));
      for (Operations<?> calls : requests(world)) {
        expectFailure(world, ErrorKind.RANK, "send", () -> calls.send(DATA, bad, 0));
        expectFailure(
            world,
            ErrorKind.RANK,
            "sendReceiveReplace",
            () -> calls.sendReceiveReplace(in, bad, 0, ANY_SOURCE, ANY_TAG));
      }
    }
    expectFailure(world, ErrorKind.RANK, "send", () -> world.send(DATA, 99, 7), 99, "tag=7");
    expectUsable(world);
  }

  @Case
  static void nullSpan(Communicator world) {
    int peer = 1 - world.rank();
    ErrorKind kind = ErrorKind.BUFFER;
    expectFailure(world, kind, "send", () -> world.send(null, peer, 7), "tag=7", "null");
    expectFailure(world, kind, "receive", () -> world.receive(null, peer, 7), "tag=7", "null");
    expectFailure(
        world, kind, "sendReceive", () -> world.sendReceive(null, peer, 0, DATA, peer, 0));
    expectFailure(
        world, kind, "sendReceive", () -> world.sendReceive(DATA, peer, 0, null, peer, 0));
    expectFailure(world, kind, "pack", () -> world.pack(DATA, null, 0));
    expectFailure(world, kind, "reduceLocal", () -> world.reduceLocal(null, DATA, Op.SUM));
    for (Operations<?> calls : requests(world)) {
      expectFailure(world, kind, "send", () -> calls.send(null, peer, 0));
      expectFailure(world, kind, "receive", () -> calls.receive(null, peer, 0));
      expectFailure(
          world, kind, "sendReceive", () -> calls.sendReceive(null, peer, 0, DATA, peer, 0));
    }
    expectFailure(world, kind, "createWindow", () -> world.createWindow(null));
    Span one = Span.of(new int[1]);
    try (Window window = world.allocateWindow(INT, 1);
        Epoch _ = window.lockShared(peer)) {
      // The first accumulate opens the fast path for the later ones.
      window.accumulate(one, peer, 0, Op.SUM);
      expectFailure(world, kind, "put", () -> window.put(null, peer, 0));
      expectFailure(world, kind, "get", () -> window.get(null, peer, 0));
      expectFailure(world, kind, "get", () -> window.async().get(null, peer, 0));
      expectFailure(world, kind, "accumulate", () -> window.accumulate(null, peer, 0, Op.SUM));
      expectFailure(
          world, kind, "getAccumulate", () -> window.getAccumulate(one, null, peer, 0, Op.SUM));
      expectFailure(world, kind, "fetchAndOp", () -> window.fetchAndOp(one, null, peer, 0, Op.SUM));
      expectFailure(
          world, kind, "compareAndSwap", () -> window.compareAndSwap(null, one, one, peer, 0));
    }
    expectUsable(world);
  }

  @Case
  static void source(Communicator world) {
    int peer = 1 - world.rank();
    Span in = Span.of(new int[4]);
    for (int bad : new int[] {2, 99, -3}) {
      ErrorKind kind = ErrorKind.RANK;
      expectFailure(world, kind, "receive", () -> world.receive(in, bad, 0), bad);
      expectFailure(world, kind, "probe", () -> world.probe(bad, 0), bad);
      expectFailure(world, kind, "tryProbe", () -> world.tryProbe(bad, 0, new Status()), bad);
      expectFailure(world, kind, "matchedProbe", () -> world.matchedProbe(bad, 0), bad);
      expectFailure(world, kind, "tryMatchedProbe", () -> world.tryMatchedProbe(bad, 0), bad);
      expectFailure(
          world, kind, "sendReceive", () -> world.sendReceive(DATA, peer, 0, in, bad, 0), bad);
      expectFailure(
          world, kind, "sendReceiveReplace", () -> world.sendReceiveReplace(in, peer, 0, bad, 0));
      for (Operations<?> calls : requests(world)) {
        expectFailure(world, kind, "receive", () -> calls.receive(in, bad, 0), bad);
        expectFailure(
            world, kind, "sendReceive", () -> calls.sendReceive(DATA, peer, 0, in, bad, 0), bad);
      }
    }
    expectUsable(world);
  }

  @Case
  static void tag(Communicator world) {
    int peer = 1 - world.rank();
    Span in = Span.of(new int[4]);
    ErrorKind kind = ErrorKind.TAG;
    expectFailure(world, kind, "send", () -> world.send(DATA, peer, ANY_TAG));
    for (int bad : new int[] {-2, Integer.MIN_VALUE}) {
      expectFailure(world, kind, "send", () -> world.send(DATA, peer, bad), bad);
      expectFailure(world, kind, "send", () -> world.send(DATA, NULL_RANK, bad), bad);
      expectFailure(world, kind, "receive", () -> world.receive(in, peer, bad), bad);
      expectFailure(world, kind, "probe", () -> world.probe(peer, bad), bad);
      expectFailure(
          world, kind, "sendReceive", () -> world.sendReceive(DATA, peer, 0, in, peer, bad), bad);
      expectFailure(
          world, kind, "sendReceive", () -> world.sendReceive(DATA, peer, bad, in, peer, ANY_TAG));
      for (Operations<?> calls : requests(world)) {
        expectFailure(world, kind, "send", () -> calls.send(DATA, peer, bad), bad);
        expectFailure(world, kind, "receive", () -> calls.receive(in, peer, bad), bad);
      }
    }
    expectUsable(world);
  }

  /** Only one rank errs, so a refused call must not count as one of its collectives. */
  @Case(ranks = 3)
  static void root(Communicator world) {
    for (int bad : world.rank() == 1 ? new int[] {3, 99, -1, -2} : new int[0]) {
      expectFailure(world, ErrorKind.ROOT, "broadcast", () -> world.broadcast(DATA, bad), bad);
      for (Operations<?> calls : requests(world)) {
        expectFailure(world, ErrorKind.ROOT, "broadcast", () -> calls.broadcast(DATA, bad), bad);
      }
    }
    expectUsable(world);
  }

  @Case(ranks = {1, 2})
  static void opThatDoesNotFitTheType(Communicator world, Buffers buffers) {
    for (Datatype element : Buffers.ELEMENTS) {
      Span span = buffers.region(Storage.ARRAY, element, Layout.CONTIGUOUS, 4).span();
      for (Op op : Op.values()) {
        if (world.rank() == 0 && !ReductionModel.isDefined(op, element)) {
          expectFailure(
              world, ErrorKind.OP, "allReduce", () -> world.allReduce(span, op), op, element);
          for (Operations<?> calls : requests(world)) {
            expectFailure(world, ErrorKind.OP, "allReduce", () -> calls.allReduce(span, op), op);
          }
        }
      }
    }
    expectFailure(
        world,
        ErrorKind.OP,
        "allReduce(Double)?",
        () -> world.allReduceDouble(1, Op.BITWISE_OR),
        Op.BITWISE_OR);
    Span mixed = Span.of(new byte[16], 0, Datatype.DOUBLE_INT, 1);
    expectFailure(world, ErrorKind.OP, "allReduce", () -> world.allReduce(mixed, Op.SUM), Op.SUM);
    expectUsable(world);
  }

  @Case
  static void reductionBuffersThatDisagree(Communicator world) {
    Span shorter = Span.of(new int[3]);
    Span floats = Span.of(new float[4]);
    expectFailure(
        world, ErrorKind.COUNT, "allReduce", () -> world.allReduce(DATA, shorter, Op.SUM), 4, 3);
    expectFailure(
        world,
        ErrorKind.TYPE,
        "allReduce",
        () -> world.allReduce(DATA, floats, Op.SUM),
        INT,
        FLOAT);
    expectUsable(world);
  }

  @Case(ranks = 1)
  static void packingPastTheEnd(Communicator world) {
    byte[] bytes = new byte[30];
    Span packed = Span.of(bytes, 0, 20);
    int[] values = {1, 2, 3, 4};
    for (long position : new long[] {5, 21, -1, Long.MAX_VALUE}) {
      assertThatThrownBy(() -> world.pack(Span.of(values), packed, position))
          .isInstanceOf(MpiException.class)
          .hasMessageContaining("position=" + position);
      assertThatThrownBy(() -> world.unpack(packed, position, Span.of(values)))
          .isInstanceOf(MpiException.class)
          .hasMessageContaining("position=" + position);
    }
    expectFailure(world, ErrorKind.TYPE, "pack", () -> world.pack(DATA, Span.of(new int[9]), 0));
    assertThat(bytes).containsOnly(0);
    assertThat(values).containsExactly(1, 2, 3, 4);
  }

  @Case
  static void messageReceivedTwice(Communicator world) {
    world.send(Span.of(new int[] {1}), 1 - world.rank(), 7);
    world.send(Span.of(new int[] {2}), 1 - world.rank(), 7);
    int[] value = new int[1];
    Message message = world.matchedProbe(ANY_SOURCE, 7);
    message.receive(Span.of(value));
    expectFailure(world, ErrorKind.REQUEST, "receive", () -> message.receive(Span.of(value)));
    assertThat(value).containsExactly(1);
    world.receive(Span.of(value), ANY_SOURCE, 7);
    assertThat(value).containsExactly(2);
  }
}
