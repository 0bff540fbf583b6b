package io.verbena.bench;

import java.util.Arrays;
import java.util.Locale;
import mpi.MPI;
import org.jspecify.annotations.NullMarked;

/**
 * One-way times between two ranks. It uses nothing but the JDK and {@code mpi}, so this one class
 * file runs on MPJ Express too. Each rank's main thread runs it.
 */
@NullMarked
public final class MpjPingPong {
  private static final int[] BYTES = {8, 1 << 10, 16 << 10, 256 << 10, 4 << 20};
  private static final double BATCH_SECONDS = 0.03;
  private static final int WARM_UP_BATCHES = 25;
  private static final int BATCHES = 11;

  private MpjPingPong() {}

  public static void main(String[] args) {
    MPI.Init(args);
    for (int bytes : BYTES) {
      double seconds = measure(bytes / Double.BYTES);
      if (MPI.COMM_WORLD.Rank() == 0) {
        System.out.printf(
            Locale.ROOT,
            "%8d bytes %10.3f us %8.0f MB/s%n",
            bytes,
            seconds * 1e6,
            bytes / seconds / 1e6);
      }
    }
    MPI.Finalize();
  }

  /** The median of the last batches. */
  private static double measure(int count) {
    int rank = MPI.COMM_WORLD.Rank();
    double[] out = new double[count];
    double[] in = new double[count];
    double[] times = new double[WARM_UP_BATCHES + BATCHES];
    int[] trips = {1};
    for (int batch = 0; batch < times.length; batch++) {
      Arrays.fill(out, 2 * batch + rank + 1);
      MPI.COMM_WORLD.Bcast(trips, 0, 1, MPI.INT, 0);
      long start = System.nanoTime();
      for (int trip = 0; trip < trips[0]; trip++) {
        trip(rank, out, in);
      }
      times[batch] = (double) (System.nanoTime() - start) / 2e9 / trips[0];
      for (double value : in) {
        if (value != 2 * batch + 2 - rank) {
          throw new IllegalStateException(
              "wrong data in batch " + batch + " of " + count + " doubles");
        }
      }
      trips[0] = (int) Math.min(8.0 * trips[0], Math.ceil(BATCH_SECONDS / 2 / times[batch]));
    }
    Arrays.sort(times, WARM_UP_BATCHES, times.length);
    return times[WARM_UP_BATCHES + BATCHES / 2];
  }

  private static void trip(int rank, double[] out, double[] in) {
    if (rank == 0) {
      MPI.COMM_WORLD.Send(out, 0, out.length, MPI.DOUBLE, 1, 0);
    }
    MPI.COMM_WORLD.Recv(in, 0, in.length, MPI.DOUBLE, 1 - rank, 0);
    if (rank == 1) {
      MPI.COMM_WORLD.Send(out, 0, out.length, MPI.DOUBLE, 0, 0);
    }
  }
}
