package io.verbena.conformance;

import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectStatus;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Operations;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Operations advance while the program computes. A rank starts one, and then makes no call until
 * its peers have signalled that they are through.
 */
final class ProgressCases {
  private ProgressCases() {}

  @Case
  static void largeSend(Communicator world, Buffers buffers, Storage.Main main) throws IOException {
    for (Layout layout : List.of(Layout.CONTIGUOUS, Layout.STRIDED)) {
      Region region = buffers.region(main.storage, LONG, layout, Effort.rounds(1_000_000));
      Signal received = Signal.open(world);
      if (world.rank() == 0) {
        Request send = world.async().send(region.fill(1).span(), 1, 0);
        received.await();
        send.await();
      } else {
        world.receive(region.span(), 0, 0);
        received.raise();
        region.expect(1);
      }
    }
  }

  @Case
  static void largeReceive(Communicator world, Buffers buffers, Storage.Main main)
      throws IOException {
    for (Layout layout : List.of(Layout.CONTIGUOUS, Layout.STRIDED)) {
      Region region = buffers.region(main.storage, LONG, layout, Effort.rounds(1_000_000));
      Signal sent = Signal.open(world);
      if (world.rank() == 0) {
        world.send(region.fill(1).span(), 1, 0, SendMode.SYNCHRONOUS);
        sent.raise();
      } else {
        Request receive = world.async().receive(region.span(), 0, 0);
        sent.await();
        receive.await();
        region.expect(1);
      }
    }
  }

  @Case
  static void bufferedSend(Communicator world, Buffers buffers) throws IOException {
    Region region = buffers.bytes(Sizes.LARGE);
    Signal received = Signal.open(world);
    if (world.rank() == 0) {
      world.send(region.fill(1).span(), 1, 0, SendMode.BUFFERED);
      received.await();
    } else {
      world.receive(region.span(), 0, 0);
      received.raise();
      region.expect(1);
    }
  }

  /** A transport may hold small sends back to batch them, but not until the next call. */
  @Case
  static void burstOfSmallSends(Communicator world, Start start) throws IOException {
    for (int burst : new int[] {1, 2, 64, Effort.rounds(20_000)}) {
      int[] values = IntStream.range(0, burst).toArray();
      Signal received = Signal.open(world);
      if (world.rank() == 0) {
        Request[] sends = new Request[burst];
        Arrays.setAll(
            sends, i -> start.of(world, calls -> calls.send(Span.of(values, i, 1), 1, 0)));
        received.await();
        Request.waitAll(sends);
      } else {
        int[] buffer = new int[burst];
        for (int i = 0; i < burst; i++) {
          world.receive(Span.of(buffer, i, 1), 0, 0);
        }
        received.raise();
        assertThat(Arrays.mismatch(buffer, values)).isEqualTo(-1);
      }
    }
  }

  @Case
  static void blockingSendsHaveLeft(Communicator world) throws IOException {
    Signal received = Signal.open(world);
    for (int i = 0; i < 100; i++) {
      if (world.rank() == 0) {
        world.send(Span.of(new int[1]), 1, i);
      } else {
        expectStatus(world.receive(Span.of(new int[1]), 0, ANY_TAG, new Status()), 0, i, 4);
      }
    }
    if (world.rank() == 0) {
      received.await();
    } else {
      received.raise();
    }
  }

  /** Only the last rank waits, so all others must forward and reduce unattended. */
  @Case(ranks = {2, 5})
  static void collectives(Communicator world, Start start) throws IOException {
    for (int count : new int[] {1, 200_000}) {
      long[] sums = new long[count];
      Arrays.fill(sums, world.rank() + 1L);
      byte[] news = world.rank() == 0 ? Payload.bytes(1, count) : new byte[count];
      Signal finished = Signal.open(world);
      Request[] requests = {
        start.of(world, Operations::barrier),
        start.of(world, calls -> calls.broadcast(Span.of(news), 0)),
        start.of(world, calls -> calls.allReduce(Span.of(sums), Op.SUM))
      };
      if (world.rank() == world.size() - 1) {
        Request.waitAll(requests);
        finished.raise();
      } else {
        finished.await();
        Request.waitAll(requests);
      }
      Payload.expect(news, 1, count);
      assertThat(LongStream.of(sums).distinct())
          .containsExactly(world.size() * (world.size() + 1L) / 2);
    }
  }
}
