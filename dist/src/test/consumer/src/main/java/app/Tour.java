package app;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Launch;
import io.verbena.Mpi;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.file.FileMode;
import io.verbena.file.ParallelFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Uses each part of Verbena once. Given a file's name, it also writes that and spawns a child. */
public final class Tour {
  private record Place(int rank, String module) {}

  private Tour() {}

  public static void main(String[] arguments) {
    Mpi.run(
        world -> {
          Communicator parent = world.job().parent();
          if (parent != null) {
            parent.objects(Place.class).send(placeOf(world), 0, 0);
            parent.disconnect();
            return;
          }
          say(world, "ranks " + world.objects(Place.class).allGather(placeOf(world)));
          say(world, "tickets " + tickets(world));
          if (arguments.length > 0) {
            say(world, "file " + write(world, Path.of(arguments[0])));
            spawn(world);
          }
        });
  }

  private static Place placeOf(Communicator world) {
    return new Place(world.rank(), String.valueOf(Tour.class.getModule().getName()));
  }

  private static long tickets(Communicator world) {
    try (Window window = world.allocateWindow(Datatype.LONG, 1);
        var _ = window.lockShared(0)) {
      window.fetchAndAdd(0, 0, 1);
      world.barrier();
      return window.fetchAndAdd(0, 0, 0);
    }
  }

  private static String write(Communicator world, Path path) throws IOException {
    try (ParallelFile file = ParallelFile.open(world, path, FileMode.CREATE, FileMode.WRITE_ONLY)) {
      file.writeOrdered(Span.of(new byte[] {(byte) (world.rank() + 1)}));
    }
    world.barrier();
    return Arrays.toString(Files.readAllBytes(path));
  }

  private static void spawn(Communicator world) {
    Communicator children = world.spawn(Launch.of(1, Tour.class.getName()), 0);
    if (world.rank() == 0) {
      say(world, "child " + children.objects(Place.class).receive(0, 0));
    }
    children.disconnect();
  }

  private static void say(Communicator world, String line) {
    if (world.rank() == 0) {
      System.out.println(line);
    }
  }
}
