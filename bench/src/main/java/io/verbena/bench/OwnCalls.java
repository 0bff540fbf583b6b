package io.verbena.bench;

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Operations;
import io.verbena.Request;
import io.verbena.Span;
import java.util.function.IntConsumer;

/** The calls of {@code io.verbena}. */
final class OwnCalls implements Calls<Span, Request> {
  private final Communicator world;
  private final Operations<Request> async;

  OwnCalls(Communicator world) {
    this.world = world;
    async = world.async();
  }

  @Override
  public boolean offers(Row row) {
    return true;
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
  public IntConsumer collective(Workbench bench, Span data, Span result) {
    Benchmark benchmark = bench.row().benchmark();
    int rank = world.rank();
    int ranks = world.size();
    Blocks dataBlocks = Blocks.even(data, ranks);
    Blocks resultBlocks = Blocks.even(result, ranks);
    return switch (benchmark) {
      case BARRIER -> _ -> world.barrier();
      case BROADCAST -> root -> world.broadcast(root == rank ? data : result, root);
      case GATHER -> root -> world.gather(data, result, root);
      case GATHERV -> root -> world.gatherv(data, resultBlocks, root);
      case SCATTER -> root -> world.scatter(data, result, root);
      case SCATTERV -> root -> world.scatterv(dataBlocks, result, root);
      case ALLGATHER -> _ -> world.allGather(data, result);
      case ALLGATHERV -> _ -> world.allGatherv(data, resultBlocks);
      case ALLTOALL -> _ -> world.allToAll(data, result);
      case ALLTOALLV -> _ -> world.allToAllv(dataBlocks, resultBlocks);
      case REDUCE -> root -> world.reduce(data, result, Op.SUM, root);
      case ALLREDUCE -> _ -> world.allReduce(data, result, Op.SUM);
      case REDUCESCATTER -> _ -> world.reduceScatter(data, result, Op.SUM);
      case SCAN -> {
        Communicator[] ways = {world, bench.reversed()};
        yield way -> ways[way].scan(data, result, Op.SUM);
      }
      case EXSCAN -> {
        Communicator[] ways = {world, bench.reversed()};
        yield way -> ways[way].exclusiveScan(data, result, Op.SUM);
      }
      default -> throw new IllegalArgumentException(benchmark + " is not a collective");
    };
  }
}
