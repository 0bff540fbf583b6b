package tour;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Span;
import java.nio.ByteBuffer;
import mpi.Datatype;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.User_function;
import mpjbuf.Buffer;
import mpjbuf.BufferFactory;
import mpjbuf.NIOBuffer;

/** The whole tour, then what only Verbena has: its errors, its additions, and a second Init. */
public final class Extras extends Checks {
  private final int[] two = new int[2];
  private final Object[] pair = new Object[2];

  private Extras() {}

  public static void main(String[] args) throws Exception {
    if (args[3].equals("beyond")) {
      Tour.main(args);
      Intracomm ended = MPI.COMM_WORLD;
      new Extras().refused("Finalize has been called", () -> ended.Barrier());
    }
    MPI.initThread(MPI.THREAD_MULTIPLE, args.length, args);
    Extras extras = new Extras();
    switch (args[3]) {
      case "abort", "fatal" -> extras.end(args[3].equals("abort"));
      default -> {
        extras.additions();
        extras.badArguments();
        extras.badMessages();
      }
    }
    MPI.Finalize();
    System.out.println("done");
    System.exit(0);
  }

  private void end(boolean aborts) {
    if (rank == 1 && aborts) {
      world.Abort(7);
    } else if (rank == 1) {
      expect(true, MPI.Errorhandler_get().equals(MPI.ERRORS_RETURN));
      MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL);
      refused("", () -> world.Send(two, 0, 3, MPI.INT, 0, 0));
    }
  }

  private void additions() throws Exception {
    world.communicator().send(Span.of(ints(rank, 5)), right, 0);
    world.Recv(two, 0, 2, MPI.INT, left, 0);
    expect(ints(left, 5), two);

    MPI.Buffer_attach(new byte[1]);
    byte[] packed = new byte[200];
    int end =
        world.Pack(
            all("a", rank),
            0,
            2,
            MPI.OBJECT,
            packed,
            world.Pack(ints(3, rank), 0, 2, MPI.INT, packed, 0));
    Request send = world.Ibsend(packed, 0, end, MPI.PACKED, right, 0);
    send.Free();
    world.Recv(packed, 0, 200, MPI.PACKED, left, 0);
    world.Unpack(packed, world.Unpack(packed, 0, two, 0, 2, MPI.INT), pair, 0, 2, MPI.OBJECT);
    expect(all(true, 3, left, "a", left), send.Is_null(), two, pair);
    refused("more objects were packed", () -> world.Unpack(packed, 8, pair, 0, 1, MPI.OBJECT));
    refused("do not fit at position 196 of 200", () -> world.Pack(two, 0, 2, MPI.INT, packed, 196));

    BufferFactory.init("Buddy1");
    Buffer buffer = new Buffer(8);
    NIOBuffer memory = new NIOBuffer(4, ByteBuffer.allocate(4));
    buffer.setStaticBuffer(memory);
    buffer.setSize(6);
    memory.free();
    BufferFactory.shut();
    expect("4 6 8", buffer.getStaticBuffer().getCapacity(), buffer.getSize(), buffer.getCapacity());
    refused(
        "8 bytes do not fit at position 0 of 6", () -> world.Unpack(buffer, 0, two, 0, 2, MPI.INT));
    refused("takes PACKED, not INT", () -> world.Send(buffer, 0, 1, MPI.INT, right, 0));
  }

  private void badArguments() {
    refused("Init has been called already", () -> MPI.Init(null));
    refused(
        "indices 1 to 2, but the buffer holds 2", () -> world.Send(two, 1, 2, MPI.INT, right, 0));
    refused(
        "indices 1 to 2, but the buffer holds 2",
        () -> world.Isend(pair, 1, 2, MPI.OBJECT, right, 0));
    refused(
        "indices 0 to 4", () -> world.Send(two, 0, 1, Datatype.Vector(2, 1, 4, MPI.INT), right, 0));
    refused("negative: -1", () -> world.Recv(two, 0, -1, MPI.INT, left, 0));
    refused(
        "INT takes int[], but the buffer is double[]",
        () -> world.Send(new double[2], 0, 1, MPI.INT, right, 0));
    refused("takes OBJECT", () -> world.Bcast(new int[2][2], 0, 4, MPI.INT, 0));
    refused("but the buffer is int[]", () -> world.Send(two, 0, 1, MPI.OBJECT, right, 0));
    refused("buffer for INT is null", () -> world.Recv(null, 0, 1, MPI.INT, left, 0));
    refused("datatype is null", () -> world.Send(two, 0, 1, MPI.NULL, right, 0));
    refused("datatype is null", () -> world.Allreduce(two, 0, two, 0, 1, null, MPI.SUM));
    refused("destination 4 is not a rank", () -> world.Send(two, 0, 1, MPI.INT, RANKS, 0));
    refused("ANY_SOURCE", () -> world.Send(two, 0, 1, MPI.INT, MPI.ANY_SOURCE, 0));
    refused("tag -1 is not", () -> world.Recv(two, 0, 1, MPI.INT, left, -1));
    refused("root 9 is not a rank", () -> world.Bcast(two, 0, 1, MPI.INT, 9));
    refused(
        "root 9 is not a rank",
        () -> world.Gather(pair, 0, 1, MPI.OBJECT, null, 0, 1, MPI.OBJECT, 9));
    refused("counts", () -> world.Allgatherv(two, 0, 0, MPI.INT, two, 0, two, two, MPI.INT));
    refused(
        "not defined on OBJECT", () -> world.Allreduce(pair, 0, pair, 0, 1, MPI.OBJECT, MPI.SUM));
    refused("not defined on INT", () -> world.Allreduce(two, 0, two, 0, 2, MPI.INT, MPI.MAXLOC));
    refused(
        "java.lang.Object is not Serializable",
        () -> world.Send(all(new Object()), 0, 1, MPI.OBJECT, right, 0));
    refused(
        "both INT and LONG",
        () -> Datatype.Struct(ints(1, 1), two, new Datatype[] {MPI.INT, MPI.LONG}));
    refused("needs 3 displacements", () -> Datatype.Indexed(ints(1, 1, 1), two, MPI.INT));
    refused("the same rank", () -> world.Group().Incl(ints(1, 1)));
    refused("group is null", () -> Group.Compare(world.Group(), MPI.GROUP_NULL));
    refused("communicator is null", () -> MPI.COMM_NULL.Probe(0, 0));
    refused("index[0] is 3", () -> world.Create_graph(ints(3), two, false));
    Intracomm freed = (Intracomm) world.clone();
    freed.Free();
    refused("communicator is freed", () -> freed.Barrier());
    expect("null", world.Iprobe(MPI.ANY_SOURCE, MPI.ANY_TAG));
    world.Barrier();
  }

  private void badMessages() {
    world.Send(new int[3], 0, 3, MPI.INT, right, 0);
    refused(
        "the message has 3 INT, but the buffer holds 2",
        () -> world.Recv(two, 0, 9, MPI.INT, left, 0));
    world.Send(new double[1], 0, 1, MPI.DOUBLE, right, 0);
    refused("the message has 1 DOUBLE", () -> world.Recv(two, 0, 2, MPI.INT, left, 0));
    world.Send(all(1, 2), 0, 2, MPI.OBJECT, right, 0);
    refused(
        "a java.lang.Integer, but the buffer is a java.lang.String[]",
        () -> world.Recv(new String[2], 0, 2, MPI.OBJECT, left, 0));

    // One failure in a wait loses no other message.
    Request[] requests = {
      world.Irecv(pair, 0, 1, MPI.OBJECT, left, 0), world.Irecv(pair, 1, 1, MPI.OBJECT, left, 0)
    };
    world.Send(all(1, 2), 0, 2, MPI.OBJECT, right, 0);
    world.Send(all("kept"), 0, 1, MPI.OBJECT, right, 0);
    refused("the message has 2 OBJECT, but the buffer holds 1", () -> Request.Waitall(requests));
    expect("a kept true true", pair, requests[0].Is_null(), requests[1].Is_null());

    Prequest receive = world.Recv_init(two, 0, 1, MPI.INT, rank, 0);
    receive.Start();
    refused("still active", () -> receive.Start());
    world.Send(two, 0, 1, MPI.INT, rank, 0);
    receive.Wait();

    User_function broken =
        new User_function() {
          @Override
          public void Call(Object in, int inAt, Object inOut, int outAt, int count, Datatype type) {
            throw new MPIException("broken");
          }
        };
    try {
      world.Split(rank / 2, 0).Allreduce(two, 0, two, 0, 2, MPI.INT, new Op(broken, true));
      throw new AssertionError("the function has thrown");
    } catch (MPIException e) {
      ErrorKind kind = ((MpiException) e.getCause()).kind();
      expect(true, kind == ErrorKind.OP || kind == ErrorKind.MISMATCH);
    }
  }
}
