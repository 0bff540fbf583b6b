package io.verbena.core;

import io.verbena.Blocks;
import io.verbena.Operations;
import io.verbena.PersistentRequest;
import io.verbena.Reduction;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import org.jspecify.annotations.Nullable;

/** A communicator's operations as requests: defined alike, then either started or kept. */
abstract class Requests<R extends Request> implements Operations<R> {
  static final class Async extends Requests<Request> {
    Async(BlockingCollectives on) {
      super(on);
    }

    @Override
    public Request send(Span data, int destination, int tag, SendMode mode) {
      lock.enter();
      try {
        if (!on.trySend(data, destination, tag, mode, true)) {
          return startSend(data, destination, tag, mode);
        }
        engine.afterSend(data.bytes());
        return new Sent(engine);
      } catch (HandledException e) {
        throw e.handledOutside(lock);
      } finally {
        lock.exit();
      }
    }

    private Request startSend(Span data, int destination, int tag, SendMode mode) {
      Send send = new Send(engine).define(on, data, destination, tag, mode);
      issue(send);
      // An offer has used no room, and is best followed at once by any further ones.
      engine.afterSend(send.isUnmatched() ? 0 : data.bytes());
      return send;
    }

    @Override
    Request issue(Operation operation) {
      operation.outlivesCall = true;
      operation.launch();
      return operation;
    }

    @Override
    Request issueInOrder(SpanCollective collective) {
      collective.outlivesCall = true;
      collective.launchInOrder();
      return collective;
    }
  }

  static final class Persistent extends Requests<PersistentRequest> {
    Persistent(BlockingCollectives on) {
      super(on);
    }

    @Override
    public PersistentRequest send(Span data, int destination, int tag, SendMode mode) {
      lock.enter();
      try {
        return issue(new Send(engine).define(on, data, destination, tag, mode));
      } catch (HandledException e) {
        throw e.handledOutside(lock);
      } finally {
        lock.exit();
      }
    }

    @Override
    PersistentRequest issue(Operation operation) {
      operation.require(engine.downBecause);
      operation.restartable = true;
      operation.outlivesCall = true;
      engine.contexts.retainers.add(on.context, operation);
      return operation;
    }

    @Override
    PersistentRequest issueInOrder(SpanCollective collective) {
      collective.placePersistent();
      return issue(collective);
    }
  }

  final BlockingCollectives on;
  final Engine engine;
  final EngineLock lock;

  private Requests(BlockingCollectives on) {
    this.on = on;
    engine = on.engine;
    lock = engine.lock;
  }

  // Both need the lock.
  abstract R issue(Operation operation);

  abstract R issueInOrder(SpanCollective collective);

  @Override
  public final R receive(Span buffer, int source, int tag) {
    lock.enter();
    try {
      return issue(new Receive(engine).define(on, buffer, source, tag));
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public final R sendReceive(
      Span data, int destination, int sendTag, Span buffer, int source, int tag) {
    return exchange(on.dataToExchange(data), destination, sendTag, buffer, source, tag);
  }

  @Override
  public final R sendReceiveReplace(
      Span buffer, int destination, int sendTag, int source, int tag) {
    return exchange(null, destination, sendTag, buffer, source, tag);
  }

  private R exchange(
      @Nullable Span data, int destination, int sendTag, Span buffer, int source, int tag) {
    lock.enter();
    try {
      return issue(
          new Exchange(engine).define(on, data, destination, sendTag, buffer, source, tag));
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  private CollectiveCall call() {
    return new SpanCollective(on).call;
  }

  private R collective(CollectiveCall call) {
    lock.enter();
    try {
      return issueInOrder(call.operation);
    } catch (HandledException e) {
      throw e.handledOutside(lock);
    } finally {
      lock.exit();
    }
  }

  @Override
  public final R barrier() {
    return collective(call().barrier());
  }

  @Override
  public final R broadcast(@Nullable Span buffer, int root) {
    return collective(call().broadcast(buffer, root));
  }

  @Override
  public final R gather(@Nullable Span data, @Nullable Span result, int root) {
    return collective(call().gather(data, result, root));
  }

  @Override
  public final R gatherv(@Nullable Span data, @Nullable Blocks result, int root) {
    return collective(call().gatherv(data, result, root));
  }

  @Override
  public final R scatter(@Nullable Span data, @Nullable Span result, int root) {
    return collective(call().scatter(data, result, root));
  }

  @Override
  public final R scatterv(@Nullable Blocks data, @Nullable Span result, int root) {
    return collective(call().scatterv(data, result, root));
  }

  @Override
  public final R allGather(Span data, Span result) {
    return collective(call().allGather(data, result));
  }

  @Override
  public final R allGatherv(@Nullable Span data, Blocks result) {
    return collective(call().allGatherv(data, result));
  }

  @Override
  public final R allToAll(Span data, Span result) {
    return collective(call().allToAll(data, result));
  }

  @Override
  public final R allToAllv(Blocks data, Blocks result) {
    return collective(call().allToAllv(data, result));
  }

  @Override
  public final R reduce(@Nullable Span data, @Nullable Span result, Reduction op, int root) {
    return collective(call().reduce(data, result, op, root));
  }

  @Override
  public final R allReduce(Span data, Span result, Reduction op) {
    return collective(call().allReduce(data, result, op));
  }

  @Override
  public final R reduceScatter(Span data, Span result, Reduction op) {
    return collective(call().reduceScatter(data, result, op));
  }

  @Override
  public final R reduceScatterv(Blocks data, Span result, Reduction op) {
    return collective(call().reduceScatterv(data, result, op));
  }

  @Override
  public final R scan(Span data, Span result, Reduction op) {
    return collective(call().scan(data, result, op));
  }

  @Override
  public final R exclusiveScan(Span data, Span result, Reduction op) {
    return collective(call().exclusiveScan(data, result, op));
  }

  @Override
  public final R neighbourAllGather(Span data, Span result) {
    return collective(call().neighbourAllGather(data, result));
  }

  @Override
  public final R neighbourAllGatherv(Span data, Blocks result) {
    return collective(call().neighbourAllGatherv(data, result));
  }

  @Override
  public final R neighbourAllToAll(Span data, Span result) {
    return collective(call().neighbourAllToAll(data, result));
  }

  @Override
  public final R neighbourAllToAllv(Blocks data, Blocks result) {
    return collective(call().neighbourAllToAllv(data, result));
  }
}
