package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Job;
import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.layer.Connection;
import io.verbena.layer.LayerSupport;
import io.verbena.memreg.Host;
import io.verbena.memreg.ProcessHeap;
import io.verbena.spi.Heap;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One rank's life in a job: the order in which things are opened and closed. */
final class Membership implements Job, LayerSupport, ProcessManager.Listener {
  private static final Fault FINISHED = new Fault(ErrorKind.CLOSED, "the job has finished");

  final Engine engine;
  final Settings settings;

  /** Null unless the rank has a process to itself. */
  volatile @Nullable Exhaustion exhaustion;

  private final ProcessManager job;
  private final CoreCommunicator world;
  private final AtomicBoolean finishing = new AtomicBoolean();
  private final AtomicBoolean freed = new AtomicBoolean();

  private volatile @Nullable Outside outside;
  private volatile @Nullable CoreCommunicator parent;

  /** Opens the rank's end. Peers can be reached after {@link #join}. */
  Membership(ProcessManager job, Settings settings) {
    this.job = job;
    this.settings = settings;
    Heap heap = ProcessHeap.claim();
    try {
      engine = new Engine(this, job, settings, heap);
    } catch (RuntimeException e) {
      ProcessHeap.release(heap);
      throw e;
    }
    world =
        CoreCommunicator.builtIn(
            "world", new Context(engine, Contexts.WORLD_MESSAGES), Roster.ofJob(engine));
    job.listen(this);
  }

  void join() {
    engine.routes.join();
    engine.waiting.setCrowded(engine.routes.layout.isCrowded());
    engine.lock.enter();
    try {
      engine.losses.watchNeighbours();
    } finally {
      engine.lock.exit();
    }
    engine.helper.start();
    job.bindCallingThread();
    String parentPort = job.parentPort();
    if (parentPort != null) {
      CoreCommunicator joined = new Joining(world, "init()").connect(parentPort, 0);
      joined.setName("parent");
      parent = joined;
    }
  }

  @Override
  public String describe() {
    return engine.vigil.describe().toText();
  }

  @Override
  public void onRankLost(int rank, String cause) {
    engine.losses.declare(rank, cause);
  }

  @Override
  public Communicator world() {
    return world;
  }

  @Override
  public @Nullable Communicator parent() {
    CoreCommunicator joined = parent;
    return joined == null || joined.isClosed() ? null : joined;
  }

  @Override
  public int programNumber() {
    return job.programNumber();
  }

  @Override
  public int universeSize() {
    return job.universeSize();
  }

  @Override
  public String hostName() {
    return Host.name();
  }

  @Override
  public String openPort() {
    return outside().openPort();
  }

  @Override
  public void closePort(String port) {
    outside().closePort(port);
  }

  @Override
  public void publishName(String service, String port) {
    outside().publishName(service, port);
  }

  @Override
  public void unpublishName(String service) {
    outside().unpublishName(service);
  }

  @Override
  public @Nullable String lookUpName(String service) {
    return outside().lookUpName(service);
  }

  @Override
  public Request requestOf(CompletableFuture<Status> work) {
    return ForeignWork.of(engine, "await()", work);
  }

  @Override
  public Request requestOf(CompletableFuture<Status> work, Span standIn, Span buffer) {
    return ForeignWork.of(engine, work, standIn, buffer);
  }

  @Override
  public void packPart(Span data, long first, Span packed) {
    Packing.copyPart(engine, "packPart", data, first, packed, true);
  }

  @Override
  public void unpackPart(Span packed, Span buffer, long first) {
    Packing.copyPart(engine, "unpackPart", buffer, first, packed, false);
  }

  @Override
  public String toString() {
    return "Job[rank " + world.rank() + " of " + world.size() + "]";
  }

  synchronized Outside outside() {
    Outside made = outside;
    if (made == null) {
      made = new Outside(engine, settings);
      outside = made;
    }
    return made;
  }

  /** Until then its failure must end the job, since other ranks wait for it. */
  boolean hasLeft() {
    return freed.get();
  }

  @Override
  public MpiException explain(String call, MpiException failure) {
    boolean isExplained =
        String.valueOf(failure.getMessage()).startsWith("rank " + engine.rank + ": ");
    return isExplained ? failure : Fault.of(failure).inCall(engine.rank, call);
  }

  @Override
  public Connection connectionTo(int rank) {
    if (!Checks.isRank(rank, world.size())) {
      throw Checks.badRank(ErrorKind.RANK, "peer", rank, world.size())
          .inCall(engine.rank, "connectionTo(" + rank + ")");
    }
    engine.lock.enter();
    try {
      if (engine.downBecause != null) {
        throw engine.downBecause.inCall(engine.rank, "connectionTo(" + rank + ")");
      }
      return engine.peer(rank).describe();
    } finally {
      engine.lock.exit();
    }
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
    Farewell farewell = new Farewell(world);
    if (farewell.begin()) {
      leave(farewell);
    } else {
      // If nothing catches the exception, it ends the job. Otherwise this keeps the JVM until then.

      Thread.ofPlatform().name("verbena-finish").daemon(false).start(() -> leave(farewell));
    }
  }

  private void leave(Farewell farewell) {
    farewell.await();

    engine.lock.enter();
    Fault mismatch =
        engine.downBecause == null && !engine.losses.areUnsettled()
            ? engine.leftovers.mismatch()
            : null;
    engine.lock.exit();
    Fault ofOffspring = leaveOtherJobs();
    farewell.catchUp();
    shutDown(FINISHED);
    // After this one, no peer reads or writes this rank's memory.
    farewell.awaitLast();
    free();
    job.finish();
    Fault failure = mismatch != null ? mismatch : ofOffspring;
    if (failure != null) {
      throw failure.inCall(engine.rank, "finish()");
    }
  }

  /** Gives the failure of a job that this rank has spawned, or null. */
  private @Nullable Fault leaveOtherJobs() {
    if (engine.circles.wereAny()) {
      Joining.part(engine, null);
    }
    Outside used = outside;
    if (used == null) {
      return null;
    }
    used.withdraw();
    return used.awaitOffspring();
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
    Outside used = outside;
    if (used != null) {
      used.close();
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
    engine.circles.closeAll();
    engine.neighbours.close();
    // A segment that the program can still reach must stay mapped.
    if (allClosed) {
      ProcessHeap.release(engine.heap);
    }
  }
}
