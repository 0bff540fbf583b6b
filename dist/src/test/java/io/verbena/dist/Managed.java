package io.verbena.dist;

import io.verbena.Communicator;
import io.verbena.Job;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.ServiceLoader;

/** Programs for a job of three ranks under another process manager. The argument chooses one. */
final class Managed {
  private Managed() {}

  static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "table" -> useTheTable();
      case "work" -> work(Mpi.init());
      case "parent" -> startAChild(Mpi.init());
      case "killed", "halted" -> outliveRankOne(Mpi.init(), arguments[0]);
      default -> end(Mpi.init(), arguments[0]);
    }
  }

  private static void work(Job job) {
    Communicator world = job.world();
    int rank = world.rank();
    double[] data = new double[1 << 18];
    Arrays.fill(data, rank == 0 ? 7 : 0);
    world.broadcast(Span.of(data), 0);
    long sum = world.allReduceLong((int) data[data.length - 1] + rank, Op.SUM);
    IO.println(
        "%d of %d on %s, program %d, sum %d"
            .formatted(rank, world.size(), job.hostName(), job.programNumber(), sum));
    job.finish();
  }

  private static void startAChild(Job job) throws Exception {
    if (job.world().rank() == 0) {
      String java = System.getProperty("java.home") + "/bin/java";
      String path = System.getProperty("java.class.path");
      new ProcessBuilder(java, "-cp", path, Managed.class.getName(), "work")
          .inheritIO()
          .start()
          .waitFor();
    }
    work(job);
  }

  private static String valueOf(int rank) {
    return ("é =\n" + rank).repeat(5000);
  }

  /** Rank 0 holds a barrier up until the others have got values from behind it. */
  private static void useTheTable() throws Exception {
    ProcessManager manager =
        ServiceLoader.load(ProcessManager.Provider.class).stream()
            .map(provider -> provider.get().connect(Settings.ofProcess()))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    manager.put("long", valueOf(manager.rank()));
    manager.put("empty", "");
    Thread.currentThread().interrupt();
    manager.barrier();
    boolean right = Thread.interrupted();
    Thread waiter = Thread.ofPlatform().unstarted(manager::barrier);
    if (manager.rank() == 0) {
      while (!Files.exists(Path.of("asked1")) || !Files.exists(Path.of("asked2"))) {
        Thread.sleep(10);
      }
    }
    waiter.start();
    for (int peer = 0; peer < manager.size(); peer++) {
      right &= valueOf(peer).equals(manager.get(peer, "long"));
      right &= "".equals(manager.get(peer, "empty")) && manager.get(peer, "missing") == null;
    }
    Files.createFile(Path.of("asked" + manager.rank()));
    waiter.join();
    String secret = HexFormat.of().formatHex(manager.secret());
    IO.println(right + " " + manager.spansHosts() + " " + secret);
    manager.finish();
  }

  /** Rank 1 dies before it has sent anything, while rank 0 receives from it and rank 2 finishes. */
  private static void outliveRankOne(Job job, String how) throws Exception {
    int rank = job.world().rank();
    try {
      switch (rank) {
        case 0 -> job.world().receive(Span.of(new int[1]), 1, 0);
        case 1 -> {
          if (how.equals("halted")) {
            Runtime.getRuntime().halt(1);
          }
          new ProcessBuilder("sh", "-c", "kill -KILL " + ProcessHandle.current().pid()).start();
          Rank.sleepForEver();
        }
        default -> job.finish();
      }
    } catch (MpiException e) {
      // Hydra passes on no more output once a rank has died.
      Files.move(
          Files.writeString(Path.of("draft" + rank), e.kind().name()), Path.of("knows" + rank));
      while (!Files.exists(Path.of("knows" + (2 - rank)))) {
        Thread.sleep(10);
      }
      Runtime.getRuntime().halt(0);
    }
  }

  private static void end(Job job, String how) throws InterruptedException {
    if (how.equals("hook")) {
      Runtime.getRuntime().addShutdownHook(new Thread(job::finish));
      int rank = job.world().rank();
      Thread.sleep(rank * 300L);
      if (rank == 0) {
        System.exit(0);
      }
    } else if (job.world().rank() != 1) {
      Rank.sleepForEver();
    } else if (how.equals("abort")) {
      job.world().abort(3);
    } else if (how.equals("throw")) {
      throw new IllegalStateException("a mistake");
    }
  }
}
