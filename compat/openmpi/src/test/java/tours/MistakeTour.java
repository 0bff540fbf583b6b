package tours;

import static mpi.MPI.INT;

import java.io.IOException;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The classes and the words of errors under {@link MPI#ERRORS_RETURN}. */
final class MistakeTour extends Tour {
  private final int[] two = new int[2];

  MistakeTour() throws MPIException {}

  /** The message names the rank and the program's line, once, and has those words. */
  private void says(String message, String words) {
    if (!message.matches("rank " + rank + ": [^:]+ at MistakeTour.java:\\d+[^:]*: .*")
        || message.contains(": rank " + rank + ": ")
        || !message.contains(words)) {
      throw new AssertionError(message);
    }
  }

  @Override
  void run() throws MPIException {
    says(fails(MPI.ERR_COUNT, () -> world.send(two, -1, INT, 0, 0)), "-1");
    says(fails(MPI.ERR_RANK, () -> world.send(two, 1, INT, size, 0)), "destination " + size);
    says(fails(MPI.ERR_TAG, () -> world.iSend(two, 1, INT, 0, -5)), "tag -5");
    says(fails(MPI.ERR_TYPE, () -> world.send(two, 1, MPI.DATATYPE_NULL, 0, 0)), "send()");
    says(
        fails(MPI.ERR_TYPE, () -> world.send(new double[1], 1, INT, 0, 0)),
        "double[] cannot hold INT");
    says(fails(MPI.ERR_BUFFER, () -> world.recv(null, 1, INT, 0, 0)), "null");
    says(fails(MPI.ERR_BUFFER, () -> world.send("text", 1, MPI.CHAR, 0, 0)), "String");
    says(fails(MPI.ERR_BUFFER, () -> world.send(new int[1][1], 1, INT, 0, 0)), "int[][]");
    says(fails(MPI.ERR_BUFFER, () -> world.send(ints(1), 2, INT, 0, 0)), "holds 1 INT");
    says(
        fails(MPI.ERR_BUFFER, () -> world.recv(ints(1).asReadOnlyBuffer(), 1, INT, 0, 0)),
        "read-only");
    says(
        throwsA(ArrayIndexOutOfBoundsException.class, () -> world.send(two, 3, INT, 0, 0))
            .getMessage(),
        "holds 2 INT");
    throwsA(
        ArrayIndexOutOfBoundsException.class, () -> world.iRecv(MPI.slice(two, 1), 2, INT, 0, 0));
    Intracomm copy = world.dup();
    says(fails(MPI.ERR_ROOT, () -> copy.bcast(two, 1, INT, size)), "root " + size);
    says(fails(MPI.ERR_OP, () -> copy.allReduce(new float[1], 1, MPI.FLOAT, MPI.BAND)), "FLOAT");
    says(
        fails(MPI.ERR_COUNT, () -> copy.allGatherv(two, new int[size - 1], new int[size], INT)),
        "counts");
    says(fails(MPI.ERR_ARG, () -> world.setErrhandler(null)), "handler");
    world.callErrhandler(MPI.ERR_OTHER);

    for (int tag = 0; tag < 4; tag++) {
      world.bSend(two, 2, INT, right, tag);
    }
    says(fails(MPI.ERR_TRUNCATE, () -> world.recv(two, 1, INT, left, 0)), "has 2 INT");
    says(fails(MPI.ERR_TYPE, () -> world.recv(new float[2], 2, MPI.FLOAT, left, 1)), "FLOAT");
    Request[] requests = {
      world.iRecv(two, 1, INT, left, 2), world.iRecv(new int[2], 2, INT, left, 3)
    };
    says(fails(MPI.ERR_IN_STATUS, () -> Request.waitAll(requests)), "tag=2");
    check(requests[0].isNull() && requests[1].isNull());

    Exception cause = new IOException("full");
    same(
        List.of(new MPIException("words").getMessage(), new MPIException(cause).getCause()),
        List.of("words", cause));
  }
}
