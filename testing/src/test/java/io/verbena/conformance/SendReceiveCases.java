package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectStatus;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import java.util.List;

/** Send-receive and its replace form, and the null rank. */
final class SendReceiveCases {
  private SendReceiveCases() {}

  @Case(ranks = {1, 2, 3})
  static void shiftsAroundARing(Communicator world, Buffers buffers, Form form) {
    int rank = world.rank();
    int right = (rank + 1) % world.size();
    int left = (rank + world.size() - 1) % world.size();
    int turn = rank;
    for (int bytes : Sizes.FEW_AND_LARGE) {
      Region out = buffers.region(Storage.Main.number(turn++), INT, Layout.CONTIGUOUS, bytes / 4);
      Region in = buffers.region(Storage.Main.number(turn / 2), INT, Layout.BLOCKS, bytes / 4 + 2);
      out.fill(bytes + rank);
      Status status = form.sendReceive(world, out.span(), right, rank, in.span(), left, ANY_TAG);
      expectStatus(status, left, left, bytes);
      in.expectFirst(bytes / 4, bytes + left);
      out.expect(bytes + rank);
    }
  }

  @Case(ranks = {1, 2, 3})
  static void replacesAroundARing(Communicator world, Buffers buffers, Form form) {
    int rank = world.rank();
    int right = (rank + 1) % world.size();
    int left = (rank + world.size() - 1) % world.size();
    int turn = rank;
    for (int bytes : Sizes.FEW_AND_LARGE) {
      for (Layout layout : List.of(Layout.CONTIGUOUS, Layout.STRIDED)) {
        int tag = bytes + layout.extent(2);
        Region region = buffers.region(Storage.Main.number(turn++), LONG, layout, bytes / 8);
        region.fill(tag + rank);
        Status status = form.sendReceiveReplace(world, region.span(), right, tag, ANY_SOURCE, tag);
        expectStatus(status, left, tag, bytes);
        region.expect(tag + left);
      }
    }
  }

  @Case
  static void pairsWithPlainCalls(Communicator world, Form form) {
    int[] buffer = {1, 2, 3};
    if (world.rank() == 0) {
      expectStatus(form.sendReceiveReplace(world, Span.of(buffer), 1, 5, 1, 6), 1, 6, 4);
      assertThat(buffer).containsExactly(9, 2, 3);
    } else {
      world.send(Span.of(new int[] {9}), 0, 6, SendMode.SYNCHRONOUS);
      int[] received = new int[3];
      world.receive(Span.of(received), 0, 5);
      assertThat(received).containsExactly(1, 2, 3);
    }
  }

  @Case
  static void requestWaitsForBothHalves(Communicator world, Buffers buffers, Start start) {
    Region large = buffers.bytes(Sizes.LARGE);
    if (world.rank() == 0) {
      Span data = large.fill(1).span();
      Request both = start.of(world, calls -> calls.sendReceive(data, 1, 1, Span.empty(), 1, 2));
      world.barrier();
      assertThat(both.test()).isFalse();
      world.barrier();
      expectStatus(both.await(), 1, 2, 0);
    } else {
      world.send(Span.empty(), 0, 2, SendMode.SYNCHRONOUS);
      world.barrier();
      world.barrier();
      world.receive(large.span(), 0, 1);
      large.expect(1);
    }
  }

  @Case(ranks = {1, 3})
  static void shiftsAlongALineThatEndsInNullRanks(Communicator world, Form form) {
    int rank = world.rank();
    int right = rank == world.size() - 1 ? NULL_RANK : rank + 1;
    int left = rank == 0 ? NULL_RANK : rank - 1;
    int[] own = {rank + 10};
    int[] received = {-1};
    Status status = form.sendReceive(world, Span.of(own), right, 4, Span.of(received), left, 4);
    expectStatus(status, left, rank == 0 ? ANY_TAG : 4, rank == 0 ? 0 : 4);
    assertThat(received).containsExactly(rank == 0 ? -1 : rank + 9);
    form.sendReceiveReplace(world, Span.of(own), right, 4, left, 4);
    assertThat(own).containsExactly(rank == 0 ? 10 : rank + 9);
  }

  @Case
  static void nullRankMovesNothing(Communicator world, Buffers buffers, Form form) {
    Region region = buffers.bytes(Sizes.LARGE);
    for (SendMode mode : SendMode.values()) {
      form.send(world, region.span(), NULL_RANK, 1, mode);
    }
    expectStatus(form.receive(world, region.span(), NULL_RANK, 1), NULL_RANK, ANY_TAG, 0);
    region.expectClear();
    expectUsable(world);
  }
}
