package mpi;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.ObjectChannel;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.compat.mpj.Contents;
import org.jspecify.annotations.Nullable;

/**
 * A communicator. A buffer is an array, an offset in it, and a count of items of a datatype. Any
 * thread may call.
 *
 * <p>A blocking call owns its buffers until it returns, and any other until its request completes.
 * Each method means what the C call of its name means.
 */
public class Comm {
  public Group group;

  private final int rank;
  private final int size;
  private @Nullable Communicator communicator;
  private @Nullable ObjectChannel<Object[]> objects;

  Comm(Communicator communicator) {
    this.communicator = communicator;
    group = new Group(communicator.group());
    rank = communicator.rank();
    size = communicator.size();
  }

  /** For a rank that is not in the group. */
  Comm(Group group) {
    this.group = group;
    rank = MPI.UNDEFINED;
    size = MPI.UNDEFINED;
  }

  /** The communicator of Verbena's that this stands for. The two share all their traffic. */
  public Communicator communicator() throws MPIException {
    return Errors.call("communicator", this::open);
  }

  final Communicator open() {
    Communicator open = communicator;
    if (open == null) {
      throw whyNotOpen();
    }
    return open;
  }

  private MpiException whyNotOpen() {
    if (rank == MPI.UNDEFINED) {
      return new MpiException(ErrorKind.COMMUNICATOR, "the communicator is null on this rank");
    }
    return Session.isRunning()
        ? new MpiException(ErrorKind.CLOSED, "the communicator is freed")
        : Session.notBegun();
  }

  final void reopen(@Nullable Communicator next) {
    communicator = next;
    objects = null;
  }

  final ObjectChannel<Object[]> objects() {
    ObjectChannel<Object[]> channel = objects;
    if (channel == null) {
      channel = open().objects(Object[].class).serializing().allowing(_ -> true);
      objects = channel;
    }
    return channel;
  }

  public int Size() throws MPIException {
    return size == MPI.UNDEFINED ? group.Size() : size;
  }

  public int Rank() throws MPIException {
    return rank;
  }

  public Group Group() throws MPIException {
    return group;
  }

  public static int Compare(Comm comm1, Comm comm2) throws MPIException {
    return Errors.call("Compare", () -> Group.codeOf(required(comm1).compare(required(comm2))));
  }

  private static Communicator required(@Nullable Comm comm) {
    return (comm == null ? MPI.COMM_NULL : comm).open();
  }

  /** Its rank, size and group can still be asked for. The predefined ones stay as they are. */
  @SuppressWarnings("ReferenceEquality")
  public void Free() throws MPIException {
    Communicator open = communicator;
    if (open != null && this != MPI.COMM_WORLD && this != MPI.COMM_SELF) {
      reopen(null);
      open.close();
    }
  }

  public boolean Test_inter() throws MPIException {
    return this instanceof Intercomm;
  }

  /** Joins a group to another. The two leaders meet on this communicator. */
  public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return Errors.call(
        "Create_intercomm",
        () ->
            new Intercomm(
                required(localComm).createInter(localLeader, communicator, remoteLeader, tag)));
  }

  /** An Integer for {@link MPI#TAG_UB}, {@link MPI#HOST} and {@link MPI#IO}; else null. */
  public @Nullable Object Attr_get(int keyval) throws MPIException {
    return switch (keyval) {
      case MPI.TAG_UB -> Integer.MAX_VALUE;
      case MPI.HOST -> MPI.PROC_NULL;
      case MPI.IO -> MPI.ANY_SOURCE;
      default -> null;
    };
  }

  /** There is no call that sets an attribute, so there is none to delete. */
  public void Attr_delete(int keyval) throws MPIException {}

  public int Topo_test() throws MPIException {
    return MPI.UNDEFINED;
  }

  /** Ends every rank of the job, which exits with this code. */
  public void Abort(int errorcode) throws MPIException {
    Errors.call("Abort", Session::job).world().abort(errorcode);
  }

  /** Collectively makes one of the same class, whose traffic never meets this one's. */
  @Override
  public Object clone() throws MPIException {
    return Errors.call("clone", () -> alike(open().duplicate()));
  }

  Comm alike(Communicator duplicate) {
    return new Comm(duplicate);
  }

  public void Send(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    send("Send", buf, offset, count, datatype, dest, tag, SendMode.STANDARD);
  }

  public void Ssend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    send("Ssend", buf, offset, count, datatype, dest, tag, SendMode.SYNCHRONOUS);
  }

  public void Bsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    send("Bsend", buf, offset, count, datatype, dest, tag, SendMode.BUFFERED);
  }

  public void Rsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    send("Rsend", buf, offset, count, datatype, dest, tag, SendMode.READY);
  }

  private void send(
      String call,
      Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int tag,
      SendMode mode) {
    try {
      int destination = Ranks.destination(dest);
      if (Messages.isPlain(buf, datatype, destination)) {
        open().send(Buffers.span(buf, offset, count, datatype.type), destination, tag, mode);
      } else {
        Messages.send(this, buf, offset, count, datatype, destination, tag, mode);
      }
    } catch (MpiException e) {
      throw Errors.of(call, e);
    }
  }

  public Request Isend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return startSend("Isend", buf, offset, count, datatype, dest, tag, SendMode.STANDARD);
  }

  public Request Issend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return startSend("Issend", buf, offset, count, datatype, dest, tag, SendMode.SYNCHRONOUS);
  }

  public Request Ibsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return startSend("Ibsend", buf, offset, count, datatype, dest, tag, SendMode.BUFFERED);
  }

  public Request Irsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return startSend("Irsend", buf, offset, count, datatype, dest, tag, SendMode.READY);
  }

  private Request startSend(
      String call,
      Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int tag,
      SendMode mode) {
    try {
      int destination = Ranks.destination(dest);
      io.verbena.Request send =
          Messages.isPlain(buf, datatype, destination)
              ? open()
                  .async()
                  .send(Buffers.span(buf, offset, count, datatype.type), destination, tag, mode)
              : Messages.startSend(this, buf, offset, count, datatype, destination, tag, mode);
      return new Request().sending(send, tag);
    } catch (MpiException e) {
      throw Errors.of(call, e);
    }
  }

  public Prequest Send_init(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(
        () -> startSend("Start", buf, offset, count, datatype, dest, tag, SendMode.STANDARD));
  }

  public Prequest Ssend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
    return new Prequest(
        () -> startSend("Start", buf, offset, count, datatype, dest, tag, SendMode.SYNCHRONOUS));
  }

  public Prequest Bsend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
    return new Prequest(
        () -> startSend("Start", buf, offset, count, datatype, dest, tag, SendMode.BUFFERED));
  }

  public Prequest Rsend_init(
      Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
    return new Prequest(
        () -> startSend("Start", buf, offset, count, datatype, dest, tag, SendMode.READY));
  }

  public Status Recv(Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    try {
      int from = Ranks.source(source);
      if (!Messages.isPlain(buf, datatype, from)) {
        return Messages.receive(this, buf, offset, count, datatype, from, Ranks.pattern(tag));
      }
      Span room = Messages.room(buf, offset, count, datatype);
      // Made before the wait, where it delays nothing.
      Status status = new Status();
      return status.set(
          open().receive(room, from, Ranks.pattern(tag), new io.verbena.Status()), datatype);
    } catch (MpiException e) {
      throw Errors.of("Recv", e);
    }
  }

  public Request Irecv(Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    try {
      int from = Ranks.source(source);
      if (!Messages.isPlain(buf, datatype, from)) {
        return Messages.startReceive(this, buf, offset, count, datatype, from, Ranks.pattern(tag));
      }
      Span room = Messages.room(buf, offset, count, datatype);
      return new Request()
          .receiving(open().async().receive(room, from, Ranks.pattern(tag)), datatype);
    } catch (MpiException e) {
      throw Errors.of("Irecv", e);
    }
  }

  public Prequest Recv_init(
      Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    return new Prequest(() -> Irecv(buf, offset, count, datatype, source, tag));
  }

  @SuppressWarnings("ReferenceEquality")
  public Status Sendrecv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    try {
      int to = Ranks.destination(dest);
      int from = Ranks.source(source);
      int tag = Ranks.pattern(recvtag);
      if (!Messages.isPlain(sendbuf, sendtype, to) || !Messages.isPlain(recvbuf, recvtype, from)) {
        // Objects are encoded by now, but a buffer that is refilled must be copied.
        SendMode mode =
            sendbuf instanceof mpjbuf.Buffer && sendbuf == recvbuf
                ? SendMode.BUFFERED
                : SendMode.STANDARD;
        io.verbena.Request send =
            Messages.startSend(this, sendbuf, sendoffset, sendcount, sendtype, to, sendtag, mode);
        Status status = Messages.receive(this, recvbuf, recvoffset, recvcount, recvtype, from, tag);
        send.await();
        return status;
      }
      Communicator on = open();
      Span room = Messages.room(recvbuf, recvoffset, recvcount, recvtype);
      Span data =
          Buffers.apart(
              on, Buffers.span(sendbuf, sendoffset, sendcount, sendtype.type), sendtype, room);
      return new Status()
          .set(
              on.sendReceive(data, to, sendtag, room, from, tag, new io.verbena.Status()),
              recvtype);
    } catch (MpiException e) {
      throw Errors.of("Sendrecv", e);
    }
  }

  public Status Sendrecv_replace(
      Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    if (!Messages.isPlain(buf, datatype, rank)
        || dest == MPI.PROC_NULL
        || source == MPI.PROC_NULL) {
      return Sendrecv(
          buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source,
          recvtag);
    }
    try {
      Span both = Buffers.span(buf, offset, count, datatype.type);
      io.verbena.Status found = new io.verbena.Status();
      open()
          .sendReceiveReplace(
              both,
              Ranks.destination(dest),
              sendtag,
              Ranks.source(source),
              Ranks.pattern(recvtag),
              found);
      return new Status().set(found, datatype);
    } catch (MpiException e) {
      throw Errors.of("Sendrecv_replace", e);
    }
  }

  public Status Probe(int source, int tag) throws MPIException {
    try {
      return Status.ofProbe(open().probe(Ranks.source(source), Ranks.pattern(tag)));
    } catch (MpiException e) {
      throw Errors.of("Probe", e);
    }
  }

  /** Null if no such message has arrived. */
  public @Nullable Status Iprobe(int source, int tag) throws MPIException {
    try {
      io.verbena.Status found = new io.verbena.Status();
      return open().tryProbe(Ranks.source(source), Ranks.pattern(tag), found)
          ? Status.ofProbe(found)
          : null;
    } catch (MpiException e) {
      throw Errors.of("Iprobe", e);
    }
  }

  /** Enough bytes for primitives. A {@link mpjbuf.Buffer} grows for objects. */
  public int Pack_size(int incount, Datatype datatype) throws MPIException {
    return Errors.call("Pack_size", () -> Packing.size(incount, datatype));
  }

  /** Gives the position after the data, where the buffer now ends. */
  public int Pack(
      Object inbuf, int offset, int incount, Datatype datatype, mpjbuf.Buffer outbuf, int position)
      throws MPIException {
    return Errors.call(
        "Pack",
        () ->
            Packing.pack(
                open(),
                inbuf,
                offset,
                incount,
                datatype,
                Errors.required(outbuf, "packed buffer").contents(),
                position));
  }

  /** The form of mpiJava 1.2. */
  public int Pack(
      Object inbuf, int offset, int incount, Datatype datatype, byte[] outbuf, int position)
      throws MPIException {
    return Errors.call(
        "Pack",
        () ->
            Packing.pack(
                open(),
                inbuf,
                offset,
                incount,
                datatype,
                new Contents(Errors.required(outbuf, "packed buffer")),
                position));
  }

  /** Gives the position to unpack from next. */
  public int Unpack(
      mpjbuf.Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype)
      throws MPIException {
    return Errors.call(
        "Unpack",
        () -> {
          Contents from = Errors.required(inbuf, "packed buffer").contents();
          if (position != from.cursor()) {
            from.seek(position);
          }
          return Packing.unpack(open(), from, outbuf, offset, outcount, datatype);
        });
  }

  /** The form of mpiJava 1.2. Objects that one call packed must be unpacked by one. */
  public int Unpack(
      byte[] inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype)
      throws MPIException {
    return Errors.call(
        "Unpack",
        () -> {
          Contents from = new Contents(Errors.required(inbuf, "packed buffer"));
          from.seek(position);
          int end = Packing.unpack(open(), from, outbuf, offset, outcount, datatype);
          if (from.isWithinRun()) {
            throw new MpiException(
                ErrorKind.TRUNCATE, "more objects were packed at position " + position);
          }
          return end;
        });
  }
}
