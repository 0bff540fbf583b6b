package mpi;

import io.verbena.Blocks;
import io.verbena.MpiException;
import io.verbena.Operations;
import io.verbena.SendMode;
import io.verbena.Span;
import org.jspecify.annotations.Nullable;

/**
 * The nonblocking and persistent calls of a {@link Comm}, for buffers of every kind. Open MPI has
 * them only for direct NIO buffers.
 */
abstract class NonblockingCalls extends CommState {
  NonblockingCalls(Errhandler handler) {
    super(handler);
  }

  private Operations<io.verbena.Request> async() {
    return open().async();
  }

  private Request startSend(
      @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
      throws MPIException {
    try {
      return request(async().send(Buffers.message(buf, count, type, dest), dest, tag, mode));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  private Prequest prepareSend(
      @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
      throws MPIException {
    try {
      return new Prequest(
          open().persistent().send(Buffers.message(buf, count, type, dest), dest, tag, mode),
          errors);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return startSend(buf, count, type, dest, tag, SendMode.STANDARD);
  }

  public Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return startSend(buf, count, type, dest, tag, SendMode.BUFFERED);
  }

  public Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return startSend(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
  }

  public Request irSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return startSend(buf, count, type, dest, tag, SendMode.READY);
  }

  public Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    try {
      return request(async().receive(Buffers.message(buf, count, type, source), source, tag));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Prequest sendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return prepareSend(buf, count, type, dest, tag, SendMode.STANDARD);
  }

  public Prequest bSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return prepareSend(buf, count, type, dest, tag, SendMode.BUFFERED);
  }

  public Prequest sSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return prepareSend(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
  }

  public Prequest rSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return prepareSend(buf, count, type, dest, tag, SendMode.READY);
  }

  public Prequest recvInit(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    try {
      return new Prequest(
          open().persistent().receive(Buffers.message(buf, count, type, source), source, tag),
          errors);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iBcast(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    try {
      return request(async().broadcast(broadcast(buf, count, type, root), root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iGather(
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
      return request(async().gather(own(sendbuf, sendcount, sendtype, root, result), result, root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iGather(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return iGather(unlessRoot(buf, root), count, type, buf, count, type, root);
  }

  public Request iGatherv(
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
      return request(async().gatherv(own(sendbuf, sendcount, sendtype, root, null), result, root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iGatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    try {
      return request(
          async().gatherv(null, atRoot(recvbuf, recvcount, displs, recvtype, root), root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iGatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
      throws MPIException {
    try {
      return request(async().gatherv(own(sendbuf, sendcount, sendtype, root, null), null, root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iScatter(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      Span data = atRoot(sendbuf, sendcount, sendtype, root);
      return request(async().scatter(data, own(recvbuf, recvcount, recvtype, root, data), root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iScatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return iScatter(buf, count, type, unlessRoot(buf, root), count, type, root);
  }

  public Request iScatterv(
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
      Blocks data = atRoot(sendbuf, sendcount, displs, sendtype, root);
      return request(async().scatterv(data, own(recvbuf, recvcount, recvtype, root, null), root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iScatterv(
      @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    try {
      return request(
          async().scatterv(atRoot(sendbuf, sendcount, displs, sendtype, root), null, root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
      throws MPIException {
    try {
      return request(async().scatterv(null, own(recvbuf, recvcount, recvtype, root, null), root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      Span result = all(recvbuf, recvcount, recvtype);
      return request(async().allGather(own(sendbuf, sendcount, sendtype, result), result));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iAllGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
    try {
      return request(async().allGather(all(buf, count, type)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    try {
      return request(
          async()
              .allGatherv(
                  own(sendbuf, sendcount, sendtype), all(recvbuf, recvcount, displs, recvtype)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iAllGatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    try {
      return request(async().allGatherv(all(recvbuf, recvcount, displs, recvtype)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      return request(
          async().allToAll(all(sendbuf, sendcount, sendtype), all(recvbuf, recvcount, recvtype)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iAllToAllv(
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
      return request(
          async()
              .allToAllv(
                  all(sendbuf, sendcount, sdispls, sendtype),
                  all(recvbuf, recvcount, rdispls, recvtype)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iAllToAllw(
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
      return request(
          async()
              .allToAllv(
                  Buffers.blocks(sendbuf, partners(), sendcount, sdispls, sendtypes),
                  Buffers.blocks(recvbuf, partners(), recvcount, rdispls, recvtypes)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    try {
      Span result = reduced(recvbuf, count, type, root);
      return request(
          async()
              .reduce(
                  own(sendbuf, count, type, root, result),
                  result,
                  reduction(op, type, count, sendbuf, recvbuf, root),
                  root));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce(unlessRoot(buf, root), buf, count, type, op, root);
  }

  public Request iAllReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Span result = Buffers.result(recvbuf, count, type);
      return request(
          async()
              .allReduce(
                  own(sendbuf, count, type, result),
                  result,
                  Op.of(op, type, count, sendbuf, recvbuf)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce(null, buf, count, type, op);
  }

  public Request iReduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
      throws MPIException {
    try {
      Blocks data = scattered(sendbuf, recvbuf, recvcounts, type);
      Span whole = data.span(0);
      Span result = share(sendbuf, recvbuf, data.count(open().rank()), type, whole);
      return request(
          async().reduceScatterv(data, result, Op.of(op, type, whole.count(), sendbuf, recvbuf)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter(null, buf, counts, type, op);
  }

  public Request iReduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
      throws MPIException {
    try {
      Span data = scattered(sendbuf, recvbuf, recvcount, type);
      return request(
          async()
              .reduceScatter(
                  data,
                  share(sendbuf, recvbuf, recvcount, type, data),
                  Op.of(op, type, recvcount, sendbuf, recvbuf)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock(null, buf, count, type, op);
  }

  public Request iNeighborAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      return request(
          async()
              .neighbourAllGather(
                  Buffers.span(sendbuf, sendcount, sendtype),
                  Buffers.result(recvbuf, (long) recvcount * neighbours().sources(), recvtype)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iNeighborAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    try {
      return request(
          async()
              .neighbourAllGatherv(
                  Buffers.span(sendbuf, sendcount, sendtype),
                  Buffers.blocks(recvbuf, neighbours().sources(), recvcount, displs, recvtype)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iNeighborAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      return request(
          async()
              .neighbourAllToAll(
                  Buffers.span(sendbuf, (long) sendcount * neighbours().destinations(), sendtype),
                  Buffers.result(recvbuf, (long) recvcount * neighbours().sources(), recvtype)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public Request iNeighborAllToAllv(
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
      return request(
          async()
              .neighbourAllToAllv(
                  Buffers.blocks(
                      sendbuf, neighbours().destinations(), sendcount, sdispls, sendtype),
                  Buffers.blocks(recvbuf, neighbours().sources(), recvcount, rdispls, recvtype)));
    } catch (MpiException e) {
      throw raise(e);
    }
  }
}
