package io.verbena.conformance;

import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.eventually;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Layout.CONTIGUOUS;
import static io.verbena.conformance.Layout.STRIDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Window;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The accesses that give a request. */
final class WindowRequestCases {
  private WindowRequestCases() {}

  /** Buffers are reused and read as soon as a request allows, with no flush for that. */
  @Case
  static void aRequestFreesOrFillsItsBuffers(Communicator world, Buffers buffers, Backing backing) {
    int peer = 1 - world.rank();
    Parts parts = backing.open(world, buffers, INT, 2 * 30_001);
    Window.Async async = parts.window.async();
    long at = parts.at(peer, 0);
    Epoch epoch = parts.window.lockShared(peer);
    int turn = backing.name().length();
    for (int count : new int[] {0, 1, 30_001}) {
      for (boolean typed : new boolean[] {false, true}) {
        Storage storage = Cycle.pick(Storage.values(), ++turn % 7);
        Region out = buffers.region(storage, INT, CONTIGUOUS, count);
        Region in = buffers.region(storage, INT, CONTIGUOUS, count);
        Span data = out.span();
        Span result = in.span();
        Datatype type = STRIDED.datatype(INT, count);

        out.fill(1);
        (typed ? async.put(data, peer, at, type, 1) : async.put(data, peer, at)).await();
        out.fill(2);
        parts.window.flush(peer);
        (typed ? async.get(result, peer, at, type, 1) : async.get(result, peer, at)).await();
        in.expect(1);

        (typed
                ? async.accumulate(data, peer, at, type, 1, Op.REPLACE)
                : async.accumulate(data, peer, at, Op.REPLACE))
            .await();
        out.fill(3);
        (typed
                ? async.getAccumulate(data, result, peer, at, type, 1, Op.REPLACE)
                : async.getAccumulate(data, result, peer, at, Op.REPLACE))
            .await();
        in.expect(2);
        parts.window.flush(peer);
      }
    }
    epoch.close();
    parts.window.close();
  }

  @Case
  static void theyCompleteLikeAnyOther(Communicator world, Buffers buffers, Backing backing) {
    int peer = 1 - world.rank();
    Parts parts = backing.open(world, buffers, LONG, 8);
    IntStream.range(0, 8).forEach(index -> parts.store(index, 10 + index));
    long[] fetched = new long[8];
    Synchronisation.ALL_LOCKS.run(
        world,
        parts.window,
        _ -> {
          Request[] gets = new Request[8];
          Arrays.setAll(
              gets, i -> parts.window.async().get(Span.of(fetched, i, 1), peer, parts.at(peer, i)));
          eventually("tests alone complete a get", gets[0]::test);
          assertThat(gets[0].isActive()).isFalse();
          gets[1].toFuture().join();
          expectFailure(world, ErrorKind.REQUEST, "get", () -> gets[2].cancel(), "cancelled");
          assertThat(gets[2].await().isCancelled()).isFalse();
          Request receive = world.async().receive(Span.empty(), world.rank(), 0);
          assertThat(Request.waitAny(receive, gets[3])).isEqualTo(1);
          world.send(Span.empty(), world.rank(), 0);
          Request.waitAll(receive, gets[4], null, gets[5], gets[6], gets[7]);
          assertThat(fetched).containsExactly(10, 11, 12, 13, 14, 15, 16, 17);
        });
    parts.window.close();
  }

  @Case
  static void theyMayOutliveTheirEpochOrBeDropped(
      Communicator world, Buffers buffers, Storage.Main main) {
    int peer = 1 - world.rank();
    Parts parts = Parts.created(world, buffers.slab(main.storage, LONG, 2), 2);
    long[] fetched = {-1, -1};
    Request flushed;
    Request late;
    try (Epoch _ = parts.window.lockShared(peer)) {
      parts.window.async().put(Span.of(new long[] {8}), peer, 0);
      flushed = parts.window.async().get(Span.of(fetched, 0, 1), peer, 1);
      parts.window.flush(peer);
      assertThat(flushed.isDone()).isTrue();
      late = parts.window.async().get(Span.of(fetched, 1, 1), peer, 0);
    }
    assertThat(fetched).containsExactly(0, 8);
    parts.window.close();
    assertThat(Request.testAll(flushed, late)).isTrue();
  }

  @Case
  static void toNullRankTheyAreDoneAtOnce(Communicator world) {
    Window window = world.allocateWindow(LONG, 1);
    long[] value = {6};
    try (Epoch _ = window.lockAll()) {
      Window.Async async = window.async();
      assertThat(
              Request.testAll(
                  async.put(Span.of(value), NULL_RANK, 0),
                  async.get(Span.of(value), NULL_RANK, 0),
                  async.accumulate(Span.of(value), NULL_RANK, 0, Op.SUM),
                  async.getAccumulate(Span.empty(), Span.of(value), NULL_RANK, 0, Op.NO_OP)))
          .isTrue();
    }
    assertThat(value).containsExactly(6);
    window.close();
  }
}
