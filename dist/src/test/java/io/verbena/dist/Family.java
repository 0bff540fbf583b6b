package io.verbena.dist;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.Job;
import io.verbena.Launch;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** Jobs that spawn and call each other. The first argument is the part that this one plays. */
public final class Family {
  private static final String SERVICE = "a service/with an odd name";

  private Family() {}

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          switch (args[0]) {
            case "parent" -> parent(world);
            case "child" -> child(world, args);
            case "elsewhere" -> elsewhere(world, args[1]);
            case "guest" -> talk(world.job().parent());
            case "unlucky" -> unlucky(world);
            case "doomed" -> Runtime.getRuntime().halt(5);
            case "waiting" -> spawnAndWait(world);
            case "idle" -> idle(world);
            case "server" -> server(world);
            default -> client(world);
          }
        });
  }

  private static Launch playing(int ranks, String... part) {
    return Launch.of(ranks, Family.class.getName(), part);
  }

  private static String classes() {
    return Family.class.getProtectionDomain().getCodeSource().getLocation().getPath();
  }

  private static void say(Communicator among, String line) {
    List<String> lines = among.objects(String.class).gather(line, 0);
    lines.forEach(System.out::println);
  }

  /** Two jobs are spawned, and meet each other through their parent. */
  private static void parent(Communicator world) {
    Launch asCommand =
        Launch.of(
            1, "java", "-cp", classes(), Family.class.getName(), "child", "first", "a $b 'c'");
    Communicator first = world.spawn(List.of(playing(1, "child", "first", ""), asCommand), 0);
    Communicator second = world.spawn(List.of(playing(1, "child", "second", "")), 0);
    try (Communicator ours = first.merge(false);
        Communicator bridge = second.merge(false)) {
      share(ours, "parent");
      meet(ours, bridge, 1);
    }
    second.disconnect();
    first.disconnect();
    System.out.println("rings " + rings());
  }

  private static void child(Communicator world, String[] args) {
    Job job = world.job();
    Communicator parent = job.parent();
    try (Communicator ours = parent.merge(true)) {
      if (args[1].equals("first")) {
        share(ours, "program " + job.programNumber() + " [" + args[2] + "]");
        meet(ours, null, 0);
      } else {
        meet(world, ours, 0);
      }
    }
    parent.disconnect();
    if (job.parent() != null) {
      throw new AssertionError("the parent is still there");
    }
  }

  private static void share(Communicator ours, String who) {
    try (Communicator host = ours.splitByHost();
        Window window = host.allocateSharedWindow(Datatype.LONG, 1)) {
      try (Epoch _ = window.lockAll()) {
        window.fetchAndAdd(0, 0, 1);
        host.barrier();
        say(ours, who + " counts " + window.fetchAndAdd(0, 0, 0));
      }
    }
  }

  private static void meet(Communicator group, Communicator bridge, int remoteLeader) {
    Communicator cousins = group.createInter(0, bridge, remoteLeader, 9);
    try (Communicator all = cousins.merge(remoteLeader == 0 && group.size() == 1)) {
      long[] sums = new long[50_000];
      sums[49_999] = all.rank();
      all.allReduce(Span.of(sums), Op.SUM);
      if (all.rank() == 0) {
        System.out.println(all.size() + " ranks sum to " + sums[49_999]);
      }
    }
    cousins.disconnect();
  }

  /** How many memory files of rings this process has open. */
  private static long rings() {
    return List.of(new File("/proc/self/fd").listFiles()).stream()
        .filter(
            descriptor -> {
              try {
                return Files.readSymbolicLink(descriptor.toPath())
                    .toString()
                    .contains("verbena-rings");
              } catch (IOException closedMeanwhile) {
                return false;
              }
            })
        .count();
  }

  private static void elsewhere(Communicator world, String hosts) {
    talk(world.spawn(List.of(playing(2, "guest").withHint("host", hosts)), 0));
  }

  /** Neither side disconnects, so they finish together. */
  private static void talk(Communicator joined) {
    Communicator all = joined.merge(joined.job().parent() != null);
    say(all, all.job().hostName() + " has " + all.splitByHost().size());
  }

  private static void unlucky(Communicator world) {
    for (Launch launch :
        List.of(Launch.of(1, "no.such.Program"), playing(0), playing(1, "doomed"))) {
      try {
        world.spawn(List.of(launch), 0).receive(Span.of(new int[1]), 0, 0);
      } catch (MpiException e) {
        System.out.println(e.kind() + " " + e.getMessage().replace('\n', ' '));
        if (launch.arguments().contains("doomed")) {
          throw e;
        }
      }
    }
  }

  private static void spawnAndWait(Communicator world) {
    world.spawn(List.of(playing(2, "idle")), 0).receive(Span.of(new int[1]), 0, 0);
  }

  private static void idle(Communicator world) throws InterruptedException {
    world.barrier();
    System.out.println(ProcessHandle.current().pid());
    Thread.sleep(Long.MAX_VALUE);
  }

  private static void server(Communicator world) {
    Job job = world.job();
    String port = world.rank() == 0 ? job.openPort() : null;
    if (port != null) {
      job.publishName(SERVICE, port);
      System.out.println("open");
    }
    for (int clients = 0; clients < 2; clients++) {
      Communicator client = world.accept(port, 0);
      client.allReduceLong(10 + world.rank(), Op.SUM);
      client.disconnect();
    }
  }

  private static void client(Communicator world) {
    Job job = world.job();
    String port = job.lookUpName(SERVICE);
    if (port == null) {
      System.out.println("no service");
      return;
    }
    try {
      job.publishName(SERVICE, "mine");
    } catch (MpiException taken) {
      System.out.println(taken.kind());
    }
    Communicator server = world.connect(port, 0);
    System.out.println("the server says " + server.allReduceLong(0, Op.SUM));
    server.disconnect();
  }
}
