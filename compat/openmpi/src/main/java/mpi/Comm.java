package mpi;

import io.verbena.Blocks;
import io.verbena.Cartesian;
import io.verbena.Communicator;
import io.verbena.Graph;
import io.verbena.Job;
import io.verbena.MpiException;
import io.verbena.Pending;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Topology;
import io.verbena.layer.Storages;
import java.nio.Buffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator. Any thread may call, as on {@link Communicator}.
 *
 * <p>A buffer is an array of primitives or an NIO buffer, whose data starts at index 0 whatever its
 * position and limit. One that this rank does not use may be null, and so may its datatype. A
 * collective with one buffer fewer is in place. A blocking call owns its buffers until it returns,
 * and any other until its request completes. Each method means what the C call of its name means.
 *
 * <p>It is long because programs expect all these methods to be declared here.
 */
public class Comm extends NonblockingCalls implements Freeable, Cloneable {
  /** Class files that were compiled against Open MPI hold this value. */
  public static final int TYPE_SHARED = 0;

  final Labels labels = new Labels(Keyvals.OF_COMMUNICATORS);
  private volatile Map<String, String> hints = Map.of();
  private @Nullable Request duplication;

  /** A null one, with that handler for when it stands for something. */
  Comm(Errhandler handler) {
    super(handler);
  }

  static Communicator of(@Nullable Comm comm) {
    if (comm == null) {
      throw Refusal.ofNull(MPI.ERR_COMM, "communicator");
    }
    return comm.open();
  }

  static Errors errorsOf(@Nullable Comm comm) {
    return comm == null ? Errors.unowned() : comm.errors();
  }

  /** Makes a new handle stand for a communicator, or leaves it null. */
  static <C extends Comm> C standingFor(C handle, @Nullable Communicator made) {
    if (made != null) {
      handle.adopt(made);
    }
    return handle;
  }

  /** A null handle of this one's kind, for a duplicate. */
  Comm blank() {
    return new Comm(errors.handler);
  }

  /** What this stands for. Messages and collectives may go through either, in any mixture. */
  public final Communicator communicator() throws MPIException {
    try {
      return open();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final boolean isNull() {
    return isEmpty();
  }

  public final int getSize() throws MPIException {
    try {
      return open().size();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final int getRank() throws MPIException {
    try {
      return open().rank();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Group getGroup() throws MPIException {
    try {
      return new Group(open().group());
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final boolean isInter() throws MPIException {
    try {
      return open().isInter();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    return errorsOf(comm1).call(() -> Group.codeOf(of(comm1).compare(of(comm2))));
  }

  public final int getTopology() throws MPIException {
    try {
      Topology topology = open().topology();
      if (topology == null) {
        return MPI.UNDEFINED;
      }
      return topology instanceof Cartesian
          ? MPI.CART
          : topology instanceof Graph ? MPI.GRAPH : MPI.DIST_GRAPH;
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Comm dup() throws MPIException {
    try {
      return standingFor(heir(hints), open().duplicate());
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Comm dupWithInfo(Info info) throws MPIException {
    try {
      return standingFor(heir(Info.hintsOf(info)), open().duplicate());
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  /** The duplicate's {@link #getRequest} tells when it is ready. */
  public Comm iDup() throws MPIException {
    try {
      Pending<Communicator> pending = open().duplicateAsync();
      Comm made = heir(hints);
      made.expect(pending, this);
      made.duplication = request(pending);
      return made;
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  private Comm heir(Map<String, String> chosen) {
    Comm made = blank();
    labels.copyTo(made.labels);
    made.hints = chosen;
    return made;
  }

  /** Null unless this came from {@link #iDup}. */
  public final @Nullable Request getRequest() {
    return duplication;
  }

  @Override
  public Comm clone() {
    return Errors.unchecked(this::dup);
  }

  /** Joins two groups. This communicator is where their leaders meet, and matters only to them. */
  public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return errorsOf(localComm)
        .call(
            () -> {
              Communicator made =
                  of(localComm)
                      .createInter(localLeader, isEmpty() ? null : open(), remoteLeader, tag);
              return standingFor(new Intercomm(localComm.errors.handler), made);
            });
  }

  @Override
  public final void free() throws MPIException {
    try {
      freeable().close();
      drop();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void disconnect() throws MPIException {
    try {
      freeable().disconnect();
      drop();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  private Communicator freeable() {
    if (isPredefined()) {
      throw new Refusal(MPI.ERR_COMM, labels.name() + " ends with the job, and cannot be freed");
    }
    return open();
  }

  public final void abort(int errorcode) throws MPIException {
    try {
      Session.job().world().abort(errorcode);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void setErrhandler(Errhandler errhandler) throws MPIException {
    try {
      open();
      errors.use(errhandler);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Errhandler getErrhandler() throws MPIException {
    try {
      open();
      return errors.handler;
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public void callErrhandler(int errorCode) throws MPIException {
    try {
      open();
      errors.invoke(errorCode);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  private Labels labels() {
    open();
    return labels;
  }

  public final String getName() throws MPIException {
    try {
      return labels().name();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void setName(String name) throws MPIException {
    try {
      labels().setName(name);
      open().setName(name);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Info getInfo() throws MPIException {
    try {
      open();
      return new Info(hints);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void setInfo(Info info) throws MPIException {
    try {
      open();
      hints = Info.merged(hints, info);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public static int createKeyval() throws MPIException {
    return Keyvals.OF_COMMUNICATORS.create();
  }

  public static void freeKeyval(int keyval) throws MPIException {
    Keyvals.OF_COMMUNICATORS.free(keyval);
  }

  public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
    try {
      labels().set(keyval, value);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void deleteAttr(int keyval) throws MPIException {
    try {
      labels().delete(keyval);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  /** Null if it is not set. */
  public final @Nullable Object getAttr(int keyval) throws MPIException {
    try {
      Job job = open().job();
      Object predefined =
          Map.of(
                  MPI.TAG_UB,
                  Integer.MAX_VALUE,
                  MPI.HOST,
                  MPI.PROC_NULL,
                  MPI.IO,
                  MPI.ANY_SOURCE,
                  MPI.WTIME_IS_GLOBAL,
                  false,
                  MPI.APPNUM,
                  job.programNumber(),
                  MPI.LASTUSEDCODE,
                  MPI.ERR_LASTCODE,
                  MPI.UNIVERSE_SIZE,
                  job.universeSize())
              .get(keyval);
      return predefined != null ? predefined : labels.get(keyval);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  // Messages.

  private void send(
      @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
      throws MPIException {
    try {
      open().send(Buffers.message(buf, count, type, dest), dest, tag, mode);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void send(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    send(buf, count, type, dest, tag, SendMode.STANDARD);
  }

  public final void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    send(buf, count, type, dest, tag, SendMode.BUFFERED);
  }

  public final void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    send(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
  }

  public final void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    send(buf, count, type, dest, tag, SendMode.READY);
  }

  public final Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    // So small that it is inlined, and then a status that nobody reads is not allocated.
    return new Status(receive(buf, count, type, source, tag));
  }

  private io.verbena.Status receive(
      @Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
    try {
      return open()
          .receive(Buffers.message(buf, count, type, source), source, tag, Session.status());
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Status sendRecv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    try {
      Span data = Buffers.message(Storages.apart(sendbuf, recvbuf), sendcount, sendtype, dest);
      Span buffer = Buffers.message(recvbuf, recvcount, recvtype, source);
      return new Status(
          open().sendReceive(data, dest, sendtag, buffer, source, recvtag, Session.status()));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Status sendRecvReplace(
      @Nullable Object buf,
      int count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    try {
      Span buffer = Buffers.message(buf, count, type, dest == MPI.PROC_NULL ? source : dest);
      return new Status(
          open().sendReceiveReplace(buffer, dest, sendtag, source, recvtag, Session.status()));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Status probe(int source, int tag) throws MPIException {
    try {
      return new Status(open().probe(source, tag, Session.status()));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  /** Null if no message matches. */
  public final @Nullable Status iProbe(int source, int tag) throws MPIException {
    try {
      io.verbena.Status status = Session.status();
      return open().tryProbe(source, tag, status) ? new Status(status) : null;
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final int pack(
      @Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    try {
      return (int) open().pack(Buffers.span(inbuf, incount, type), packed(outbuf), position);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final int unpack(
      byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
      throws MPIException {
    try {
      return (int) open().unpack(packed(inbuf), position, Buffers.span(outbuf, outcount, type));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  private static Span packed(byte @Nullable [] bytes) {
    return bytes == null ? Span.empty() : Span.of(bytes);
  }

  public final int packSize(int incount, Datatype type) throws MPIException {
    try {
      open();
      return MPI.BYTE.inElements(Datatype.of(type).contiguous(incount).size());
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  // Blocking collectives.

  public final void barrier() throws MPIException {
    try {
      open().barrier();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void bcast(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    try {
      open().broadcast(broadcast(buf, count, type, root), root);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void gather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      Span result = atRoot(recvbuf, recvcount, recvtype, root);
      open()
          .gather(
              own(Storages.apart(sendbuf, recvbuf), sendcount, sendtype, root, result),
              result,
              root);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void gather(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    gather(unlessRoot(buf, root), count, type, buf, count, type, root);
  }

  public final void gatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      Blocks result = atRoot(recvbuf, recvcount, displs, recvtype, root);
      open()
          .gatherv(
              own(Storages.apart(sendbuf, recvbuf), sendcount, sendtype, root, null), result, root);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void gatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    try {
      open().gatherv(null, atRoot(recvbuf, recvcount, displs, recvtype, root), root);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
      throws MPIException {
    try {
      open().gatherv(own(sendbuf, sendcount, sendtype, root, null), null, root);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void scatter(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      Span data = atRoot(Storages.apart(sendbuf, recvbuf), sendcount, sendtype, root);
      open().scatter(data, own(recvbuf, recvcount, recvtype, root, data), root);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void scatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    scatter(buf, count, type, unlessRoot(buf, root), count, type, root);
  }

  public final void scatterv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      Blocks data = atRoot(Storages.apart(sendbuf, recvbuf), sendcount, displs, sendtype, root);
      open().scatterv(data, own(recvbuf, recvcount, recvtype, root, null), root);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void scatterv(
      @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    try {
      open().scatterv(atRoot(sendbuf, sendcount, displs, sendtype, root), null, root);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
      throws MPIException {
    try {
      open().scatterv(null, own(recvbuf, recvcount, recvtype, root, null), root);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void allGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      Span result = all(recvbuf, recvcount, recvtype);
      open().allGather(own(Storages.apart(sendbuf, recvbuf), sendcount, sendtype, result), result);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
    try {
      open().allGather(all(buf, count, type));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void allGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    try {
      open()
          .allGatherv(
              own(Storages.apart(sendbuf, recvbuf), sendcount, sendtype),
              all(recvbuf, recvcount, displs, recvtype));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void allGatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    try {
      open().allGatherv(all(recvbuf, recvcount, displs, recvtype));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void allToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      open()
          .allToAll(
              all(Storages.apart(sendbuf, recvbuf), sendcount, sendtype),
              all(recvbuf, recvcount, recvtype));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void allToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    try {
      open()
          .allToAllv(
              all(Storages.apart(sendbuf, recvbuf), sendcount, sdispls, sendtype),
              all(recvbuf, recvcount, rdispls, recvtype));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void allToAllw(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    try {
      open()
          .allToAllv(
              Buffers.blocks(
                  Storages.apart(sendbuf, recvbuf), partners(), sendcount, sdispls, sendtypes),
              Buffers.blocks(recvbuf, partners(), recvcount, rdispls, recvtypes));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void reduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    try {
      Span result = reduced(recvbuf, count, type, root);
      open()
          .reduce(
              own(sendbuf, count, type, root, result),
              result,
              reduction(op, type, count, sendbuf, recvbuf, root),
              root);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    reduce(unlessRoot(buf, root), buf, count, type, op, root);
  }

  public final void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Span result = Buffers.result(recvbuf, count, type);
      open()
          .allReduce(
              own(sendbuf, count, type, result), result, Op.of(op, type, count, sendbuf, recvbuf));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void allReduce(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    allReduce(null, buf, count, type, op);
  }

  public final void reduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    try {
      Blocks data = scattered(Storages.apart(sendbuf, recvbuf), recvbuf, recvcounts, type);
      Span whole = data.span(0);
      Span result = share(sendbuf, recvbuf, data.count(open().rank()), type, whole);
      open().reduceScatterv(data, result, Op.of(op, type, whole.count(), sendbuf, recvbuf));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    reduceScatter(null, buf, counts, type, op);
  }

  public final void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
      throws MPIException {
    try {
      Span data = scattered(Storages.apart(sendbuf, recvbuf), recvbuf, recvcount, type);
      open()
          .reduceScatter(
              data,
              share(sendbuf, recvbuf, recvcount, type, data),
              Op.of(op, type, recvcount, sendbuf, recvbuf));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    reduceScatterBlock(null, buf, count, type, op);
  }

  public final void neighborAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      open()
          .neighbourAllGather(
              Buffers.span(Storages.apart(sendbuf, recvbuf), sendcount, sendtype),
              Buffers.result(recvbuf, (long) recvcount * neighbours().sources(), recvtype));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void neighborAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    try {
      open()
          .neighbourAllGatherv(
              Buffers.span(Storages.apart(sendbuf, recvbuf), sendcount, sendtype),
              Buffers.blocks(recvbuf, neighbours().sources(), recvcount, displs, recvtype));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void neighborAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      open()
          .neighbourAllToAll(
              Buffers.span(
                  Storages.apart(sendbuf, recvbuf),
                  (long) sendcount * neighbours().destinations(),
                  sendtype),
              Buffers.result(recvbuf, (long) recvcount * neighbours().sources(), recvtype));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final void neighborAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    try {
      open()
          .neighbourAllToAllv(
              Buffers.blocks(
                  Storages.apart(sendbuf, recvbuf),
                  neighbours().destinations(),
                  sendcount,
                  sdispls,
                  sendtype),
              Buffers.blocks(recvbuf, neighbours().sources(), recvcount, rdispls, recvtype));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  /** Sets {@code inOutBuf = inBuf op inOutBuf} on this rank alone. */
  public static void reduceLocal(
      @Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Session.job()
          .world()
          .reduceLocal(
              Buffers.span(Storages.apart(inBuf, inOutBuf), count, type),
              Buffers.result(inOutBuf, count, type),
              Op.of(op, type, count, inBuf, inOutBuf));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  // Nonblocking and persistent calls, with the parameter types that class files refer to.

  public final Request iBarrier() throws MPIException {
    try {
      return request(open().async().barrier());
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public final Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return iSend((Object) buf, count, type, dest, tag);
  }

  public final Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return ibSend((Object) buf, count, type, dest, tag);
  }

  public final Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return isSend((Object) buf, count, type, dest, tag);
  }

  public final Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return irSend((Object) buf, count, type, dest, tag);
  }

  public final Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return iRecv((Object) buf, count, type, source, tag);
  }

  public final Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sendInit((Object) buf, count, type, dest, tag);
  }

  public final Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return bSendInit((Object) buf, count, type, dest, tag);
  }

  public final Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sSendInit((Object) buf, count, type, dest, tag);
  }

  public final Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return rSendInit((Object) buf, count, type, dest, tag);
  }

  public final Prequest recvInit(
      @Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
    return recvInit((Object) buf, count, type, source, tag);
  }

  public final Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iBcast((Object) buf, count, type, root);
  }

  public final Request iGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iGather(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype, root);
  }

  public final Request iGather(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iGather((Object) buf, count, type, root);
  }

  public final Request iGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iGatherv(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, displs, recvtype, root);
  }

  public final Request iGatherv(
      @Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    return iGatherv((Object) recvbuf, recvcount, displs, recvtype, root);
  }

  public final Request iGatherv(
      @Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
    return iGatherv((Object) sendbuf, sendcount, sendtype, root);
  }

  public final Request iScatter(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iScatter(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype, root);
  }

  public final Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iScatter((Object) buf, count, type, root);
  }

  public final Request iScatterv(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iScatterv(
        (Object) sendbuf, sendcount, displs, sendtype, (Object) recvbuf, recvcount, recvtype, root);
  }

  public final Request iScatterv(
      @Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    return iScatterv((Object) sendbuf, sendcount, displs, sendtype, root);
  }

  public final Request iScatterv(
      @Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
    return iScatterv((Object) recvbuf, recvcount, recvtype, root);
  }

  public final Request iAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iAllGather((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  public final Request iAllGather(@Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iAllGather((Object) buf, count, type);
  }

  public final Request iAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return iAllGatherv(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, displs, recvtype);
  }

  public final Request iAllGatherv(
      @Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    return iAllGatherv((Object) recvbuf, recvcount, displs, recvtype);
  }

  public final Request iAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iAllToAll((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  public final Request iAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return iAllToAllv(
        (Object) sendbuf,
        sendcount,
        sdispls,
        sendtype,
        (Object) recvbuf,
        recvcount,
        rdispls,
        recvtype);
  }

  public final Request iAllToAllw(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return iAllToAllw(
        (Object) sendbuf,
        sendcount,
        sdispls,
        sendtypes,
        (Object) recvbuf,
        recvcount,
        rdispls,
        recvtypes);
  }

  public final Request iReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce((Object) sendbuf, (Object) recvbuf, count, type, op, root);
  }

  public final Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce((Object) buf, count, type, op, root);
  }

  public final Request iAllReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  public final Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce((Object) buf, count, type, op);
  }

  public final Request iReduceScatter(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) sendbuf, (Object) recvbuf, recvcounts, type, op);
  }

  public final Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) buf, counts, type, op);
  }

  public final Request iReduceScatterBlock(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock((Object) sendbuf, (Object) recvbuf, recvcount, type, op);
  }

  public final Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock((Object) buf, count, type, op);
  }

  public final Request iNeighborAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllGather(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  public final Request iNeighborAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllGatherv(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, displs, recvtype);
  }

  public final Request iNeighborAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllToAll(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  public final Request iNeighborAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllToAllv(
        (Object) sendbuf,
        sendcount,
        sdispls,
        sendtype,
        (Object) recvbuf,
        recvcount,
        rdispls,
        recvtype);
  }
}
