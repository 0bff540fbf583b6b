package tours;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import mpi.Datatype;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** One-sided access. */
final class WindowTour extends Tour {
  private final IntBuffer memory = blank(8);
  private final Win window = new Win(memory, 8, 1, MPI.INFO_NULL, world);
  private final IntBuffer got = blank(2);

  WindowTour() throws MPIException {}

  @Override
  void run() throws MPIException {
    same(window.getErrhandler(), MPI.ERRORS_ARE_FATAL);
    window.setErrhandler(MPI.ERRORS_RETURN);
    fences();
    groups();
    locks();
    requests();
    mistakes();
    labels();
    window.free();
    fails(MPI.ERR_WIN, window::sync);
    flavors();
  }

  private void fences() throws MPIException {
    Datatype spaced = committed(Datatype.createVector(2, 1, 2, INT));
    window.fence(MPI.MODE_NOPRECEDE);
    window.put(ints(rank, 5), 2, INT, right, 0, 1, spaced);
    window.put(new int[] {7}, 1, INT, right, 1, 1, INT);
    window.put(null, 1, INT, MPI.PROC_NULL, 0, 1, INT);
    window.put(null, 0, INT, right, 8, 0, INT);
    window.accumulate(ints(2), 1, INT, 0, 3, 1, INT, SUM);
    window.fence(0);
    holds(memory, left, 7, 5, rank == 0 ? 2 * size - 1 : -1);
    window.get(got, 2, INT, right, 0, 1, spaced);
    window.fence(MPI.MODE_NOSUCCEED | MPI.MODE_NOPUT);
    holds(got, rank, 5);
  }

  private void groups() throws MPIException {
    Group all = world.getGroup();
    for (int turn = 0; turn < 2; turn++) {
      window.post(all.incl(new int[] {left}), 0);
      window.start(all.incl(new int[] {right}), 0);
      window.put(ints(rank + turn), 1, INT, right, 4, 1, INT);
      window.complete();
      if (turn == 0) {
        window.waitFor();
      } else {
        while (!window.test()) {
          Thread.onSpinWait();
        }
      }
      same(memory.get(4), left + turn);
    }
    world.barrier();
  }

  private void locks() throws MPIException {
    window.lock(MPI.LOCK_EXCLUSIVE, right, 0);
    window.lock(MPI.LOCK_SHARED, MPI.PROC_NULL, 0);
    window.getAccumulate(ints(3), 1, INT, got, 1, INT, right, 1, 1, INT, MPI.PROD);
    window.flushLocal(right);
    holds(got, 7);
    window.fetchAndOp(ints(4), got, INT, right, 1, MPI.REPLACE);
    window.flush(right);
    holds(got, 21);
    window.fetchAndOp(null, got, INT, right, 1, MPI.NO_OP);
    window.unlock(MPI.PROC_NULL);
    window.unlock(right);
    holds(got, 4);
    world.barrier();

    window.lockAll(0);
    window.compareAndSwap(ints(rank), ints(-1), got, INT, 0, 5);
    window.flushLocalAll();
    int[] winners = {got.get(0) == -1 ? 1 : 0};
    window.put(ints(rank), 1, INT, right, 6, 1, INT);
    window.flushAll();
    world.allReduce(winners, 1, INT, SUM);
    window.sync();
    same(List.of(winners[0], memory.get(6)), List.of(1, left));
    window.unlockAll();
  }

  private void requests() throws MPIException {
    window.lockAll(MPI.MODE_NOCHECK);
    window.rPut(ints(10), 1, INT, right, 7, 1, INT).waitFor();
    window.flush(right);
    window.rAccumulate(ints(1), 1, INT, right, 7, 1, INT, SUM).waitFor();
    window.rGetAccumulate(ints(2), 1, INT, got, 1, INT, right, 7, 1, INT, SUM).waitFor();
    holds(got, 11);
    window.flush(right);
    window.rGet(got, 1, INT, right, 7, 1, INT).waitFor();
    holds(got, 13);
    window.unlockAll();
    world.barrier();
  }

  private void mistakes() throws MPIException {
    fails(MPI.ERR_RMA_SYNC, () -> window.put(got, 1, INT, 0, 0, 1, INT));
    fails(MPI.ERR_RMA_SYNC, () -> window.unlock(0));
    fails(MPI.ERR_RMA_SYNC, window::complete);
    fails(MPI.ERR_LOCKTYPE, () -> window.lock(77, 0, 0));
    fails(MPI.ERR_ASSERT, () -> window.fence(1 << 20));
    fails(MPI.ERR_SIZE, () -> new Win(memory, -1, 1, null, world));
    fails(MPI.ERR_DISP, () -> new Win(memory, 1, 0, null, world));
    fails(MPI.ERR_BUFFER, () -> new Win(memory, 9, 1, null, world));
    window.lockAll(0);
    fails(MPI.ERR_DISP, () -> window.put(got, 2, INT, 0, 7, 2, INT));
    fails(MPI.ERR_RANK, () -> window.get(got, 1, INT, size, 0, 1, INT));
    fails(MPI.ERR_OP, () -> window.accumulate(got, 1, INT, 0, 0, 1, INT, null));
    check(
        fails(
                MPI.ERR_TYPE,
                () -> window.accumulate(ByteBuffer.allocate(4), 1, INT, 0, 0, 1, INT, SUM))
            .contains("byte order"));
    window.unlockAll();
    window.callErrhandler(MPI.ERR_OTHER);
  }

  private void labels() throws MPIException {
    int key = Win.createKeyval();
    window.setAttr(key, "kept");
    window.setName("eight");
    Info hints = new Info();
    hints.set("no_locks", "false");
    window.setInfo(hints);
    same(
        List.of(
            window.getAttr(key),
            window.getName(),
            window.getInfo().get("no_locks"),
            window.getAttr(MPI.WIN_SIZE),
            window.getAttr(MPI.WIN_DISP_UNIT)),
        List.of("kept", "eight", "false", 32, 4));
    same(window.getAttr(MPI.WIN_BASE), (int) MemorySegment.ofBuffer(memory).address());
    same(Group.compare(window.getGroup(), world.getGroup()), MPI.IDENT);
    window.deleteAttr(key);
    check(window.getAttr(key) == null);
    Win.freeKeyval(key);
    fails(MPI.ERR_KEYVAL, () -> window.getAttr(key));
  }

  private void flavors() throws MPIException {
    ByteBuffer bytes = MPI.newByteBuffer(2);
    byte[] array = new byte[2];
    for (Win made :
        List.of(
            new Win(2, 1, null, world, bytes, Win.FLAVOR_PRIVATE),
            new Win(rank == 0 ? array : null, rank == 0 ? 2 : 0, 1, null, world))) {
      made.fence(0);
      made.accumulate(new byte[] {(byte) 200}, 1, MPI.BYTE, 0, 1, 1, MPI.BYTE, MPI.MAX);
      made.fence(0);
      made.free();
    }
    same(new byte[] {bytes.get(1), array[1]}, rank == 0 ? new byte[] {-56, -56} : new byte[2]);

    Win dynamic = new Win(MPI.INFO_NULL, world);
    dynamic.setErrhandler(MPI.ERRORS_RETURN);
    dynamic.attach(memory, 8);
    fails(MPI.ERR_WIN, () -> dynamic.attach(MPI.slice(memory, 4), 4));
    dynamic.detach(memory);
    fails(MPI.ERR_BASE, () -> dynamic.detach(memory));
    dynamic.attach(MPI.slice(memory, 4), 4);
    dynamic.free();
  }
}
