package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Job;
import io.verbena.memreg.Host;
import io.verbena.spi.Heap;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** One rank's life in a job: the order in which things are opened and closed. */
final class Membership implements Job {
  private static final Fault FINISHED = new Fault(ErrorKind.CLOSED, "the job has finished");

  final Engine engine;
  private final ProcessManager job;
  private final CoreCommunicator world;
  private final AtomicBoolean finishing = new AtomicBoolean();
  private final AtomicBoolean freed = new AtomicBoolean();

  /** Opens the rank's end. Peers can be reached after {@link #join}. */
  Membership(ProcessManager job, Settings settings) {
    this.job = job;
    Heap heap = Host.openHeap();
    try {
      engine = new Engine(job, settings, heap);
    } catch (RuntimeException e) {
      heap.close();
      throw e;
    }
    world =
        CoreCommunicator.builtIn(
            "world", new Context(engine, Contexts.WORLD_MESSAGES), Roster.ofJob(engine));
  }

  void join() {
    engine.routes.join(engine.waiting.isCrowded());
    engine.helper.start();
    job.bindCallingThread();
  }

  @Override
  public Communicator world() {
    return world;
  }

  boolean isFinishing() {
    return finishing.get();
  }

  @Override
  public void finish() {
    if (finishing.getAndSet(true)) {
      throw FINISHED.inCall(engine.rank, "finish()");
    }
    CoreCommunicator self = engine.contexts.selfIfUsed();
    if (self != null) {
      self.deleteAttributes();
    }
    world.deleteAttributes();
    // Until all are here, the helper delivers what this rank still owes.
    engine.helper.summon();
    job.barrier();
    shutDown(FINISHED);
    // After this one, no peer reads or writes this rank's memory.
    job.barrier();
    free();
    job.finish();
  }

  private void shutDown(Fault cause) {
    engine.lock.enter();
    try {
      engine.shutDown(cause);
    } finally {
      engine.lock.exit();
    }
  }

  /** Gives everything back. The engine is down. */
  void free() {
    if (freed.getAndSet(true)) {
      return;
    }
    engine.helper.stop();
    engine.lock.enter();
    engine.windows.abandonAll();
    List<Arena> arenas = engine.lifetimes.openArenas();
    engine.lock.exit();
    boolean allClosed = true;
    for (Arena arena : arenas) {
      try {
        arena.close();
      } catch (IllegalStateException closedMeanwhileOrInUse) {
        allClosed &= !arena.scope().isAlive();
      }
    }
    // Only now, since a window's segments may lie in a mapping of a peer's heap.
    engine.routes.close();
    engine.neighbours.close();
    // A segment that the program can still reach must stay mapped.
    if (allClosed) {
      engine.heap.close();
    }
  }
}
