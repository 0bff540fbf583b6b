package tours;

import static tours.Tour.check;
import static tours.Tour.fails;
import static tours.Tour.same;

import java.nio.IntBuffer;
import java.util.List;
import mpi.Comm;
import mpi.MPI;

/** A program that uses the whole interface, from before its start to after its end. */
public final class Tours {
  private Tours() {}

  /** It takes a folder for its files. */
  public static void main(String[] args) throws Exception {
    check(!MPI.isInitialized() && !MPI.isFinalized() && !MPI.COMM_WORLD.isNull());
    same(
        MPI.getVersion().getVersion() + "." + MPI.getVersion().getSubVersion(),
        MPI.VERSION + "." + MPI.SUBVERSION);
    check(MPI.getLibVersion().contains("Verbena"));
    check(fails(MPI.ERR_OTHER, MPI.COMM_WORLD::getRank).contains("MPI.Init"));
    IntBuffer early = Tour.ints(7, 8);

    same(MPI.InitThread(args, MPI.THREAD_MULTIPLE), MPI.THREAD_MULTIPLE);
    same(MPI.queryThread(), MPI.THREAD_MULTIPLE);
    check(MPI.isInitialized() && MPI.isThreadMain());
    for (Comm comm : List.of(MPI.COMM_WORLD, MPI.COMM_SELF)) {
      same(comm.getErrhandler(), MPI.ERRORS_ARE_FATAL);
      comm.setErrhandler(MPI.ERRORS_RETURN);
    }
    fails(MPI.ERR_OTHER, () -> MPI.Init(args));
    for (Tour tour :
        List.of(
            new MemoryTour(early),
            new MessageTour(),
            new RequestTour(),
            new CollectiveTour(false),
            new CollectiveTour(true),
            new ReductionTour(),
            new TypeTour(),
            new StructTour(),
            new CommunicatorTour(),
            new TopologyTour(),
            new WindowTour(),
            new FileTour(args[0]),
            new MistakeTour())) {
      tour.run();
      MPI.COMM_WORLD.barrier();
    }
    int rank = MPI.COMM_WORLD.getRank();
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_ARE_FATAL);
    MPI.Finalize();

    check(MPI.isInitialized() && MPI.isFinalized());
    check(fails(MPI.ERR_OTHER, MPI.COMM_WORLD::barrier).contains("finalized"));
    fails(MPI.ERR_OTHER, MPI::Finalize);
    Tour.holds(early.put(1, 9), 7, 9);
    Tour.holds(MPI.newIntBuffer(2), 0, 0);
    System.out.println("rank " + rank + " has made the tours");
  }
}
