package tours;

import static mpi.MPI.INT;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;

/** Buffers, their slices, and the rest of {@link MPI}. */
final class MemoryTour extends Tour {
  private final IntBuffer early;

  MemoryTour(IntBuffer early) throws MPIException {
    this.early = early;
  }

  @Override
  void run() throws Exception {
    kinds();
    slicesLieInTheSharedHeap();
    unusedBuffersAreCollected();
    double before = MPI.wtime();
    Thread.sleep(2);
    check(MPI.wtime() - before >= 0.002 && MPI.wtick() > 0 && MPI.wtick() <= 0.001);
    same(MPI.getProcessorName(), world.communicator().job().hostName());
    MPI.pControl(1, null);
    same(new MPI().getClass(), MPI.class);
    FutureTask<Boolean> elsewhere = new FutureTask<>(MPI::isThreadMain);
    new Thread(elsewhere).start();
    check(!elsewhere.get());
    throwsA(IllegalArgumentException.class, () -> MPI.newDoubleBuffer(1 << 28));
    throwsA(IllegalArgumentException.class, () -> MPI.newByteBuffer(-1));
  }

  private void kinds() throws MPIException {
    ByteBuffer bytes = MPI.newByteBuffer(4).put(2, (byte) 5).limit(1);
    same(MPI.slice(bytes, 2).get(), (byte) 5);
    check(bytes.limit() == 1 && bytes.isDirect() && MPI.slice(bytes, 4).capacity() == 0);
    same(
        List.of(bytes.order(), MPI.slice(bytes, 1).order(), MPI.slice(new byte[2], 1).order()),
        Collections.nCopies(3, ByteOrder.nativeOrder()));
    passes(MPI.slice(new byte[] {0, 5}, 1), MPI.slice(MPI.newByteBuffer(3), 2), MPI.BYTE);
    passes(MPI.slice(new char[] {0, 5}, 1), MPI.slice(MPI.newCharBuffer(3), 2), MPI.CHAR);
    passes(MPI.slice(new short[] {0, 5}, 1), MPI.slice(MPI.newShortBuffer(3), 2), MPI.SHORT);
    passes(MPI.slice(new int[] {0, 5}, 1), MPI.slice(MPI.newIntBuffer(3), 2), INT);
    passes(MPI.slice(new long[] {0, 5}, 1), MPI.slice(MPI.newLongBuffer(3), 2), MPI.LONG);
    passes(MPI.slice(new float[] {0, 5}, 1), MPI.slice(MPI.newFloatBuffer(3), 2), MPI.FLOAT);
    passes(MPI.slice(new double[] {0, 5}, 1), MPI.slice(MPI.newDoubleBuffer(3), 2), MPI.DOUBLE);
  }

  private void passes(Buffer data, Buffer buffer, Datatype type) throws MPIException {
    check(!data.equals(buffer));
    world.sendRecv(data, 1, type, right, 0, buffer, 1, type, left, 0);
    same(buffer, data);
  }

  private void slicesLieInTheSharedHeap() throws IOException {
    Path maps = Path.of("/proc/self/maps");
    if (Files.exists(maps)) {
      List<String> heap =
          Files.readAllLines(maps).stream().filter(line -> line.contains("verbena-heap")).toList();
      for (Buffer buffer : List.of(early, MPI.slice(MPI.newDoubleBuffer(1 << 16), 9))) {
        long address = MemorySegment.ofBuffer(buffer).address();
        check(
            heap.stream()
                .map(line -> line.split("[- ]", -1))
                .anyMatch(
                    range ->
                        Long.parseLong(range[0], 16) <= address
                            && address < Long.parseLong(range[1], 16)));
      }
    }
  }

  /** Having been sent must not keep an array alive. */
  private void unusedBuffersAreCollected() throws MPIException {
    int[] array = new int[1];
    world.sendRecvReplace(array, 1, INT, right, 0, left, 0);
    WeakReference<int[]> watched = new WeakReference<>(array);
    array = null;
    System.gc();
    check(watched.refersTo(null));
  }
}
