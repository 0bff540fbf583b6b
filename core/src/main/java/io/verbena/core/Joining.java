package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Group;
import io.verbena.Launch;
import io.verbena.Message;
import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.spi.Ports;
import io.verbena.spi.Threads;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One call that joins a communicator's group to ranks of another job, or parts them. */
final class Joining {
  private final CoreCommunicator group;
  private final Engine engine;
  private final String call;
  private final AtomicReference<Ports.@Nullable Line> line = new AtomicReference<>();
  private volatile boolean isOver;

  Joining(CoreCommunicator group, String call) {
    this.group = group;
    this.call = call;
    engine = group.engine;
  }

  Communicator spawn(List<Launch> programs, int root) {
    Offspring offspring = new Offspring(engine, programs);
    try {
      CoreCommunicator joined = join(root, ErrorKind.SPAWN, offspring::start);
      offspring.adopt(joined.partners);
      return joined;
    } finally {
      offspring.endUnlessAdopted();
    }
  }

  Communicator accept(@Nullable String port, int root) {
    return join(root, ErrorKind.PORT, () -> engine.membership.outside().port(port).accept());
  }

  CoreCommunicator connect(@Nullable String port, int root) {
    return join(root, ErrorKind.PORT, () -> engine.membership.outside().dial(port));
  }

  private CoreCommunicator join(int root, ErrorKind kind, Callable<Ports.Line> opening) {
    group.requireGroups(1, call);
    if (!Checks.isRank(root, group.size())) {
      throw group.refuse(Checks.badRank(ErrorKind.ROOT, "root", root, group.size()), call);
    }
    try {
      return new Introduction(group, root, call, own -> aside(kind, () -> swap(opening, own)))
          .make();
    } finally {
      isOver = true;
      hangUp();
    }
  }

  private byte[] swap(Callable<Ports.Line> opening, byte[] own) throws Exception {
    Ports.Line open = line.get();
    if (open == null) {
      open = opening.call();
      line.set(open);
      if (isOver) {
        hangUp();
      }
    }
    // Both ends send first, so neither may wait for room before it receives.
    Ports.Line sending = open;
    Thread sender = Threads.start("port", () -> send(sending, own));
    byte[] theirs = open.receive();
    sender.join();
    return theirs;
  }

  private static void send(Ports.Line over, byte[] message) {
    try {
      over.send(message);
    } catch (IOException broken) {
      // The receive beside it fails with the cause.
    }
  }

  private void hangUp() {
    Ports.Line open = line.getAndSet(null);
    if (open != null) {
      open.close();
    }
  }

  /** Runs a blocking step on a thread of its own, so that the end of the job ends the wait. */
  private byte[] aside(ErrorKind kind, Callable<byte[]> step) {
    CompletableFuture<byte[]> result = new CompletableFuture<>();
    // A virtual one would start the JDK's pollers, after which no deadlock is certain.
    Threads.start(
        "port",
        () -> {
          try {
            result.complete(step.call());
          } catch (Throwable e) {
            result.completeExceptionally(e);
          }
        });
    ForeignWork.of(engine, call, result.handle((_, _) -> new Status())).await();
    if (result.isCompletedExceptionally()) {
      Throwable cause = result.exceptionNow();
      throw new MpiException(
          kind,
          cause instanceof IOException ? String.valueOf(cause.getMessage()) : cause.toString(),
          cause);
    }
    return result.resultNow();
  }

  /** For groups whose leaders already share a communicator. */
  CoreCommunicator over(@Nullable Communicator bridge, int leader, int remoteLeader, int tag) {
    return new Introduction(
            group,
            leader,
            call,
            own -> {
              Communicator via = requireNonNull(bridge);
              Request sent = via.async().send(Span.of(own), remoteLeader, tag);
              Message message = via.matchedProbe(remoteLeader, tag);
              byte[] theirs = new byte[Math.toIntExact(message.status().bytes())];
              message.receive(Span.of(theirs));
              sent.await();
              return theirs;
            })
        .make();
  }

  void disconnect() {
    group.requireClosable(call);
    group.requireOpen(call);
    group.deleteAttributes();
    // Buffered sends have been delivered once their receivers are at the barrier.
    engine.lock.enter();
    try {
      for (Operation pending : engine.pendingOperations()) {
        if (group.equals(pending.communicator)) {
          engine.waiting.finish(pending, Engine.BATCH);
        }
      }
    } finally {
      engine.lock.exit();
    }
    group.barrier();
    group.close();
    part(engine, group.group().union(group.remoteGroup()));
  }

  /** Ends the unused circles within a group; or at the rank's end, given null, all. */
  static void part(Engine engine, @Nullable Group group) {
    engine.lock.enter();
    List<Circle> circles = engine.circles.within(group);
    engine.lock.exit();
    for (Circle circle : circles) {
      circle.partIfUnused(group == null);
    }
  }
}
