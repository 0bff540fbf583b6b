package io.verbena.conformance;

import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectRefusal;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Operations on a confined arena advance while its thread is away, and no other thread touches it.
 */
final class ConfinedCases {
  private ConfinedCases() {}

  @Case
  static void transfersAdvanceWhileTheOwnerComputes(
      Communicator world, Buffers buffers, Storage.Main other) throws IOException {
    for (Layout layout : List.of(Layout.CONTIGUOUS, Layout.STRIDED)) {
      for (int count : new int[] {1, 3000, 300_000}) {
        Storage storage = world.rank() == 0 ? Storage.CONFINED_SEGMENT : other.storage;
        Region out = buffers.region(storage, LONG, layout, count).fill(world.rank());
        Region in = buffers.region(storage, LONG, layout, count);
        Signal through = Signal.open(world);
        if (world.rank() == 0) {
          Request receive = world.async().receive(in.span(), 1, 0);
          Request send = world.async().send(out.span(), 1, 0);
          through.await();
          Request.waitAll(receive, send);
        } else {
          world.send(out.span(), 0, 0, SendMode.SYNCHRONOUS);
          world.receive(in.span(), 0, 0);
          through.raise();
        }
        in.expect(1 - world.rank());
      }
    }
  }

  @Case(ranks = 3)
  static void persistentCollectivesAdvanceToo(Communicator world) throws IOException {
    int count = 100_000;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment shared = arena.allocate(JAVA_LONG, count);
      MemorySegment summed = arena.allocate(JAVA_LONG, count);
      PersistentRequest broadcast = world.persistent().broadcast(Span.of(shared, LONG), 1);
      PersistentRequest sum = world.persistent().allReduce(Span.of(summed, LONG), Op.SUM);
      for (int turn = 0; turn < world.size(); turn++) {
        long[] values = LongStream.range(turn, turn + count).toArray();
        shared.fill((byte) 0);
        summed.copyFrom(MemorySegment.ofArray(values));
        if (world.rank() == 1) {
          shared.copyFrom(summed);
        }
        Signal through = Signal.open(world);
        PersistentRequest.startAll(broadcast, sum);
        if (world.rank() == turn) {
          through.await();
        }
        Request.waitAll(broadcast, sum);
        if (world.rank() == (turn + 1) % world.size()) {
          through.raise();
        }
        assertThat(shared.mismatch(MemorySegment.ofArray(values))).isEqualTo(-1);
        long[] sums = LongStream.of(values).map(value -> 3 * value).toArray();
        assertThat(summed.mismatch(MemorySegment.ofArray(sums))).isEqualTo(-1);
      }
    }
  }

  @Case
  static void onlyTheOwnerCanTakeAReceive(Communicator world) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment value = arena.allocate(JAVA_LONG);
      Request receive = world.async().receive(Span.of(value, LONG), 1 - world.rank(), 0);
      world.send(Span.of(new long[] {7}), 1 - world.rank(), 0);
      expectRefusal(ErrorKind.BUFFER, receive::toFuture, "confined");
      Workers.run(
          Workers.Kind.PLATFORM,
          1,
          _ -> expectRefusal(ErrorKind.BUFFER, receive::await, "confined"));
      assertThat(receive.isActive()).isTrue();
      assertThat(receive.isDone()).isTrue();
      assertThat(value.get(JAVA_LONG, 0)).isEqualTo(7);
      assertThat(receive.await().bytes()).isEqualTo(8);
    }
  }
}
