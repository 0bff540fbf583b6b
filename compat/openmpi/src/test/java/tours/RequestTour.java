package tours;

import static mpi.MPI.INT;

import java.nio.IntBuffer;
import java.util.Collections;
import java.util.List;
import mpi.Freeable;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Waits and tests, on messages of a rank to itself so that it knows what is complete. */
final class RequestTour extends Tour {
  private final Intracomm self = MPI.COMM_SELF;

  RequestTour() throws MPIException {}

  @Override
  void run() throws MPIException {
    idle();
    single();
    many();
    persistent();
  }

  private Request pending(int tag) throws MPIException {
    return self.iRecv(new int[1], 1, INT, 0, tag);
  }

  private void satisfy(int tag) throws MPIException {
    self.sSend(new int[1], 1, INT, 0, tag);
  }

  private static void isEmpty(Status status) throws MPIException {
    from(status, MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
    check(!status.isCancelled());
  }

  private void idle() throws MPIException {
    Request[] idle = {null, MPI.REQUEST_NULL, self.recvInit(blank(1), 1, INT, 0, 0)};
    for (Request request : List.of(idle[1], idle[2])) {
      isEmpty(request.waitStatus());
      isEmpty(request.testStatus());
      isEmpty(request.getStatus());
    }
    check(Request.testAll(idle) && idle[1].isNull() && !idle[2].isNull());
    same(
        List.of(
            Request.waitAny(idle),
            Request.testAny(idle),
            Request.waitAnyStatus(idle).getIndex(),
            Request.testAnyStatus(idle).getIndex()),
        Collections.nCopies(4, MPI.UNDEFINED));
    same(
        new Object[] {
          Request.waitSome(idle),
          Request.testSome(idle),
          Request.waitSomeStatus(idle),
          Request.testSomeStatus(idle)
        },
        new Object[4]);
    isEmpty(Request.waitAllStatus(idle)[0]);
    same(Request.waitAllStatus(new Request[0]).length, 0);
    fails(MPI.ERR_REQUEST, MPI.REQUEST_NULL::cancel);
  }

  private void single() throws MPIException {
    Request request = pending(1);
    check(!request.test() && request.testStatus() == null && request.getStatus() == null);
    satisfy(1);
    from(request.getStatus(), 0, 1, 1);
    check(!request.isNull());
    from(request.testStatus(), 0, 1, 1);
    check(request.isNull());
    request.free();

    request = pending(2);
    request.cancel();
    check(request.waitStatus().isCancelled() && request.isNull());

    int[] data = table(100_000, index -> index);
    Freeable freed = self.iSend(IntBuffer.wrap(data), data.length, INT, 0, 3);
    freed.free();
    check(((Request) freed).isNull());
    int[] got = new int[data.length];
    self.recv(got, got.length, INT, 0, 3);
    same(got, data);
  }

  private void many() throws MPIException {
    Request[] requests = new Request[9];
    for (int tag = 1; tag < requests.length; tag++) {
      requests[tag] = pending(tag);
    }
    check(
        !Request.testAll(requests)
            && Request.testAllStatus(requests) == null
            && Request.testAnyStatus(requests) == null);
    same(Request.testAny(requests), MPI.UNDEFINED);
    check(Request.testSome(requests).length == 0 && Request.testSomeStatus(requests).length == 0);
    satisfy(8);
    check(!Request.testAll(requests) && !requests[8].isNull());
    same(Request.waitAny(requests), 8);
    check(requests[8].isNull());
    satisfy(7);
    same(Request.testAny(requests), 7);
    satisfy(6);
    same(Request.waitAnyStatus(requests).getIndex(), 6);
    satisfy(5);
    satisfy(4);
    same(Request.waitSome(requests), new int[] {4, 5});
    satisfy(3);
    Status status = Request.testSomeStatus(requests)[0];
    from(status, 0, 3, 1);
    same(status.getIndex(), 3);
    satisfy(2);
    from(Request.waitSomeStatus(requests)[0], 0, 2, 1);
    satisfy(1);
    Status[] all = Request.testAllStatus(requests);
    from(all[1], 0, 1, 1);
    isEmpty(all[2]);
    check(requests[1].isNull());
  }

  private void persistent() throws MPIException {
    int[] data = new int[1];
    IntBuffer got = blank(1);
    Prequest send = world.sendInit(data, 1, INT, right, 4);
    Prequest receive = world.recvInit(got, 1, INT, left, 4);
    for (int turn = 0; turn < 3; turn++) {
      data[0] = 10 * turn + rank;
      receive.start();
      fails(MPI.ERR_REQUEST, receive::start);
      send.start();
      from(Request.waitAllStatus(new Request[] {send, receive})[1], left, 4, 1);
      holds(got, 10 * turn + left);
    }
    receive.cancel();
    check(!receive.isNull());
    receive.free();
    check(receive.isNull());
    fails(MPI.ERR_REQUEST, receive::start);
  }
}
