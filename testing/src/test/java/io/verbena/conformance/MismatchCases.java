package io.verbena.conformance;

import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.INT;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A message that does not fit its receive is consumed, touches nothing, and fails the receive. */
final class MismatchCases {
  private MismatchCases() {}

  @Case
  static void errorReadsAsDocumented(Communicator world) {
    if (world.rank() == 0) {
      world.send(Span.of(new int[10]), 1, 7);
      return;
    }
    assertThatThrownBy(() -> world.receive(Span.of(new int[5]), 0, 7))
        .hasMessageMatching(
            "rank 1: receive\\(source=0, tag=7\\) at MismatchCases.java:\\d+: "
                + "the message has 10 INT, but the buffer holds 5");
  }

  @Case(flags = {"", "--eager-limit 1"})
  static void bufferTooSmall(Communicator world, Buffers buffers, Storage.Main main, Form form) {
    for (int count : new int[] {10, 251, 5002, 600_001}) {
      Region out = buffers.region(main.storage, INT, Layout.CONTIGUOUS, count);
      for (int room : new int[] {0, count / 2, count - 1}) {
        Region in = buffers.region(main.storage, INT, Layout.CONTIGUOUS, room);
        refuse(world, form, out, in, ErrorKind.TRUNCATE, count + " INT", room);
      }
    }
    expectUsable(world);
  }

  @Case(flags = {"", "--eager-limit 1"})
  static void doubleSentAndIntReceived(
      Communicator world, Buffers buffers, Storage.Main main, Form form) {
    for (int count : new int[] {1, 251, 5002, 300_001}) {
      Region out = buffers.region(main.storage, DOUBLE, Layout.CONTIGUOUS, count);
      Region in = buffers.region(main.storage, INT, Layout.BLOCKS, 2 * count);
      refuse(world, form, out, in, ErrorKind.TYPE, DOUBLE, INT);
    }
    expectUsable(world);
  }

  @Case
  static void everyElementDiffersFromEveryOther(Communicator world, Buffers buffers) {
    List<Datatype> typed = Buffers.ELEMENTS.subList(1, Buffers.ELEMENTS.size());
    for (Datatype sent : typed) {
      for (Datatype wanted : typed) {
        if (!sent.equals(wanted)) {
          Region out = buffers.region(Storage.ARRAY, sent, Layout.CONTIGUOUS, 1);
          Region in = buffers.region(Storage.ARRAY, wanted, Layout.CONTIGUOUS, 8);
          refuse(world, Form.BLOCKING, out, in, ErrorKind.TYPE, sent, wanted);
        }
      }
    }
  }

  /** The first element decides here: an INT must not become half of a DOUBLE. */
  @Case
  static void structThatBeginsWithAnotherElement(Communicator world) {
    Datatype intThenDouble =
        Datatype.struct(new long[] {1, 1}, new long[] {0, 8}, new Datatype[] {INT, DOUBLE});
    for (Datatype sent : List.of(INT, intThenDouble)) {
      if (world.rank() == 0) {
        world.send(Span.of(Payload.bytes(1, 16), 0, sent, 1), 1, 7);
      } else {
        byte[] bytes = new byte[16];
        Span buffer = Span.of(bytes, 0, Datatype.DOUBLE_INT, 1);
        expectFailure(
            world,
            ErrorKind.TYPE,
            "receive",
            () -> world.receive(buffer, 0, 7),
            sent.equals(INT) ? "1 INT" : "12 bytes of mixed elements",
            "DOUBLE_INT");
        assertThat(bytes).containsOnly(0);
      }
    }
  }

  /** A header has room for eight bits of a fingerprint, so these two differ only behind it. */
  @Case(flags = {"", "--eager-limit 1"})
  static void mixedTypesThatAHeaderCannotTellApart(Communicator world) {
    for (int count : new int[] {1, 3, 40}) {
      List<Span> twins = lookAlikes(count);
      Span own = twins.get(world.rank());
      for (SendMode mode : List.of(SendMode.STANDARD, SendMode.SYNCHRONOUS, SendMode.BUFFERED)) {
        if (world.rank() == 0) {
          world.send(own, 1, 7, mode);
          world.send(own, 1, 7, mode);
          world.send(own, 1, 7, mode);
        } else {
          expectFailure(world, ErrorKind.TYPE, "receive", () -> world.receive(own, 0, 7), "mixed");
          world.probe(0, 7);
          expectFailure(world, ErrorKind.TYPE, "receive", () -> world.receive(own, 0, 7), "mixed");
          world.receive(twins.getFirst(), 0, 7);
        }
      }
      try (Communicator copy = world.duplicate()) {
        Throwable failure = catchThrowable(() -> copy.broadcast(own, 0));
        if (world.rank() == 1) {
          assertThat(failure).isInstanceOf(MpiException.class).hasMessageContaining("mixed");
        }
      }
    }
  }

  /** Two runs of so many items, each of ints with one float among them. */
  private static List<Span> lookAlikes(int count) {
    int length = 300;
    Map<Integer, Span> byLowBits = new HashMap<>();
    for (int place = 1; ; place++) {
      Datatype type =
          Datatype.struct(
              new long[] {place, 1, length - place - 1},
              new long[] {0, 4L * place, 4L * place + 4},
              new Datatype[] {INT, Datatype.FLOAT, INT});
      Span span = Span.of(new byte[4 * length * count], 0, type, count);
      Span twin = byLowBits.put(span.fingerprint() & 0xff, span);
      if (twin != null) {
        return List.of(twin, span);
      }
    }
  }

  /** Sends twice: once to a receiver that is probably waiting, and once ahead of it. */
  private static void refuse(
      Communicator world, Form form, Region out, Region in, ErrorKind kind, Object... values) {
    world.barrier();
    if (world.rank() == 0) {
      world.send(out.fill(1).span(), 1, 7);
      world.send(out.span(), 1, 7, SendMode.SYNCHRONOUS);
      return;
    }
    for (int turn = 0; turn < 2; turn++) {
      if (turn == 1) {
        world.probe(0, 7);
      }
      ThrowingCallable receive =
          switch (form) {
            case BLOCKING -> () -> world.receive(in.span(), 0, 7);
            case ASYNC -> () -> world.async().receive(in.span(), 0, 7).await();
            case PERSISTENT ->
                () -> Start.PERSISTENT.of(world, calls -> calls.receive(in.span(), 0, 7)).await();
          };
      assertThat(expectFailure(world, kind, "receive", receive, values))
          .hasMessageContaining("source=0, tag=7");
      in.expectClear();
    }
  }

  @Case(ranks = {1, 2})
  static void inSendReceiveAndMatchedReceive(Communicator world, Buffers buffers) {
    int peer = world.size() - 1 - world.rank();
    ErrorKind kind = ErrorKind.TRUNCATE;
    for (int bytes : new int[] {24, Sizes.LARGE}) {
      Span data = buffers.bytes(bytes).fill(1).span();
      Region in = buffers.bytes(bytes - 1);
      Span buffer = in.span();
      expectFailure(
          world,
          kind,
          "sendReceive",
          () -> world.sendReceive(data, peer, 0, buffer, peer, 0),
          bytes);
      expectFailure(
          world,
          kind,
          "sendReceive",
          () -> world.async().sendReceive(data, peer, 0, buffer, peer, 0).await(),
          bytes);
      Request send = world.async().send(data, peer, 0);
      expectFailure(
          world, kind, "receive", () -> world.matchedProbe(peer, 0).receive(buffer), bytes);
      send.await();
      in.expectClear();
    }
    expectUsable(world);
  }

  /** Rank 1 expects more, less, or another type than the root sends. */
  @Case
  static void inBroadcast(Communicator world) {
    for (int count : new int[] {4, 200_000}) {
      for (Span wrong :
          List.of(
              Span.of(new int[count + 1]),
              Span.of(new int[count - 1]),
              Span.of(new float[count]))) {
        if (world.rank() == 0) {
          // Whether the root notices too depends on the algorithm.
          Throwable noticed = catchThrowable(() -> world.broadcast(Span.of(new int[count]), 0));
          if (noticed != null) {
            assertThat(noticed).isInstanceOf(MpiException.class).hasMessageContaining("rank 1");
          }
        } else {
          assertThatThrownBy(() -> world.broadcast(wrong, 0))
              .isInstanceOf(MpiException.class)
              .hasMessageContainingAll("rank 1: broadcast(", "MismatchCases.java");
        }
        expectUsable(world);
      }
    }
  }
}
