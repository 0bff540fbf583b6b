package io.verbena.conformance;

import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.INT;
import static io.verbena.conformance.Checks.expectStatus;

import io.verbena.Communicator;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Messages on both sides of every protocol threshold. */
final class SizeCases {
  /** The sender's and the receiver's layouts. */
  enum Gaps {
    AT_SENDER(Layout.STRIDED, Layout.CONTIGUOUS),
    AT_RECEIVER(Layout.CONTIGUOUS, Layout.STRIDED),
    AT_BOTH(Layout.BLOCKS, Layout.STRIDED);

    final Layout sent;
    final Layout received;

    Gaps(Layout sent, Layout received) {
      this.sent = sent;
      this.received = received;
    }
  }

  private SizeCases() {}

  @Case
  static void contiguous(Communicator world, Buffers buffers, Storage.Main from, Storage.Main to) {
    Slab slab = buffers.slab((world.rank() == 0 ? from : to).storage, BYTE, Sizes.SWEEP.getLast());
    int seed = 0;
    for (int bytes : Sizes.SWEEP) {
      for (Arrival arrival : Arrival.values()) {
        arrival.transfer(world, 0, slab.region(Layout.CONTIGUOUS, bytes), seed++);
      }
    }
  }

  /** Neighbouring counts take turns at the orders of arrival, once they cost time. */
  @Case
  static void strided(
      Communicator world, Buffers buffers, Storage.Main from, Storage.Main to, Gaps gaps) {
    List<Integer> counts = Sizes.sweepCounts(DOUBLE);
    Layout layout = world.rank() == 0 ? gaps.sent : gaps.received;
    Slab slab =
        buffers.slab(
            (world.rank() == 0 ? from : to).storage, DOUBLE, layout.extent(counts.getLast()));
    int seed = 0;
    for (int count : counts) {
      for (int turn = count <= 8200 ? 3 : 1; turn > 0; turn--) {
        Arrival.number(seed).transfer(world, 0, slab.region(layout, count), seed++);
      }
    }
  }

  @Case(flags = {"--eager-limit 1", "--eager-limit 1m"})
  static void withExtremeEagerLimits(Communicator world, Buffers buffers, Arrival arrival) {
    List<Slab> slabs = new ArrayList<>();
    for (Storage.Main main : Storage.Main.values()) {
      slabs.add(buffers.slab(main.storage, BYTE, 2 * Sizes.SWEEP.getLast()));
    }
    Random random = new Random(world.rank());
    for (int bytes : Sizes.SWEEP) {
      Layout layout = bytes < 2 << 20 && random.nextInt(4) == 0 ? Layout.BLOCKS : Layout.CONTIGUOUS;
      arrival.transfer(world, 0, slabs.get(random.nextInt(3)).region(layout, bytes), bytes % 9973);
    }
  }

  /** Strict turns, in which a reply may reuse the place of the message that it answers. */
  @Case
  static void pingPong(Communicator world, Buffers buffers, Storage.Main main) {
    Slab slab = buffers.slab(main.storage, BYTE, 130);
    int peer = 1 - world.rank();
    Status status = new Status();
    for (int turn = 0; turn < Effort.rounds(4000); turn++) {
      Region region = slab.region(Layout.CONTIGUOUS, turn / 7 % 131);
      if (turn % 2 == world.rank()) {
        world.send(region.fill(turn).span(), peer, turn);
      } else {
        world.receive(region.clear().span(), peer, ANY_TAG, status);
        expectStatus(status, peer, turn, region.bytes());
        region.expect(turn);
      }
    }
  }

  @Case(ranks = 1)
  static void toSelf(Communicator world, Buffers buffers, Storage.Main from, Storage.Main to) {
    Slab out = buffers.slab(from.storage, BYTE, Sizes.SWEEP.getLast());
    Slab in = buffers.slab(to.storage, BYTE, Sizes.SWEEP.getLast());
    int seed = 0;
    for (int bytes : Sizes.SWEEP) {
      Span data = out.region(Layout.CONTIGUOUS, bytes).fill(++seed).span();
      Region region = in.region(Layout.CONTIGUOUS, bytes).clear();
      Request receive = world.async().receive(region.span(), 0, 1);
      world.send(data, 0, 1);
      expectStatus(receive.await(), 0, 1, bytes);
      region.expect(seed);

      Request send = world.async().send(data, 0, 2);
      expectStatus(world.receive(region.clear().span(), 0, 2, new Status()), 0, 2, bytes);
      send.await();
      region.expect(seed);
    }
  }

  @Case
  static void toSelfWithGaps(Communicator world, Buffers buffers, Layout sent) {
    int self = world.rank();
    int seed = 0;
    for (Layout received : Layout.values()) {
      for (int bytes : Sizes.FEW) {
        Region out = buffers.region(Storage.Main.number(++seed), INT, sent, bytes / 4).fill(seed);
        Region in = buffers.region(Storage.Main.number(seed / 3), INT, received, bytes / 4);
        world.sendReceive(out.span(), self, 0, in.span(), self, 0);
        in.expect(seed);
      }
    }
  }
}
