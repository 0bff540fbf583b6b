package io.verbena.file;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.layer.LayerSupport;
import io.verbena.provider.Profiler;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks and places each read and write on the calling thread, and then runs it there or in a lane.
 * Collectives have a lane of their own, since they wait for other ranks. Any thread may call.
 */
final class Accesses {
  private final Handle handle;
  private final Team team;
  private final Lane collectives = new Lane();
  private final Lane independents = new Lane();

  /** So that sync and close can report a loss that the program has not looked at. */
  private final Queue<FailedWrite> failedWrites = new ConcurrentLinkedQueue<>();

  private record FailedWrite(Request request, MpiException cause) {}

  /** An access whose place is fixed, unless it is ordered. */
  private record Placed(AccessKind kind, Rules rules, long position) {}

  Accesses(Handle handle) {
    this.handle = handle;
    team = handle.team;
  }

  Status run(AccessKind kind, long offset, Span span) throws IOException {
    if (!kind.collective) {
      return move(place(kind, offset, span), span);
    }
    collectives.drain();
    Placed placed;
    try {
      placed = place(kind, offset, span);
    } catch (RuntimeException mistake) {
      return refuse(kind, mistake);
    }
    return move(placed, span);
  }

  /** A mistake in a collective fails its request, as the other ranks must hear of it in turn. */
  Request start(AccessKind kind, long offset, Span span, Consumer<MpiException> onFailure) {
    CompletableFuture<Status> result = new CompletableFuture<>();
    Arena arena = null;
    try {
      Data.check(span, kind.writes);
      MemorySegment segment = span.nativeSegment();
      if (segment != null && !segment.isAccessibleBy(Lane.STRANGER)) {
        arena = team.ranks.openArena();
      }
      Span standIn = arena == null ? span : standIn(arena, span, kind.writes);
      Placed placed = place(kind, offset, span);
      Request request =
          arena == null || kind.writes
              ? team.ranks.job().requestOf(result)
              : team.support.requestOf(result, standIn, span);
      submit(new Task(kind, result, request, arena, onFailure), () -> move(placed, standIn, span));
      Profiler.CURRENT.carry(span.bytes());
      return request;
    } catch (RuntimeException | OutOfMemoryError mistake) {
      if (arena != null) {
        arena.close();
      }
      if (!kind.collective) {
        throw mistake;
      }
      Request request = team.ranks.job().requestOf(result);
      submit(new Task(kind, result, request, null, onFailure), () -> refuse(kind, mistake));
      return request;
    }
  }

  /** Only its own thread may touch a confined arena, so the lane works on a copy. */
  private Span standIn(Arena arena, Span span, boolean writes) {
    Span copy = Span.of(arena.allocate(span.bytes(), Long.BYTES));
    if (writes) {
      team.ranks.pack(span, copy, 0);
    }
    return copy;
  }

  private interface Movement {
    Status run() throws IOException;
  }

  private record Task(
      AccessKind kind,
      CompletableFuture<Status> result,
      Request request,
      @Nullable Arena arena,
      Consumer<MpiException> onFailure) {}

  private void submit(Task task, Movement movement) {
    (task.kind.collective ? collectives : independents).submit(() -> perform(task, movement));
  }

  private void perform(Task task, Movement movement) {
    try (Arena _ = task.arena) {
      try {
        task.result.complete(movement.run());
      } catch (IOException | RuntimeException | Error thrown) {
        MpiException failure = Failures.inCall(task.kind.call, handle.path, thrown);
        try {
          task.onFailure.accept(failure);
        } finally {
          if (task.kind.writes) {
            failedWrites.add(new FailedWrite(task.request, Failures.of(thrown)));
          }
          task.result.completeExceptionally(failure);
        }
      }
    }
  }

  void awaitAll() {
    collectives.drain();
    independents.drain();
  }

  /** Gives false if an exception is on its way, and other ranks have not joined a collective. */
  boolean awaitAllUnlessUnwinding() {
    independents.drain();
    if (!collectives.drain(Team.PATIENCE) && LayerSupport.isUnwinding()) {
      return false;
    }
    collectives.drain();
    return true;
  }

  /** Throws if a write has failed whose request nobody has waited for. */
  void reportUnseenFailure() {
    MpiException first = null;
    for (FailedWrite write; (write = failedWrites.poll()) != null; ) {
      first = first == null && write.request.isActive() ? write.cause : first;
    }
    if (first != null) {
      throw new MpiException(
          first.kind(), "a nonblocking write has failed: " + first.getMessage(), first.getCause());
    }
  }

  void stop() {
    collectives.stop();
    independents.stop();
  }

  private Status refuse(AccessKind kind, Throwable mistake) {
    MpiException failure = Failures.of(mistake);
    team.meet(kind.call, failure);
    throw failure;
  }

  private Placed place(AccessKind kind, long offset, Span span) {
    Rules rules = handle.rules;
    Tiling tiling = rules.tiling();
    handle.requireAccess(kind.writes);
    if (kind.place != AccessKind.Place.SHARED_POINTER) {
      handle.requireSeekable();
    }
    Data.check(span, kind.writes);
    long items = tiling.itemsIn(span);
    if (kind.writes && items > 0 && tiling.isEmpty()) {
      throw new MpiException(
          ErrorKind.TYPE,
          "the file type " + tiling.view.fileType() + " has no data, so no room for " + span);
    }
    long item =
        switch (kind.place) {
          case OFFSET -> offset;
          case OWN_POINTER -> handle.pointer.getAndAdd(items);
          case SHARED_POINTER -> kind.collective ? 0 : handle.shared.advance(items);
        };
    return new Placed(kind, rules, tiling.positionOf(item, span.bytes()));
  }

  private Status move(Placed placed, Span span) throws IOException {
    return move(placed, span, span);
  }

  /** The span is the program's, or a packed copy of that. */
  private Status move(Placed placed, Span span, Span programs) throws IOException {
    AccessKind kind = placed.kind;
    Tiling tiling = placed.rules.tiling();
    boolean ordered = kind.collective && kind.place == AccessKind.Place.SHARED_POINTER;
    long from = ordered ? takeTurn(kind, tiling, span.bytes()) : placed.position;
    Data data =
        new Data(
            team.support,
            handle.store.scratch,
            span,
            tiling.view.representation().reversesBytes() ? programs.datatype() : null);
    long to = tiling.isEmpty() ? from : from + span.bytes();
    Transfer transfer = new Transfer(kind.writes, data, tiling, from, to);
    long moved;
    if (kind.collective) {
      moved = new Collective(team, handle.store, placed.rules, kind.call, transfer).run();
    } else {
      moved = Independent.run(handle.store, placed.rules, transfer);
      if (!kind.writes) {
        data.finishRead(moved);
      }
    }
    return new Status().set(Communicator.ANY_SOURCE, Communicator.ANY_TAG, moved, false);
  }

  /** Collectively moves the shared pointer past all ranks' data, and gives this rank's position. */
  private long takeTurn(AccessKind kind, Tiling tiling, long bytes) {
    team.meet(kind.call, null, bytes / tiling.unit);
    long before = 0;
    long total = 0;
    for (int rank = 0; rank < team.size; rank++) {
      before = rank == team.rank ? total : before;
      total += team.value(rank, 0);
    }
    team.meet(kind.call, null, team.rank == 0 ? handle.shared.advance(total) : 0);
    try {
      return tiling.positionOf(team.value(0, 0) + before, bytes);
    } catch (MpiException beyondLimit) {
      team.meet(kind.call, beyondLimit);
      throw beyondLimit;
    }
  }
}
