package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Mpi;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;

/**
 * A short job that takes the common paths once. The launcher has a JVM record which classes it
 * needs, so that ranks find them ready and share them. For the main thread.
 */
public final class Rehearsal {
  private static final int LARGE = 100_000;
  private static final int SLEEP_MILLIS = 30;

  private Rehearsal() {}

  public static void main(String[] args) {
    Mpi.run(Rehearsal::play);
    // Programs print. A record's text is joined as theirs is, which this build's own is not.
    record Words(int whole, double part, String text) {}
    System.out.printf("%s %d %.2f%n", new Words(1, 0.5, ""), 1, 0.5);
    for (String transport : List.of("auto", "tcp")) {
      // Looking out for stalls among threads takes classes that no rank needs.
      Map<String, String> settings = Map.of("--transport", transport, "--stall-seconds", "0");
      Mpi.runInThreads(2, settings, Rehearsal::play);
    }
  }

  private static void play(Communicator world) throws InterruptedException {
    int peer = world.size() - 1 - world.rank();
    try (Arena arena = world.openArena();
        Window window = world.allocateWindow(Datatype.DOUBLE, LARGE)) {
      MemorySegment memory = arena.allocate(8L * LARGE);
      for (Span span :
          List.of(
              Span.of(new byte[1]),
              Span.of(new int[1]),
              Span.of(new long[1]),
              Span.of(new double[1]),
              Span.of(new double[LARGE]),
              Span.of(new double[LARGE], 0, Datatype.DOUBLE.vector(LARGE / 2, 1, 2), 1),
              Span.of(memory, Datatype.DOUBLE, 1),
              Span.of(memory, Datatype.DOUBLE),
              Span.of(Arena.ofAuto().allocate(8L * LARGE), Datatype.DOUBLE))) {
        world.sendReceiveReplace(span, peer, 0, peer, 0);
        PersistentRequest send = world.persistent().send(Span.empty(), peer, 0);
        send.start();
        Request.waitAll(send, world.async().receive(span, peer, 0));
        world.broadcast(span, 0);
        world.allReduce(span, Op.SUM);
        world.allReduce(span, Op.MAX);
      }
      window.fence();
      window.put(Span.of(memory), peer, 0);
      window.fence();
      try (var _ = window.lockAll()) {
        window.accumulate(Span.of(new double[1]), peer, 0, Op.SUM);
        window.flush(peer);
      }
    }
    // Long enough for the other rank to park.
    if (world.rank() == 0) {
      Thread.sleep(SLEEP_MILLIS);
    }
    world.barrier();
  }
}
