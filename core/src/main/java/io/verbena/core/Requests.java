package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Op;
import io.verbena.Operations;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;

/** A communicator's operations as requests: defined alike, then either started or kept. */
abstract class Requests<R extends Request> implements Operations<R> {
  static final class Async extends Requests<Request> {
    Async(World world) {
      super(world);
    }

    @Override
    public Request send(Span data, int destination, int tag, SendMode mode) {
      lock.enter();
      try {
        Request request =
            world.trySend(data, destination, tag, mode, true)
                ? new Sent(engine)
                : launchSend(data, destination, tag, mode);
        engine.afterSend(data.bytes());
        return request;
      } finally {
        lock.exit();
      }
    }

    private Request launchSend(Span data, int destination, int tag, SendMode mode) {
      Send send = new Send(engine).define(World.MESSAGES, data, destination, tag, mode);
      send.outlivesCall = true;
      send.launch();
      return send;
    }

    @Override
    Request issue(Operation operation) {
      operation.outlivesCall = true;
      lock.enter();
      try {
        operation.launch();
        return operation;
      } finally {
        lock.exit();
      }
    }

    @Override
    Request issueInOrder(Collective collective) {
      lock.enter();
      try {
        collective.outlivesCall = true;
        world.launchInOrder(collective);
        return collective;
      } finally {
        lock.exit();
      }
    }
  }

  static final class Persistent extends Requests<PersistentRequest> {
    Persistent(World world) {
      super(world);
    }

    @Override
    public PersistentRequest send(Span data, int destination, int tag, SendMode mode) {
      return issue(new Send(engine).define(World.MESSAGES, data, destination, tag, mode));
    }

    @Override
    PersistentRequest issue(Operation operation) {
      lock.enter();
      try {
        operation.require(engine.downBecause);
        operation.restartable = true;
        operation.outlivesCall = true;
        return operation;
      } finally {
        lock.exit();
      }
    }

    @Override
    PersistentRequest issueInOrder(Collective collective) {
      world.placePersistent(collective);
      return issue(collective);
    }
  }

  final World world;
  final Engine engine;
  final EngineLock lock;

  private Requests(World world) {
    this.world = world;
    engine = world.engine;
    lock = engine.lock;
  }

  abstract R issue(Operation operation);

  abstract R issueInOrder(Collective collective);

  @Override
  public final R receive(Span buffer, int source, int tag) {
    return issue(new Receive(engine).define(world.messages, buffer, source, tag));
  }

  @Override
  public final R sendReceive(
      Span data, int destination, int sendTag, Span buffer, int source, int tag) {
    requireNonNull(data, "data");
    return issue(
        new Exchange(engine).define(world, data, destination, sendTag, buffer, source, tag));
  }

  @Override
  public final R sendReceiveReplace(
      Span buffer, int destination, int sendTag, int source, int tag) {
    return issue(
        new Exchange(engine).define(world, null, destination, sendTag, buffer, source, tag));
  }

  @Override
  public final R barrier() {
    return issueInOrder(new Barrier(engine, world.plans));
  }

  @Override
  public final R broadcast(Span buffer, int root) {
    return issueInOrder(new Broadcast(engine, world.plans).define(buffer, root));
  }

  @Override
  public final R allReduce(Span data, Span result, Op op) {
    return issueInOrder(new AllReduce(engine, world.plans).define(data, result, op));
  }
}
