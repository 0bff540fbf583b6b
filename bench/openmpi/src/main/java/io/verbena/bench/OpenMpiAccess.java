package io.verbena.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.bench.Calls.Access;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.jspecify.annotations.NullMarked;

/** A put, a get or an addition by rank 0 in the window of rank 1, and its flush. */
@NullMarked
final class OpenMpiAccess extends PairExercise {
  private final Access access;
  private final Win window;
  private final Buffer buffer;
  private final OpenMpiCalls.Message message;
  private final java.nio.Buffer origin;
  private final LongBuffer one;
  private final LongBuffer previous;
  private long steps;

  OpenMpiAccess(Workbench bench, Access access, OpenMpiCalls dialect) throws MPIException {
    super(bench);
    Row row = bench.row();
    this.access = access;
    ByteBuffer part = MPI.newByteBuffer((int) row.bytes());
    window = new Win(part, part.capacity(), 1, MPI.INFO_NULL, MPI.COMM_WORLD);
    buffer = leads ? bench.buffer(1) : new Buffer.OffHeap(row, MemorySegment.ofBuffer(part));
    message = dialect.message(buffer.message(0));
    origin =
        switch (message.buffer()) {
          case double[] doubles -> DoubleBuffer.wrap(doubles);
          case byte[] bytes -> ByteBuffer.wrap(bytes);
          default -> (java.nio.Buffer) message.buffer();
        };
    one = cell(row).put(0, 1);
    previous = cell(row);
    window.lockAll(0);
  }

  private static LongBuffer cell(Row row) {
    return row.kind() == BufferKind.ARRAY ? LongBuffer.allocate(1) : MPI.newLongBuffer(1);
  }

  @Override
  public void prepare(int seed) {
    if (access != Access.FETCH_AND_OP && leads == (access == Access.PUT)) {
      buffer.fill(seed);
    }
    meet();
  }

  private void meet() {
    OpenMpiCalls.make(_ -> window.sync(), 0);
    world.barrier();
    OpenMpiCalls.make(_ -> window.sync(), 0);
  }

  @Override
  public void step() {
    steps++;
    if (!leads) {
      return;
    }
    try {
      if (access == Access.PUT) {
        window.put(
            origin, message.count(), message.type(), peer, 0, message.count(), message.type());
      } else if (access == Access.GET) {
        window.get(
            origin, message.count(), message.type(), peer, 0, message.count(), message.type());
      } else {
        window.fetchAndOp(one, previous, MPI.LONG, peer, 0, MPI.SUM);
      }
      window.flush(peer);
    } catch (MPIException e) {
      throw OpenMpiCalls.unchecked(e);
    }
  }

  @Override
  public void verify(int seed) {
    meet();
    if (access != Access.FETCH_AND_OP) {
      buffer.check(seed);
    } else if (steps != (leads ? previous.get(0) + 1 : buffer.memory.get(JAVA_LONG, 0))) {
      throw buffer.row.wrongData("after " + steps + " steps");
    }
    world.barrier();
  }

  void free() throws MPIException {
    window.unlockAll();
    window.free();
  }
}
