package tour;

import static tour.Checks.expect;

import java.util.Arrays;
import mpi.MPI;

/** Calls the API of MPJ Express on four ranks, and checks each effect. */
public final class Tour {
  private Tour() {}

  public static void main(String[] launched) throws Exception {
    expect("false null", MPI.Initialized(), MPI.COMM_WORLD);
    String[] args = MPI.Init(launched);
    Checks.beyondOriginal = args[0].equals("beyond");
    int rank = MPI.COMM_WORLD.Rank();
    expect(Checks.all(rank, "4 smpdev", args), (Object[]) launched);
    expect("true true 4", MPI.Initialized(), MPI.isMainThread(), MPI.queryThread());
    expect("false true", MPI.Get_processor_name().isEmpty(), MPI.Wtick() < 1e-3);
    double start = MPI.Wtime();

    new MessageTour().run();
    new TypeTour().run();
    new CollectiveTour().run();
    new GroupTour().run();
    new BufferTour().run();

    expect(true, MPI.Wtime() > start || (!Checks.beyondOriginal && MPI.Wtime() == start));
    MPI.COMM_WORLD.Barrier();
    MPI.Finalize();
    expect("false " + rank, MPI.Initialized(), MPI.COMM_WORLD.Rank());
    System.out.println(
        "rank " + rank + " passed " + Checks.passed + " with " + Arrays.toString(args));
  }
}
