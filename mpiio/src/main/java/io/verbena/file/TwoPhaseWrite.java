package io.verbena.file;

import io.verbena.Request;
import io.verbena.Span;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers each window from the ranks, and writes it while the next is being gathered. */
final class TwoPhaseWrite extends TwoPhase {
  /** A bit for each byte of a window. Counting bytes would miss holes where ranks overlap. */
  private BitSet covered = new BitSet();

  private List<Round.Share> coveredBy = List.of();
  private boolean hasHoles;
  private @Nullable Round gathered;
  private MemorySegment gatheredImage = MemorySegment.NULL;

  TwoPhaseWrite(Team team, Store store, Hints hints, Transfer transfer) {
    super(team, store, hints, transfer);
  }

  @Override
  void advance(Round round, MemorySegment image) {
    List<Request> receives = new ArrayList<>();
    for (Round.Share share : round.shares()) {
      if (share.rank() != team.rank) {
        receives.add(team.ranks.async().receive(share.pattern().in(image), share.rank(), DATA_TAG));
      }
    }
    stage(round);
    for (Round.Share share : round.shares()) {
      if (share.rank() == team.rank) {
        attempt(() -> data.copyTo(share.pattern().in(image), ownFirst(round)));
      }
    }
    finish();
    boolean whole = !round.shares().isEmpty();
    for (Request receive : receives) {
      whole &= receive.await().bytes() > 0;
    }
    clearStage();
    gathered = whole ? round : null;
    gatheredImage = image;
  }

  /** A rank that has failed sends nothing, so that no stale bytes reach the file. */
  @Override
  Request start(Round.Part part, Span bytes) {
    boolean filled = attempt(() -> data.copyTo(bytes, part.first()));
    return team.ranks.async().send(filled ? bytes : Span.empty(), part.aggregator(), DATA_TAG);
  }

  @Override
  void finish() {
    Round round = gathered;
    if (round != null) {
      attempt(() -> write(round));
    }
  }

  private void write(Round round) throws IOException {
    if (!round.shares().equals(coveredBy)) {
      covered = new BitSet(round.high());
      round.shares().forEach(share -> share.pattern().mark(covered));
      coveredBy = round.shares();
      hasHoles = covered.nextClearBit(round.low()) < round.high();
    }
    long start = round.start();
    int low = round.low();
    int high = round.high();
    boolean sieves = hasHoles && isWorthSieving(low, high);
    Failures.Step writing =
        () -> {
          if (!hasHoles) {
            store.disk.write(gatheredImage.asSlice(low, high - low), start + low);
          } else if (!sieves
              || !store.trySieve(start, hints.windowBytes, low, high, old -> overlay(round, old))) {
            writeRuns(start);
          }
        };
    store.steadily(() -> store.writeLocked(start + low, start + high, writing));
  }

  private boolean isWorthSieving(int low, int high) {
    if (hints.ways(true).sieve() == Hints.Choice.DISABLE) {
      return false;
    }
    int runs = 0;
    for (int at = low; at >= 0; at = covered.nextSetBit(covered.nextClearBit(at))) {
      if (Store.isDense(high - low, ++runs)) {
        return true;
      }
    }
    return false;
  }

  private void overlay(Round round, MemorySegment old) {
    for (Round.Share share : round.shares()) {
      team.ranks.pack(share.pattern().in(gatheredImage), share.pattern().in(old), 0);
    }
  }

  private void writeRuns(long start) throws IOException {
    for (int at = covered.nextSetBit(0); at >= 0; ) {
      int end = covered.nextClearBit(at);
      store.disk.write(gatheredImage.asSlice(at, end - at), start + at);
      at = covered.nextSetBit(end);
    }
  }
}
