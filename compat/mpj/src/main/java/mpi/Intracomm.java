package mpi;

import static java.util.Objects.requireNonNull;
import static mpi.ObjectCollectives.equal;
import static mpi.ObjectCollectives.listed;

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.layer.Storages;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group, and its collectives. One array may serve to send and to receive,
 * and a buffer that a rank has no use for may be null. Any thread may call. A collective owns its
 * arrays until it returns.
 */
@SuppressWarnings("ReferenceEquality") // Programs pass one array as both buffers.
public class Intracomm extends Comm {
  Intracomm(Communicator communicator) {
    super(communicator);
  }

  private Intracomm(Group others) {
    super(others);
  }

  @Override
  Comm alike(Communicator duplicate) {
    return new Intracomm(duplicate);
  }

  /** As in the original, the ranks that pass {@link MPI#UNDEFINED} get a communicator too. */
  public Intracomm Split(int color, int key) throws MPIException {
    return Errors.call(
        "Split",
        () -> {
          boolean isDefined = color != MPI.UNDEFINED;
          if (color < 0 && isDefined) {
            throw new MpiException(ErrorKind.ARGUMENT, "the colour is negative: " + color);
          }
          Communicator defined = open().split(isDefined ? color : Communicator.UNDEFINED, key);
          Communicator rest = open().split(isDefined ? Communicator.UNDEFINED : 0, key);
          return new Intracomm(requireNonNull(isDefined ? defined : rest));
        });
  }

  /** A rank outside the group gets one that tells its size and group, and has no rank. */
  public Intracomm Create(Group group) throws MPIException {
    Communicator made = Errors.call("Create", () -> open().create(Group.membersOf(group)));
    return made == null ? new Intracomm(group) : new Intracomm(made);
  }

  /** Null for a rank beyond the grid. Ranks keep their numbers. */
  public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    Communicator made =
        Errors.call("Create_cart", () -> open().withTopology(Cartcomm.gridOf(dims, periods)));
    return made == null ? null : new Cartcomm(made);
  }

  /**
   * Null for a rank beyond the graph. Ranks keep their numbers.
   *
   * @param index for each node, where its neighbours end in {@code edges}
   */
  public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
    Communicator made =
        Errors.call("Create_graph", () -> open().withTopology(Graphcomm.graphOf(index, edges)));
    return made == null ? null : new Graphcomm(made);
  }

  final int placeAmong(int ranks) {
    if (ranks > Size()) {
      throw new MpiException(
          ErrorKind.TOPOLOGY, "it needs " + ranks + " ranks, but there are " + Size());
    }
    return Rank() < ranks ? Rank() : MPI.UNDEFINED;
  }

  public void Barrier() throws MPIException {
    try {
      open().barrier();
    } catch (MpiException e) {
      throw Errors.of("Barrier", e);
    }
  }

  public void Bcast(Object buf, int offset, int count, Datatype datatype, int root)
      throws MPIException {
    try {
      if (Datatype.isOfObjects(datatype)) {
        new ObjectCollectives(this).broadcast(Slots.of(buf, offset, count, datatype), root);
      } else if (buf instanceof mpjbuf.Buffer packed) {
        Packing.broadcast(open(), packed, datatype, root);
      } else {
        open().broadcast(Buffers.span(buf, offset, count, datatype), root);
      }
    } catch (MpiException e) {
      throw Errors.of("Bcast", e);
    }
  }

  public void Gather(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      if (Datatype.isOfObjects(sendtype)) {
        new ObjectCollectives(this)
            .gather(
                Slots.of(sendbuf, sendoffset, sendcount, sendtype),
                equal(recvbuf, recvoffset, recvcount, recvtype),
                root);
        return;
      }
      Communicator on = open();
      Span result =
          Rank() == root
              ? Buffers.span(recvbuf, recvoffset, (long) recvcount * Size(), recvtype)
              : null;
      on.gather(
          Buffers.apart(
              on, Buffers.span(sendbuf, sendoffset, sendcount, sendtype), sendtype, result),
          result,
          root);
    } catch (MpiException e) {
      throw Errors.of("Gather", e);
    }
  }

  /** Displacements count extents of the datatype. */
  public void Gatherv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      if (Datatype.isOfObjects(sendtype)) {
        new ObjectCollectives(this)
            .gather(
                Slots.of(sendbuf, sendoffset, sendcount, sendtype),
                listed(recvbuf, recvoffset, recvcount, rdispls, recvtype),
                root);
        return;
      }
      Communicator on = open();
      Span data = Buffers.span(sendbuf, sendoffset, sendcount, sendtype);
      Blocks result =
          Rank() == root
              ? Buffers.blocks(recvbuf, recvoffset, recvcount, rdispls, recvtype, Size())
              : null;
      on.gatherv(
          sendbuf == recvbuf && result != null ? Buffers.copy(on, data, sendtype) : data,
          result,
          root);
    } catch (MpiException e) {
      throw Errors.of("Gatherv", e);
    }
  }

  public void Scatter(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      if (Datatype.isOfObjects(recvtype)) {
        new ObjectCollectives(this)
            .scatter(
                equal(sendbuf, sendoffset, sendcount, sendtype),
                Slots.of(recvbuf, recvoffset, recvcount, recvtype),
                root);
        return;
      }
      Communicator on = open();
      Span result = Buffers.span(recvbuf, recvoffset, recvcount, recvtype);
      Span data =
          Rank() == root
              ? Buffers.apart(
                  on,
                  Buffers.span(sendbuf, sendoffset, (long) sendcount * Size(), sendtype),
                  sendtype,
                  result)
              : null;
      on.scatter(data, result, root);
    } catch (MpiException e) {
      throw Errors.of("Scatter", e);
    }
  }

  public void Scatterv(
      Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      scatterv(
          sendbuf,
          sendoffset,
          sendcount,
          sdispls,
          sendtype,
          recvbuf,
          recvoffset,
          recvcount,
          recvtype,
          root);
    } catch (MpiException e) {
      throw Errors.of("Scatterv", e);
    }
  }

  final void scatterv(
      Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    if (Datatype.isOfObjects(recvtype)) {
      new ObjectCollectives(this)
          .scatter(
              listed(sendbuf, sendoffset, sendcount, sdispls, sendtype),
              Slots.of(recvbuf, recvoffset, recvcount, recvtype),
              root);
      return;
    }
    Communicator on = open();
    Blocks data =
        Rank() == root
            ? Buffers.blocks(
                Storages.apart(sendbuf, recvbuf), sendoffset, sendcount, sdispls, sendtype, Size())
            : null;
    on.scatterv(data, Buffers.span(recvbuf, recvoffset, recvcount, recvtype), root);
  }

  public void Allgather(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      if (Datatype.isOfObjects(sendtype)) {
        new ObjectCollectives(this)
            .allGather(
                Slots.of(sendbuf, sendoffset, sendcount, sendtype),
                equal(recvbuf, recvoffset, recvcount, recvtype));
        return;
      }
      Communicator on = open();
      Span result = Buffers.span(recvbuf, recvoffset, (long) recvcount * Size(), recvtype);
      on.allGather(
          Buffers.apart(
              on, Buffers.span(sendbuf, sendoffset, sendcount, sendtype), sendtype, result),
          result);
    } catch (MpiException e) {
      throw Errors.of("Allgather", e);
    }
  }

  public void Allgatherv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    try {
      if (Datatype.isOfObjects(sendtype)) {
        new ObjectCollectives(this)
            .allGather(
                Slots.of(sendbuf, sendoffset, sendcount, sendtype),
                listed(recvbuf, recvoffset, recvcount, rdispls, recvtype));
        return;
      }
      Communicator on = open();
      Span data = Buffers.span(sendbuf, sendoffset, sendcount, sendtype);
      on.allGatherv(
          sendbuf == recvbuf ? Buffers.copy(on, data, sendtype) : data,
          Buffers.blocks(recvbuf, recvoffset, recvcount, rdispls, recvtype, Size()));
    } catch (MpiException e) {
      throw Errors.of("Allgatherv", e);
    }
  }

  public void Alltoall(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      if (Datatype.isOfObjects(sendtype)) {
        new ObjectCollectives(this)
            .allToAll(
                equal(sendbuf, sendoffset, sendcount, sendtype),
                equal(recvbuf, recvoffset, recvcount, recvtype));
        return;
      }
      Communicator on = open();
      Span result = Buffers.span(recvbuf, recvoffset, (long) recvcount * Size(), recvtype);
      on.allToAll(
          Buffers.apart(
              on,
              Buffers.span(sendbuf, sendoffset, (long) sendcount * Size(), sendtype),
              sendtype,
              result),
          result);
    } catch (MpiException e) {
      throw Errors.of("Alltoall", e);
    }
  }

  public void Alltoallv(
      Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    try {
      if (Datatype.isOfObjects(sendtype)) {
        new ObjectCollectives(this)
            .allToAll(
                listed(sendbuf, sendoffset, sendcount, sdispls, sendtype),
                listed(recvbuf, recvoffset, recvcount, rdispls, recvtype));
        return;
      }
      open()
          .allToAllv(
              Buffers.blocks(
                  Storages.apart(sendbuf, recvbuf),
                  sendoffset,
                  sendcount,
                  sdispls,
                  sendtype,
                  Size()),
              Buffers.blocks(recvbuf, recvoffset, recvcount, rdispls, recvtype, Size()));
    } catch (MpiException e) {
      throw Errors.of("Alltoallv", e);
    }
  }

  public void Reduce(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op,
      int root)
      throws MPIException {
    try {
      Reductions.reduce(
          Reductions.Form.REDUCE,
          this,
          sendbuf,
          sendoffset,
          recvbuf,
          recvoffset,
          count,
          datatype,
          op,
          root);
    } catch (MpiException e) {
      throw Errors.of("Reduce", e);
    }
  }

  public void Allreduce(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op)
      throws MPIException {
    try {
      Reductions.reduce(
          Reductions.Form.ALL_REDUCE,
          this,
          sendbuf,
          sendoffset,
          recvbuf,
          recvoffset,
          count,
          datatype,
          op,
          Rank());
    } catch (MpiException e) {
      throw Errors.of("Allreduce", e);
    }
  }

  public void Scan(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op)
      throws MPIException {
    try {
      Reductions.reduce(
          Reductions.Form.SCAN,
          this,
          sendbuf,
          sendoffset,
          recvbuf,
          recvoffset,
          count,
          datatype,
          op,
          Rank());
    } catch (MpiException e) {
      throw Errors.of("Scan", e);
    }
  }

  public void Reduce_scatter(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      Datatype datatype,
      Op op)
      throws MPIException {
    try {
      Reductions.reduceScatter(
          this, sendbuf, sendoffset, recvbuf, recvoffset, recvcounts, datatype, op);
    } catch (MpiException e) {
      throw Errors.of("Reduce_scatter", e);
    }
  }
}
