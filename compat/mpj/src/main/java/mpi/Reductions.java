package mpi;

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Reduction;
import io.verbena.Span;
import io.verbena.layer.Storages;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** The reductions, by a predefined operation or by the program's function. */
@SuppressWarnings("ReferenceEquality") // Programs pass one array as both buffers.
final class Reductions {
  enum Form {
    REDUCE,
    ALL_REDUCE,
    SCAN
  }

  private Reductions() {}

  /** A form without a root passes this rank as it. */
  static void reduce(
      Form form,
      Comm comm,
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op,
      int root) {
    boolean hasResult = comm.Rank() == root;
    if (Datatype.isOfObjects(datatype)) {
      Slots result = hasResult ? Slots.of(recvbuf, recvoffset, count, datatype) : null;
      new ObjectCollectives(comm)
          .reduce(
              form, Slots.of(sendbuf, sendoffset, count, datatype), result, Op.required(op), root);
      return;
    }
    Buffers.checked(sendbuf, count, datatype);
    Reduction reduction = Op.required(op).predefined;
    io.verbena.Datatype type = op.operands(datatype);
    int items = count;
    if (reduction == null) {
      // As one item, since programs expect their function to get the whole count.
      type = type.contiguous(count);
      items = 1;
      reduction = op.onWhole(datatype, count, type);
    }
    Span data = Buffers.span(sendbuf, sendoffset, items, type);
    Span result = data;
    if (hasResult && (sendbuf != recvbuf || sendoffset != recvoffset)) {
      Buffers.checked(recvbuf, count, datatype);
      result = Buffers.span(recvbuf, recvoffset, items, type);
      if (sendbuf == recvbuf && (!data.isContiguous() || data.overlaps(result))) {
        data = Storages.spanOf(Storages.apart(sendbuf, recvbuf), sendoffset, type, items);
      }
    }
    run(form, comm.open(), data, result, reduction, root);
  }

  private static void run(
      Form form, Communicator on, Span data, Span result, Reduction op, int root) {
    // No switch, whose table would keep a constant form from being folded.
    if (form == Form.ALL_REDUCE) {
      on.allReduce(data, result, op);
    } else if (form == Form.REDUCE) {
      on.reduce(data, result, op, root);
    } else {
      on.scan(data, result, op);
    }
  }

  static void reduceScatter(
      Intracomm comm,
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int[] counts,
      Datatype datatype,
      Op op) {
    Communicator on = comm.open();
    long total = Buffers.total(counts, on.size());
    Reduction predefined = Op.required(op).predefined;
    if (predefined == null || Datatype.isOfObjects(datatype)) {
      reduceThenScatter(
          comm, sendbuf, sendoffset, recvbuf, recvoffset, counts, total, datatype, op);
      return;
    }
    io.verbena.Datatype type = op.operands(Buffers.checked(sendbuf, total, datatype));
    Buffers.checked(recvbuf, counts[on.rank()], datatype);
    Blocks data =
        Buffers.blocks(Storages.apart(sendbuf, recvbuf), sendoffset, counts, type, on.size());
    on.reduceScatterv(data, Buffers.span(recvbuf, recvoffset, counts[on.rank()], type), predefined);
  }

  /** The program's function gets all blocks at once. */
  private static void reduceThenScatter(
      Intracomm comm,
      @Nullable Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int[] counts,
      long total,
      Datatype datatype,
      Op op) {
    if (total == 0) {
      return;
    }
    if (sendbuf == null || !sendbuf.getClass().isArray()) {
      throw Buffers.cannotHold(sendbuf, Datatype.required(datatype));
    }
    if (total > Integer.MAX_VALUE) {
      throw new MpiException(ErrorKind.COUNT, "no array holds " + total + " items");
    }
    int length = comm.Rank() == 0 ? Array.getLength(sendbuf) : 0;
    Object all = Array.newInstance(sendbuf.getClass().getComponentType(), length);
    reduce(Form.REDUCE, comm, sendbuf, sendoffset, all, sendoffset, (int) total, datatype, op, 0);
    int[] displacements = new int[comm.Size()];
    for (int rank = 1; rank < displacements.length; rank++) {
      displacements[rank] = displacements[rank - 1] + counts[rank - 1];
    }
    comm.scatterv(
        all,
        sendoffset,
        counts,
        displacements,
        datatype,
        recvbuf,
        recvoffset,
        counts[comm.Rank()],
        datatype,
        0);
  }
}
