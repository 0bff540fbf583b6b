package io.verbena.bench;

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Operations;
import io.verbena.Request;
import io.verbena.Span;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** The calls of {@code io.verbena}. */
class OwnCalls implements Calls<Span, Request> {
  private final Communicator world;
  private final Operations<Request> async;

  OwnCalls(Communicator world) {
    this.world = world;
    async = world.async();
  }

  @Override
  public Span message(Span span) {
    return span;
  }

  @Override
  public void send(Span message, int peer, int tag) {
    world.send(message, peer, tag);
  }

  @Override
  public void receive(Span message, int peer, int tag) {
    world.receive(message, peer, tag);
  }

  @Override
  public Request startSend(Span message, int peer, int tag) {
    return async.send(message, peer, tag);
  }

  @Override
  public Request startReceive(Span message, int peer, int tag) {
    return async.receive(message, peer, tag);
  }

  @Override
  public Request[] requests(int count) {
    return new Request[count];
  }

  @Override
  public void waitAll(Request[] requests) {
    Request.waitAll(requests);
  }

  @Override
  public IntConsumer collective(Workbench bench, CollectiveCall call, Buffer out, Buffer in) {
    Span data = out.whole();
    Span result = in.whole();
    int rank = world.rank();
    Blocks given = call.givenBlocks(out, world.size());
    Blocks got = call.gottenBlocks(in, world.size());
    Communicator[] on = call.communicators(bench);
    return switch (call) {
      case BARRIER -> _ -> world.barrier();
      case BROADCAST -> root -> world.broadcast(root == rank ? data : result, root);
      case GATHER -> root -> world.gather(data, result, root);
      case GATHERV -> root -> world.gatherv(data, got, root);
      case SCATTER -> root -> world.scatter(data, result, root);
      case SCATTERV -> root -> world.scatterv(given, result, root);
      case ALLGATHER -> _ -> world.allGather(data, result);
      case ALLGATHERV -> _ -> world.allGatherv(data, got);
      case ALLTOALL -> _ -> world.allToAll(data, result);
      case ALLTOALLV, ALLTOALLW -> _ -> world.allToAllv(given, got);
      case REDUCE -> root -> world.reduce(data, result, Op.SUM, root);
      case ALLREDUCE -> _ -> world.allReduce(data, result, Op.SUM);
      case REDUCESCATTER -> _ -> world.reduceScatter(data, result, Op.SUM);
      case REDUCESCATTERV -> _ -> world.reduceScatterv(given, result, Op.SUM);
      case SCAN -> way -> on[way].scan(data, result, Op.SUM);
      case EXSCAN -> way -> on[way].exclusiveScan(data, result, Op.SUM);
      case NEIGHBOURALLGATHER -> _ -> on[0].neighbourAllGather(data, result);
      case NEIGHBOURALLGATHERV -> _ -> on[0].neighbourAllGatherv(data, got);
      case NEIGHBOURALLTOALL -> _ -> on[0].neighbourAllToAll(data, result);
      case NEIGHBOURALLTOALLV -> _ -> on[0].neighbourAllToAllv(given, got);
    };
  }

  /** The start of the nonblocking form, which also takes a root or a turn. */
  static IntFunction<Request> start(Workbench bench, CollectiveCall call, Buffer out, Buffer in) {
    Span data = out.whole();
    Span result = in.whole();
    int rank = bench.world().rank();
    Blocks given = call.givenBlocks(out, bench.world().size());
    Blocks got = call.gottenBlocks(in, bench.world().size());
    Communicator[] on = call.communicators(bench);
    Operations<Request> async = on[0].async();
    return switch (call) {
      case BARRIER -> _ -> async.barrier();
      case BROADCAST -> root -> async.broadcast(root == rank ? data : result, root);
      case GATHER -> root -> async.gather(data, result, root);
      case GATHERV -> root -> async.gatherv(data, got, root);
      case SCATTER -> root -> async.scatter(data, result, root);
      case SCATTERV -> root -> async.scatterv(given, result, root);
      case ALLGATHER -> _ -> async.allGather(data, result);
      case ALLGATHERV -> _ -> async.allGatherv(data, got);
      case ALLTOALL -> _ -> async.allToAll(data, result);
      case ALLTOALLV, ALLTOALLW -> _ -> async.allToAllv(given, got);
      case REDUCE -> root -> async.reduce(data, result, Op.SUM, root);
      case ALLREDUCE -> _ -> async.allReduce(data, result, Op.SUM);
      case REDUCESCATTER -> _ -> async.reduceScatter(data, result, Op.SUM);
      case REDUCESCATTERV -> _ -> async.reduceScatterv(given, result, Op.SUM);
      case SCAN -> way -> on[way].async().scan(data, result, Op.SUM);
      case EXSCAN -> way -> on[way].async().exclusiveScan(data, result, Op.SUM);
      case NEIGHBOURALLGATHER -> _ -> async.neighbourAllGather(data, result);
      case NEIGHBOURALLGATHERV -> _ -> async.neighbourAllGatherv(data, got);
      case NEIGHBOURALLTOALL -> _ -> async.neighbourAllToAll(data, result);
      case NEIGHBOURALLTOALLV -> _ -> async.neighbourAllToAllv(given, got);
    };
  }
}
