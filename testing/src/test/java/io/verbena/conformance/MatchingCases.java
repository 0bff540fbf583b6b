package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.INT;
import static io.verbena.conformance.Checks.expectStatus;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.Window;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Which receive gets which message. */
final class MatchingCases {
  private MatchingCases() {}

  @Case
  static void tagsSelectAmongWaitingMessages(Communicator world) {
    int[] tags = {0, 1, 255, 256, 32_767, 65_536, 1 << 24, Integer.MAX_VALUE};
    for (int i = 0; i < tags.length; i++) {
      if (world.rank() == 0) {
        world.send(Span.of(new int[] {tags[i]}), 1, tags[i]);
      } else {
        int tag = tags[tags.length - 1 - i];
        int[] value = {-1};
        expectStatus(world.receive(Span.of(value), 0, tag, new Status()), 0, tag, 4);
        assertThat(value).containsExactly(tag);
      }
    }
  }

  @Case
  static void tagsSelectAmongThousandsOfReceives(Communicator world) {
    int[] values = new int[4096];
    Request[] receives = new Request[values.length];
    for (int tag = 0; world.rank() == 1 && tag < values.length; tag++) {
      receives[tag] = world.async().receive(Span.of(values, tag, 1), 0, tag);
    }
    world.barrier();
    if (world.rank() == 0) {
      for (int tag = values.length - 1; tag >= 0; tag--) {
        world.send(Span.of(new int[] {~tag}), 1, tag);
      }
    } else {
      Request.waitAll(receives);
      assertThat(values).isEqualTo(IntStream.range(0, values.length).map(tag -> ~tag).toArray());
    }
  }

  @Case(ranks = 4)
  static void sourcesSelectAmongWaitingMessages(Communicator world) {
    world.send(Span.of(new int[] {world.rank()}), 0, 7);
    world.barrier();
    for (int source = 3; world.rank() == 0 && source >= 0; source--) {
      int[] value = {-1};
      expectStatus(world.receive(Span.of(value), source, 7, new Status()), source, 7, 4);
      assertThat(value).containsExactly(source);
    }
  }

  @Case(ranks = 4)
  static void wildcardReceivesTellTheirSources(Communicator world, Buffers buffers, Start start) {
    for (int unit : new int[] {4, 4000, 200_000}) {
      if (world.rank() > 0) {
        world.send(buffers.bytes(unit * world.rank()).fill(world.rank()).span(), 0, world.rank());
      } else {
        Map<Request, Region> receives = new LinkedHashMap<>();
        for (int i = 0; i < 3; i++) {
          Region in = buffers.bytes(3 * unit);
          receives.put(start.of(world, calls -> calls.receive(in.span(), ANY_SOURCE, ANY_TAG)), in);
        }
        List<Integer> sources = new ArrayList<>();
        receives.forEach(
            (request, in) -> {
              int source = request.await().source();
              expectStatus(request.status(), source, source, (long) unit * source);
              in.expectFirst(unit * source, source);
              sources.add(source);
            });
        assertThat(sources).containsExactlyInAnyOrder(1, 2, 3);
      }
      world.barrier();
    }
  }

  /** The last receive blocks, and must queue behind the requests like any other. */
  @Case
  static void earliestMatchingReceiveWins(Communicator world) {
    int[][] patterns = {{0, 5}, {ANY_SOURCE, 5}, {0, ANY_TAG}, {ANY_SOURCE, ANY_TAG}};
    for (int first = 0; first < patterns.length; first++) {
      int[] values = new int[9];
      Request[] receives = new Request[8];
      for (int i = 0; world.rank() == 1 && i < 8; i++) {
        int[] pattern = patterns[(first + i) % 4];
        receives[i] = world.async().receive(Span.of(values, i, 1), pattern[0], pattern[1]);
      }
      world.barrier();
      if (world.rank() == 0) {
        IntStream.rangeClosed(1, 9).forEach(value -> world.send(Span.of(new int[] {value}), 1, 5));
      } else {
        world.receive(Span.of(values, 8, 1), 0, 5);
        Request.waitAll(receives);
        assertThat(values).containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9);
      }
    }
  }

  @Case(ranks = 3)
  static void wildcardsIgnoreCollectivesAndWindows(Communicator world) {
    int[] value = {-1};
    Request wildcard = world.async().receive(Span.of(value), ANY_SOURCE, ANY_TAG);
    world.broadcast(Span.of(new int[100_000]), 1);
    assertThat(world.allReduceLong(1, Op.SUM)).isEqualTo(3);
    try (Window window = world.allocateWindow(INT, 1)) {
      window.fence();
      window.put(Span.of(new int[1]), (world.rank() + 1) % 3, 0);
      window.fence();
    }
    assertThat(wildcard.test()).isFalse();
    world.barrier();
    world.send(Span.of(new int[] {42}), (world.rank() + 1) % 3, 0);
    expectStatus(wildcard.await(), (world.rank() + 2) % 3, 0, 4);
    assertThat(value).containsExactly(42);
  }

  /** The receiver stays away until the sender has filled every queue, and then some. */
  @Case(flags = {"", "--eager-limit 1", "--eager-limit 1m"})
  static void thousandsOfMixedSendsNeverOvertake(Communicator world) throws IOException {
    Signal queued = Signal.open(world);
    Random random = new Random(3);
    List<Request> sends = new ArrayList<>();
    byte[] buffer = new byte[300_000];
    if (world.rank() == 1) {
      queued.await();
    }
    int queuedFirst = Effort.rounds(4000);
    for (int i = 0; i < Effort.rounds(6000); i++) {
      int length = random.nextInt(i % 100 == 0 ? buffer.length : i % 3 == 0 ? 6000 : 40);
      int tag = random.nextInt(3);
      int choice = random.nextInt(12);
      if (world.rank() == 1) {
        int source = choice % 2 == 0 ? 0 : ANY_SOURCE;
        Status status = new Status();
        world.receive(Span.of(buffer), source, choice < 6 ? tag : ANY_TAG, status);
        expectStatus(status, 0, tag, length);
        Payload.expect(buffer, i, length);
        continue;
      }
      Span data = Span.of(Payload.bytes(i, length));
      SendMode mode =
          switch (choice) {
            case 0, 7 -> SendMode.SYNCHRONOUS;
            case 1, 8 -> SendMode.BUFFERED;
            default -> SendMode.STANDARD;
          };
      if (i > queuedFirst && i % 50 == 1) {
        world.send(data, 1, tag, mode);
      } else {
        sends.add(world.async().send(data, 1, tag, mode));
      }
      if (i == queuedFirst) {
        queued.raise();
      }
    }
    Request.waitAll(sends);
  }

  @Case
  static void largeMessagesAreTakenInAnyOrder(Communicator world, Buffers buffers) {
    int peer = 1 - world.rank();
    Request[] requests = new Request[80];
    Region[] received = new Region[40];
    for (int tag = 0; tag < 40; tag++) {
      Region out = buffers.region(Storage.Main.number(tag), BYTE, Layout.CONTIGUOUS, 150_000 + tag);
      requests[tag] = world.async().send(out.fill(tag).span(), peer, tag);
    }
    for (int i = 0; i < 40; i++) {
      int tag = i * 17 % 40;
      received[tag] =
          buffers.region(Storage.Main.number(tag / 3), BYTE, Layout.CONTIGUOUS, 150_000 + tag);
      requests[40 + tag] = world.async().receive(received[tag].span(), peer, tag);
    }
    Request.waitAll(requests);
    for (int tag = 0; tag < 40; tag++) {
      received[tag].expect(tag);
    }
  }
}
