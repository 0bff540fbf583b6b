package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Operations;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Blocking and persistent calls allocate nothing on the heap, once the JIT has seen them. */
final class AllocationCases {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  enum Call {
    PING_PONG,
    SYNCHRONOUS_WITH_PROBE,
    SEND_RECEIVE,
    PERSISTENT_MESSAGES,
    COLLECTIVES,
    PERSISTENT_COLLECTIVES;

    Runnable prepare(Communicator world, Span out, Span in) {
      int peer = 1 - world.rank();
      Status status = new Status();
      Operations<PersistentRequest> persistent = world.persistent();
      return switch (this) {
        case PING_PONG ->
            inTurns(world, () -> world.send(out, peer, 0), () -> world.receive(in, peer, 0));
        case SYNCHRONOUS_WITH_PROBE ->
            inTurns(
                world,
                () -> world.send(out, peer, 0, SendMode.SYNCHRONOUS),
                () ->
                    world.receive(
                        in, ANY_SOURCE, world.probe(peer, ANY_TAG, status).tag(), status));
        case SEND_RECEIVE ->
            () -> {
              world.sendReceive(out, peer, 0, in, peer, 0, status);
              world.sendReceiveReplace(in, peer, 0, peer, 0);
            };
        case PERSISTENT_MESSAGES ->
            together(persistent.receive(in, peer, 0), persistent.send(out, peer, 0));
        case COLLECTIVES ->
            () -> {
              world.barrier();
              world.broadcast(in, 0);
              world.allReduce(out, in, Op.MAX);
              world.allReduceDouble(1, Op.SUM);
            };
        case PERSISTENT_COLLECTIVES ->
            together(
                persistent.barrier(),
                persistent.broadcast(out, 0),
                persistent.allReduce(in, Op.MAX));
      };
    }

    private static Runnable inTurns(Communicator world, Runnable send, Runnable receive) {
      return () -> {
        (world.rank() == 0 ? send : receive).run();
        (world.rank() == 0 ? receive : send).run();
      };
    }

    private static Runnable together(PersistentRequest... requests) {
      return () -> {
        PersistentRequest.startAll(requests);
        Request.waitAll(requests);
      };
    }
  }

  record Trial(String name, int repeats, Runnable call) {
    long allocatedBytes() {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < repeats; i++) {
        call.run();
      }
      return THREADS.getCurrentThreadAllocatedBytes() - before;
    }
  }

  private AllocationCases() {}

  @Case(needs = Case.Needs.OWN_JVM)
  static void nothingInSteadyState(Communicator world, Buffers buffers, Call call) {
    List<Trial> trials = new ArrayList<>();
    for (Storage storage :
        List.of(
            Storage.ARRAY,
            Storage.VERBENA_ARENA,
            Storage.CONFINED_SEGMENT,
            Storage.DIRECT_BUFFER,
            Storage.UNALIGNED_HEAP_SEGMENT)) {
      for (Layout layout : List.of(Layout.CONTIGUOUS, Layout.STRIDED)) {
        for (int count : new int[] {2, 500, 40_000}) {
          Span out = buffers.region(storage, DOUBLE, layout, count).span();
          Span in = buffers.region(storage, DOUBLE, layout, count).span();
          String name = count + " " + layout + " in " + storage;
          trials.add(new Trial(name, count > 500 ? 20 : 300, call.prepare(world, out, in)));
        }
      }
    }
    expectNoAllocation(world, trials);
  }

  /** Collective. It empties the list. */
  static void expectNoAllocation(Communicator world, List<Trial> trials) {
    trials.forEach(Trial::allocatedBytes);

    // The JIT takes its time, so each trial repeats until a whole batch has allocated nothing.
    long deadline = System.nanoTime() + Watchdog.PATIENCE.toNanos() / 2;
    Map<String, Long> bytesPerBatch = new LinkedHashMap<>();
    do {
      bytesPerBatch.clear();
      for (Trial trial : List.copyOf(trials)) {
        long bytes = world.allReduceLong(trial.allocatedBytes(), Op.MAX);
        if (bytes == 0) {
          trials.remove(trial);
        } else {
          bytesPerBatch.put(trial.repeats() + " times " + trial.name(), bytes);
        }
      }
    } while (!trials.isEmpty() && world.allReduceLong(deadline - System.nanoTime(), Op.MIN) > 0);
    assertThat(bytesPerBatch).isEmpty();
  }
}
