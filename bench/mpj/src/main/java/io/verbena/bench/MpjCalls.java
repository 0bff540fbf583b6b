package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Span;
import java.util.function.IntConsumer;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import org.jspecify.annotations.NullMarked;

/**
 * The calls of MPJ Express, which has arrays only, and no windows or files. Threads are as in
 * {@link Calls}.
 */
@NullMarked
public final class MpjCalls implements Calls.Dialect<MpjCalls.Message, Request> {
  record Message(Object array, int offset, int count, Datatype type) {}

  /** For {@link java.util.ServiceLoader}. */
  public MpjCalls() {}

  @Override
  public Communicator start() {
    MPI.Init(new String[0]);
    return MPI.COMM_WORLD.communicator();
  }

  @Override
  public void finish() {
    MPI.Finalize();
  }

  @Override
  public Message message(Span span) {
    Items items = Items.of(span);
    Datatype type = items.doubles() ? MPI.DOUBLE : MPI.BYTE;
    return items.strided()
        ? new Message(
            items.storage(),
            items.offset(),
            1,
            Datatype.Vector(items.count(), 1, Strided.STRIDE, type))
        : new Message(items.storage(), items.offset(), items.count(), type);
  }

  @Override
  public void send(Message data, int peer, int tag) {
    MPI.COMM_WORLD.Send(data.array, data.offset, data.count, data.type, peer, tag);
  }

  @Override
  public void receive(Message room, int peer, int tag) {
    MPI.COMM_WORLD.Recv(room.array, room.offset, room.count, room.type, peer, tag);
  }

  @Override
  public Request startSend(Message data, int peer, int tag) {
    return MPI.COMM_WORLD.Isend(data.array, data.offset, data.count, data.type, peer, tag);
  }

  @Override
  public Request startReceive(Message room, int peer, int tag) {
    return MPI.COMM_WORLD.Irecv(room.array, room.offset, room.count, room.type, peer, tag);
  }

  @Override
  public Request[] requests(int count) {
    return new Request[count];
  }

  @Override
  public void waitAll(Request[] requests) {
    Request.Waitall(requests);
  }

  @Override
  public IntConsumer collective(Workbench bench, CollectiveCall call, Buffer data, Buffer result) {
    Intracomm world = MPI.COMM_WORLD;
    Object out = message(data.whole()).array;
    Object in = message(result.whole()).array;
    int from = message(data.whole()).offset;
    Datatype type = message(data.whole()).type;
    int each = Items.inBlock(bench.row());
    int[] counts = Items.counts(each, world.Size());
    int[] places = Items.displacements(each, world.Size());
    return switch (call) {
      case BARRIER -> _ -> world.Barrier();
      case BROADCAST ->
          root -> world.Bcast(root == world.Rank() ? out : in, from, each, type, root);
      case GATHER -> root -> world.Gather(out, from, each, type, in, from, each, type, root);
      case GATHERV ->
          root -> world.Gatherv(out, from, each, type, in, from, counts, places, type, root);
      case SCATTER -> root -> world.Scatter(out, from, each, type, in, from, each, type, root);
      case SCATTERV ->
          root -> world.Scatterv(out, from, counts, places, type, in, from, each, type, root);
      case ALLGATHER -> _ -> world.Allgather(out, from, each, type, in, from, each, type);
      case ALLGATHERV ->
          _ -> world.Allgatherv(out, from, each, type, in, from, counts, places, type);
      case ALLTOALL -> _ -> world.Alltoall(out, from, each, type, in, from, each, type);
      case ALLTOALLV ->
          _ -> world.Alltoallv(out, from, counts, places, type, in, from, counts, places, type);
      case REDUCE -> root -> world.Reduce(out, from, in, from, each, type, MPI.SUM, root);
      case ALLREDUCE -> _ -> world.Allreduce(out, from, in, from, each, type, MPI.SUM);
      case REDUCESCATTER, REDUCESCATTERV ->
          _ -> world.Reduce_scatter(out, from, in, from, counts, type, MPI.SUM);
      default -> throw new IllegalArgumentException(bench.row() + " is not offered");
    };
  }
}
