package tours;

import static mpi.MPI.INT;
import static tours.Tour.check;
import static tours.Tour.fails;
import static tours.Tour.same;

import java.util.Arrays;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Spawns itself, and then meets its children again at a published port. */
public final class Family {
  private Family() {}

  public static void main(String[] args) throws MPIException {
    same(MPI.Init(args), args);
    Intracomm world = MPI.COMM_WORLD;
    world.setErrhandler(MPI.ERRORS_RETURN);
    if (Intercomm.getParent().isNull()) {
      beParent(world);
    } else {
      beChild(world, args);
    }
    MPI.Finalize();
  }

  private static void beParent(Intracomm world) throws MPIException {
    String service = "family-" + ProcessHandle.current().pid();
    String[] ports = {Intracomm.openPort(), Intracomm.openPort(MPI.INFO_NULL)};
    Intracomm.publishName(service, ports[0]);
    Intracomm.publishName(service + "b", MPI.INFO_NULL, ports[1]);
    // The children are given only the program's own classes.
    String[] words = {
      "-cp",
      Family.class.getProtectionDomain().getCodeSource().getLocation().getPath(),
      Family.class.getName(),
      service
    };
    int[] codes = {-1};
    Intercomm first = world.spawn("java", words, 1, MPI.INFO_NULL, 0, codes);
    same(codes[0], MPI.SUCCESS);
    hear(first, 0);
    hear(world.accept(ports[0], 0), 0);
    hear(world.accept(ports[1], MPI.INFO_NULL, 0), 0);
    String[] silent = Arrays.copyOf(words, 3);
    hear(
        world.spawnMultiple(
            new String[] {"java", "java"},
            new String[][] {silent, silent},
            new int[] {1, 1},
            null,
            0,
            null),
        0,
        1);

    Intracomm.unpublishName(service, ports[0]);
    Intracomm.unpublishName(service + "b", MPI.INFO_NULL, ports[1]);
    fails(MPI.ERR_NAME, () -> Intracomm.lookupName(service));
    fails(MPI.ERR_SERVICE, () -> Intracomm.unpublishName(service + "b", ports[1]));
    Intracomm.closePort(ports[0]);
    fails(MPI.ERR_PORT, () -> world.accept(ports[0], 0));
    System.out.println("the family has met");
  }

  private static void hear(Intercomm children, int... programs) throws MPIException {
    int[] got = new int[children.getRemoteSize()];
    children.gather(got, 1, INT, MPI.ROOT);
    same(got, programs);
    children.disconnect();
  }

  private static void beChild(Intracomm world, String[] args) throws MPIException {
    same(Intercomm.getParent().getName(), "MPI_COMM_PARENT");
    tell(Intercomm.getParent());
    check(Intercomm.getParent().isNull());
    if (args.length > 0) {
      tell(world.connect(Intracomm.lookupName(args[0]), 0));
      tell(world.connect(Intracomm.lookupName(args[0] + "b", MPI.INFO_NULL), MPI.INFO_NULL, 0));
    }
  }

  private static void tell(Intercomm parent) throws MPIException {
    parent.gather(new int[] {(Integer) MPI.COMM_WORLD.getAttr(MPI.APPNUM)}, 1, INT, 0);
    parent.disconnect();
  }
}
