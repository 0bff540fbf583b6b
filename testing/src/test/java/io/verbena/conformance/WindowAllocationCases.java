package io.verbena.conformance;

import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Layout.CONTIGUOUS;

import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.util.ArrayList;
import java.util.List;

/** Accesses and flushes allocate nothing on the heap, once the JIT has seen them. */
final class WindowAllocationCases {
  private WindowAllocationCases() {}

  @Case(needs = Case.Needs.OWN_JVM)
  static void nothingInSteadyState(Communicator world, Buffers buffers) {
    int peer = 1 - world.rank();
    List<AllocationCases.Trial> trials = new ArrayList<>();
    List<Runnable> endings = new ArrayList<>();
    for (Backing backing : List.of(Backing.ALLOCATED, Backing.ARRAY, Backing.DYNAMIC)) {
      Parts parts = backing.open(world, buffers, LONG, 40_000);
      Window window = parts.window;
      long at = parts.at(peer, 0);
      endings.add(window.lockAll()::close);
      endings.add(window::close);
      trials.add(
          new AllocationCases.Trial(
              "fetchAndAdd in " + backing, 200, () -> window.fetchAndAdd(peer, at, 1)));
      for (Storage.Main main : Storage.Main.values()) {
        for (int count : new int[] {1, 40_000}) {
          Span out = buffers.region(main.storage, LONG, CONTIGUOUS, count).span();
          Span in = buffers.region(main.storage, LONG, CONTIGUOUS, count).span();
          trials.add(
              new AllocationCases.Trial(
                  count + " longs in " + main + " with " + backing,
                  count == 1 ? 100 : 5,
                  () -> {
                    window.put(out, peer, at);
                    window.flush(peer);
                    window.get(in, peer, at);
                    window.flushLocal(peer);
                    if (count == 1) {
                      window.fetchAndOp(out, in, peer, at, Op.SUM);
                    }
                    window.flushAll();
                  }));
        }
      }
    }
    AllocationCases.expectNoAllocation(world, trials);
    endings.forEach(Runnable::run);
  }
}
