package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Span;
import io.verbena.file.ParallelFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.jspecify.annotations.NullMarked;

/** The calls of Open MPI's Java bindings. Threads are as in {@link Calls}. */
@NullMarked
public final class OpenMpiCalls implements Calls.Dialect<OpenMpiCalls.Message, Request> {
  record Message(Object buffer, int count, Datatype type) {}

  interface Call {
    void make(int root) throws MPIException;
  }

  private final List<Call> releases = new ArrayList<>();

  /** For {@link java.util.ServiceLoader}. */
  public OpenMpiCalls() {}

  static RuntimeException unchecked(MPIException failure) {
    return new IllegalStateException(failure);
  }

  static void make(Call call, int root) {
    try {
      call.make(root);
    } catch (MPIException e) {
      throw unchecked(e);
    }
  }

  @Override
  public Communicator start() {
    try {
      MPI.Init(new String[0]);
      return MPI.COMM_WORLD.communicator();
    } catch (MPIException e) {
      throw unchecked(e);
    }
  }

  @Override
  public void finish() {
    make(_ -> MPI.Finalize(), 0);
  }

  @Override
  public Exercise access(Workbench bench, Access kind) {
    try {
      OpenMpiAccess access = new OpenMpiAccess(bench, kind, this);
      releases.add(_ -> access.free());
      return access;
    } catch (MPIException e) {
      throw unchecked(e);
    }
  }

  @Override
  public MemorySegment allocate(Arena arena, int bytes) {
    return MemorySegment.ofBuffer(MPI.newByteBuffer(bytes));
  }

  @Override
  public Message message(Span span) {
    Items items = Items.of(span);
    Object buffer = items.storage();
    if (items.offset() > 0) {
      buffer =
          buffer instanceof double[] doubles
              ? MPI.slice(doubles, items.offset())
              : MPI.slice((byte[]) buffer, items.offset());
    }
    if (!items.strided()) {
      return new Message(buffer, items.count(), items.doubles() ? MPI.DOUBLE : MPI.BYTE);
    }
    try {
      return new Message(buffer, 1, vector(items.count(), 1, Strided.STRIDE));
    } catch (MPIException e) {
      throw unchecked(e);
    }
  }

  private static Datatype vector(int count, int run, int stride) throws MPIException {
    Datatype type = Datatype.createVector(count, run, stride, MPI.DOUBLE);
    type.commit();
    return type;
  }

  @Override
  public void send(Message message, int peer, int tag) {
    try {
      MPI.COMM_WORLD.send(message.buffer, message.count, message.type, peer, tag);
    } catch (MPIException e) {
      throw unchecked(e);
    }
  }

  @Override
  public void receive(Message message, int peer, int tag) {
    try {
      MPI.COMM_WORLD.recv(message.buffer, message.count, message.type, peer, tag);
    } catch (MPIException e) {
      throw unchecked(e);
    }
  }

  @Override
  public Request startSend(Message message, int peer, int tag) {
    try {
      return MPI.COMM_WORLD.iSend(message.buffer, message.count, message.type, peer, tag);
    } catch (MPIException e) {
      throw unchecked(e);
    }
  }

  @Override
  public Request startReceive(Message message, int peer, int tag) {
    try {
      return MPI.COMM_WORLD.iRecv(message.buffer, message.count, message.type, peer, tag);
    } catch (MPIException e) {
      throw unchecked(e);
    }
  }

  @Override
  public Request[] requests(int count) {
    return new Request[count];
  }

  @Override
  public void waitAll(Request[] requests) {
    try {
      Request.waitAll(requests);
    } catch (MPIException e) {
      throw unchecked(e);
    }
  }

  @Override
  public IntConsumer collective(Workbench bench, CollectiveCall kind, Buffer data, Buffer result) {
    Intracomm world = MPI.COMM_WORLD;
    Object out = message(data.whole()).buffer;
    Object in = message(result.whole()).buffer;
    Datatype type = message(data.whole()).type;
    int rank = bench.world().rank();
    int each = Items.inBlock(bench.row());
    int[] counts = Items.counts(each, bench.world().size());
    int[] places = Items.displacements(each, bench.world().size());
    Call call =
        switch (kind) {
          case BARRIER -> _ -> world.barrier();
          case BROADCAST -> root -> world.bcast(root == rank ? out : in, each, type, root);
          case GATHER -> root -> world.gather(out, each, type, in, each, type, root);
          case GATHERV -> root -> world.gatherv(out, each, type, in, counts, places, type, root);
          case SCATTER -> root -> world.scatter(out, each, type, in, each, type, root);
          case SCATTERV -> root -> world.scatterv(out, counts, places, type, in, each, type, root);
          case ALLGATHER -> _ -> world.allGather(out, each, type, in, each, type);
          case ALLGATHERV -> _ -> world.allGatherv(out, each, type, in, counts, places, type);
          case ALLTOALL -> _ -> world.allToAll(out, each, type, in, each, type);
          case ALLTOALLV ->
              _ -> world.allToAllv(out, counts, places, type, in, counts, places, type);
          case REDUCE -> root -> world.reduce(out, in, each, type, MPI.SUM, root);
          case ALLREDUCE -> _ -> world.allReduce(out, in, each, type, MPI.SUM);
          case REDUCESCATTER -> _ -> world.reduceScatterBlock(out, in, each, type, MPI.SUM);
          case REDUCESCATTERV -> _ -> world.reduceScatter(out, in, counts, type, MPI.SUM);
          default -> throw new IllegalArgumentException(bench.row() + " is not offered");
        };
    return new Checked(call);
  }

  private record Checked(Call call) implements IntConsumer {
    @Override
    public void accept(int root) {
      try {
        call.make(root);
      } catch (MPIException e) {
        throw unchecked(e);
      }
    }
  }

  @Override
  public Runnable writeAll(ParallelFile opened, Span data, int run) {
    Message message = message(data);
    Intracomm world = MPI.COMM_WORLD;
    try {
      File file = new File(world, opened.path().toString(), MPI.MODE_RDWR);
      releases.add(_ -> file.close());
      Datatype blocks = vector(message.count / run, run, run * world.getSize());
      file.setView((long) world.getRank() * run * Double.BYTES, MPI.DOUBLE, blocks, "native");
      return () -> make(_ -> file.writeAtAll(0, message.buffer, message.count, message.type), 0);
    } catch (MPIException e) {
      throw unchecked(e);
    }
  }

  @Override
  public void release() {
    releases.forEach(release -> make(release, 0));
    releases.clear();
  }
}
