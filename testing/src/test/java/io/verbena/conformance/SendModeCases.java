package io.verbena.conformance;

import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectStatus;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import java.time.Duration;
import java.util.List;

/** The four send modes, in the three forms. */
final class SendModeCases {
  private SendModeCases() {}

  /** The sender overwrites its buffer as soon as the send is complete. */
  @Case(flags = {"", "--eager-limit 1"})
  static void deliversAndReleasesTheBuffer(
      Communicator world, Buffers buffers, SendMode mode, Form form) {
    int seed = 0;
    for (int bytes : Sizes.FEW_AND_LARGE) {
      for (Layout layout : List.of(Layout.CONTIGUOUS, Layout.BLOCKS)) {
        Region region = buffers.region(Storage.Main.number(++seed), LONG, layout, bytes / 8);
        if (world.rank() == 0) {
          world.barrier();
          form.send(world, region.fill(seed).span(), 1, seed, mode);
          region.clear();
        } else if (mode == SendMode.READY) {
          Request posted = world.async().receive(region.span(), 0, seed);
          world.barrier();
          expectStatus(posted.await(), 0, seed, bytes);
          region.expect(seed);
        } else {
          world.barrier();
          expectStatus(form.receive(world, region.span(), 0, seed), 0, seed, bytes);
          region.expect(seed);
        }
      }
    }
  }

  @Case(ranks = 1)
  static void deliversToSelf(Communicator world, Buffers buffers, SendMode mode, Form form) {
    for (int bytes : Sizes.FEW) {
      Region in = buffers.bytes(bytes);
      Request posted = world.async().receive(in.span(), 0, 3);
      form.send(world, buffers.bytes(bytes).fill(bytes).span(), 0, 3, mode);
      expectStatus(posted.await(), 0, 3, bytes);
      in.expect(bytes);
    }
  }

  @Case(ranks = {1, 2})
  static void smallStandardSendNeedsNoReceive(Communicator world, Form form) {
    int peer = world.size() - 1 - world.rank();
    form.send(world, Span.of(new int[] {world.rank() + 10}), peer, 0, SendMode.STANDARD);
    int[] value = new int[1];
    world.receive(Span.of(value), peer, 0);
    assertThat(value).containsExactly(peer + 10);
  }

  /** A probe sees the message, but does not match it. */
  @Case(ranks = {1, 2})
  static void synchronousRequestWaitsForTheMatch(Communicator world, Buffers buffers, Start start) {
    int peer = world.size() - 1 - world.rank();
    for (int bytes : Sizes.FEW) {
      Span data = buffers.bytes(bytes).fill(bytes).span();
      Request send = start.of(world, calls -> calls.send(data, peer, 1, SendMode.SYNCHRONOUS));
      world.probe(peer, 1);
      world.barrier();
      assertThat(send.await(Duration.ofMillis(2))).isFalse();
      world.barrier();
      Region in = buffers.bytes(bytes);
      world.receive(in.span(), peer, 1);
      send.await();
      in.expect(bytes);
    }
  }

  @Case
  static void blockingSynchronousSendWaitsForTheMatch(Communicator world) throws Exception {
    for (int bytes : new int[] {0, 8, 1000}) {
      Signal receiving = Signal.open(world);
      if (world.rank() == 0) {
        world.send(Span.of(new byte[bytes]), 1, 0, SendMode.SYNCHRONOUS);
        assertThat(receiving.isRaised()).isTrue();
      } else {
        world.probe(0, 0);
        Thread.sleep(10);
        receiving.raise();
        world.receive(Span.of(new byte[bytes]), 0, 0);
      }
    }
  }

  @Case(ranks = {1, 2})
  static void bufferedSendNeedsNoReceive(Communicator world, Buffers buffers, Form form) {
    int peer = world.size() - 1 - world.rank();
    for (int bytes : Sizes.FEW_AND_LARGE) {
      Region out = buffers.region(Storage.Main.number(bytes / 8), INT, Layout.STRIDED, bytes / 4);
      form.send(world, out.fill(bytes).span(), peer, 0, SendMode.BUFFERED);
      out.clear();
    }
    world.barrier();
    for (int bytes : Sizes.FEW_AND_LARGE) {
      Region in = buffers.region(Storage.ARRAY, INT, Layout.CONTIGUOUS, bytes / 4);
      expectStatus(world.receive(in.span(), peer, 0, new Status()), peer, 0, bytes);
      in.expect(bytes);
    }
    world.flushBufferedSends();
  }

  @Case(flags = "--buffer-limit 5m")
  static void bufferedSendsStopAtTheLimitUntilDelivered(Communicator world, Buffers buffers) {
    Region region = buffers.bytes(Sizes.LARGE);
    Span span = region.span();
    for (int round = 0; round < 3; round++) {
      if (world.rank() == 0) {
        world.send(region.fill(1).span(), 1, 1, SendMode.BUFFERED);
        world.send(region.fill(2).span(), 1, 2, SendMode.BUFFERED);
        expectFailure(
            world,
            ErrorKind.NO_MEMORY,
            "send",
            () -> world.send(span, 1, 3, SendMode.BUFFERED),
            Sizes.LARGE,
            5 << 20);
        expectFailure(
            world,
            ErrorKind.NO_MEMORY,
            "send",
            () -> world.async().send(span, 1, 3, SendMode.BUFFERED).await());
        world.barrier();
        world.flushBufferedSends();
      } else {
        world.barrier();
        for (int tag = 1; tag <= 2; tag++) {
          expectStatus(world.receive(span, 0, ANY_TAG, new Status()), 0, tag, Sizes.LARGE);
          region.expect(tag);
        }
      }
    }
    expectUsable(world);
  }
}
