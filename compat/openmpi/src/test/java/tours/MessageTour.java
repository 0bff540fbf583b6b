package tours;

import static mpi.MPI.INT;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.concurrent.FutureTask;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;

/** Sends, receives and probes. */
final class MessageTour extends Tour {
  MessageTour() throws MPIException {}

  @Override
  void run() throws Exception {
    modes();
    corners();
    probes();
    buffered();
    twoThreads();
  }

  private void modes() throws MPIException {
    IntBuffer got = blank(12);
    Request[] receives = new Request[12];
    for (int tag = 0; tag < receives.length; tag++) {
      receives[tag] = world.iRecv(MPI.slice(got, tag), 1, INT, left, tag);
    }
    world.barrier();
    IntBuffer mine = ints(rank);
    world.send(new int[] {rank}, 1, INT, right, 0);
    world.bSend(mine, 1, INT, right, 1);
    world.sSend(mine, 1, INT, right, 2);
    world.rSend(mine, 1, INT, right, 3);
    Prequest[] prepared = {
      world.sendInit(mine, 1, INT, right, 8),
      world.bSendInit(mine, 1, INT, right, 9),
      world.sSendInit(mine, 1, INT, right, 10),
      world.rSendInit(mine, 1, INT, right, 11)
    };
    Prequest.startAll(prepared);
    Request.waitAll(
        new Request[] {
          world.iSend(new int[] {rank}, 1, INT, right, 4),
          world.ibSend(mine, 1, INT, right, 5),
          world.isSend(mine, 1, INT, right, 6),
          world.irSend(mine, 1, INT, right, 7)
        });
    Request.waitAll(prepared);
    Request.waitAll(receives);
    holds(got, table(12, _ -> left));

    Request synchronous = world.isSend(mine, 1, INT, rank, 0);
    check(!synchronous.test());
    from(world.recv(got, 12, INT, MPI.ANY_SOURCE, MPI.ANY_TAG), rank, 0, 1);
    synchronous.waitFor();
    world.barrier();
  }

  private void corners() throws MPIException {
    IntBuffer data = ints(1, 2, 3).position(1).limit(2);
    int[] got = new int[3];
    from(world.sendRecv(data, 3, INT, right, 1, got, 3, INT, left, 1), left, 1, 3);
    same(got, new int[] {1, 2, 3});
    check(data.position() == 1 && data.limit() == 2);

    int[] both = {rank};
    world.sendRecv(both, 1, INT, right, 1, both, 1, INT, left, 1);
    same(both[0], left);
    from(world.sendRecvReplace(both, 1, INT, left, 2, right, 2), right, 2, 1);
    same(both[0], rank);

    from(world.sendRecv(null, 0, INT, right, 3, null, 0, MPI.DOUBLE, left, 3), left, 3, 0);
    world.send(null, 5, INT, MPI.PROC_NULL, 0);
    from(world.recv(null, 5, INT, MPI.PROC_NULL, 0), MPI.PROC_NULL, MPI.ANY_TAG, 0);
    from(world.probe(MPI.PROC_NULL, 0), MPI.PROC_NULL, MPI.ANY_TAG, 0);

    // Bytes may hold anything, and anything may be sent as bytes.
    byte[] bytes = new byte[8];
    world.sendRecv(new int[] {6, 7}, 2, INT, right, 4, bytes, 2, INT, left, 4);
    world.sendRecv(bytes, 8, MPI.BYTE, right, 4, got, 8, MPI.BYTE, left, 4);
    same(got, new int[] {6, 7, 3});
    IntBuffer bigEndian = ByteBuffer.allocateDirect(4).asIntBuffer().put(0, rank);
    world.sendRecvReplace(bigEndian, 1, INT, right, 5, left, 5);
    holds(bigEndian, left);

    // A program can move to io.verbena one call at a time.
    Request sent = world.iSend(ints(rank), 1, INT, right, 6);
    world.communicator().receive(io.verbena.Span.of(got), left, 6);
    sent.waitFor();
    same(got[0], left);
  }

  private void probes() throws MPIException {
    Message message = new Message();
    check(
        world.iProbe(left, 7) == null
            && message.imProbe(left, 7, world) == null
            && message.isNull());
    world.barrier();
    world.bSend(new int[] {rank, 1}, 2, INT, right, 7);
    world.bSend(new int[] {rank, 2}, 2, INT, right, 7);
    from(world.probe(left, MPI.ANY_TAG), left, 7, 2);
    from(world.iProbe(left, 7), left, 7, 2);
    same(world.probe(left, 7).getError(), MPI.SUCCESS);
    IntBuffer got = blank(2);
    from(message.imProbe(left, 7, world), left, 7, 2);
    check(!message.isNull() && !message.isNoProc());
    from(message.mRecv(got, 2, INT), left, 7, 2);
    holds(got, left, 1);
    from(message.mProbe(left, 7, world), left, 7, 2);
    message.imRecv(got, 2, INT).waitFor();
    holds(got, left, 2);
    fails(MPI.ERR_REQUEST, () -> message.mRecv(got, 2, INT));
    message.mProbe(MPI.PROC_NULL, 0, world);
    check(message.isNoProc());
    from(message.mRecv(null, 1, INT), MPI.PROC_NULL, MPI.ANY_TAG, 0);
    check(message.isNull());
  }

  private void buffered() throws MPIException {
    int[] data = table(100_000, index -> index + rank);
    byte[] room = new byte[world.packSize(data.length, INT) + MPI.BSEND_OVERHEAD];
    MPI.attachBuffer(room);
    fails(MPI.ERR_BUFFER, () -> MPI.attachBuffer(room));
    world.bSend(data, data.length, INT, right, 8);
    world.recv(data, data.length, INT, left, 8);
    same(data, table(data.length, index -> index + left));
    room[0] = 9;
    check(MPI.detachBuffer()[0] == 9 && MPI.detachBuffer() == null);
  }

  private void twoThreads() throws Exception {
    FutureTask<Void> other = new FutureTask<>(() -> circulate(10));
    new Thread(other).start();
    circulate(11);
    other.get();
  }

  private Void circulate(int tag) throws MPIException {
    int[] got = new int[tag];
    for (int turn = 0; turn < 100; turn++) {
      from(
          world.sendRecv(table(tag, _ -> tag), tag, INT, right, tag, got, tag, INT, left, tag),
          left,
          tag,
          tag);
      same(got[tag - 1], tag);
    }
    return null;
  }
}
