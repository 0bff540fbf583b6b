package io.verbena.dist;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.dist.Mortal.require;

import io.verbena.Assertion;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.ErrorKind;
import io.verbena.Group;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.Window;
import io.verbena.file.FileMode;
import io.verbena.file.ParallelFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** What each kind of call does after a death. Of four ranks, the last dies with much under way. */
final class Survivors {
  private static final int DEAD = 3;
  private static final int LARGE = 1 << 20;

  private Survivors() {}

  static void main(String[] arguments) {
    Mpi.run(Survivors::outliveOne);
  }

  static void die() {
    try {
      new ProcessBuilder("sh", "-c", "kill -KILL " + ProcessHandle.current().pid()).start();
      Rank.sleepForEver();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  static void expectLoss(Runnable call, String words) {
    try {
      call.run();
    } catch (MpiException e) {
      require(e.kind() == ErrorKind.PEER_LOST && e.getMessage().contains(words), e);
      return;
    }
    require(false, "no failure with " + words);
  }

  private static void outliveOne(Communicator world) {
    int rank = world.rank();
    Communicator reversed = world.split(0, -rank);
    Communicator living = world.split(rank == DEAD ? 1 : 0, 0);
    Communicator pairs = world.split(rank / 2, 0).createInter(0, world, rank < 2 ? 2 : 0, 0);
    Window window = world.allocateWindow(Datatype.LONG, 2);
    ParallelFile file =
        ParallelFile.open(world, Path.of("shared"), FileMode.CREATE, FileMode.READ_WRITE);
    if (rank == DEAD) {
      var _ = window.lockExclusive(0);
      world.send(Span.of(new int[] {42}), 0, 1);
      var _ = world.async().send(Span.of(new byte[LARGE]), 0, 2);
      world.send(Span.of(new byte[1]), 0, 2);
      world.barrier();
      living.close();
      world.receive(Span.empty(), 0, 3);
      die();
    }
    Request fromDead = world.async().receive(Span.empty(), DEAD, 9);
    Request toDead = world.async().send(Span.of(new byte[LARGE]), DEAD, 9);
    Request fromAny = world.async().receive(Span.empty(), ANY_SOURCE, 9);
    Request fromLiving = world.async().receive(Span.empty(), (rank + 1) % DEAD, 10);
    Epoch.Exposure exposure = window.post(DEAD);
    world.barrier();
    Request collective = world.async().allReduce(Span.of(new int[1]), Span.of(new int[1]), Op.SUM);
    living.barrier();
    if (rank == 0) {
      world.send(Span.empty(), DEAD, 3);
    }
    expectLoss(() -> window.lockShared(0), "held or awaited the lock of rank 0; rank 3 is lost");
    for (Request request : new Request[] {fromDead, toDead, fromAny, collective}) {
      expectLoss(request::await, "rank 3 is lost");
    }
    expectLoss(exposure::close, "rank 3 is lost");
    world.send(Span.empty(), (rank + 2) % DEAD, 10);
    fromLiving.await();
    checkMessages(world);
    expectLoss(() -> reversed.send(Span.empty(), 0, 0), "rank 0 (rank 3 of the job) is lost");
    require(living.allReduceLong(1, Op.SUM) == DEAD && living.failedGroup().size() == 0, living);
    checkWindow(living, window);
    expectLoss(() -> file.writeAtAll(0, Span.of(new byte[1])), "rank 3 is lost");
    expectLoss(file::close, "rank 3 is lost");
    checkRecovery(world, pairs);
    IO.println("rank " + rank + " has survived");
  }

  private static void checkMessages(Communicator world) {
    require(world.failedGroup().equals(world.group().include(DEAD)), world.failedGroup());
    for (SendMode mode : SendMode.values()) {
      expectLoss(() -> world.send(Span.empty(), DEAD, 0, mode), "rank 3 is lost");
    }
    expectLoss(() -> world.probe(DEAD, 0), "rank 3 is lost");
    expectLoss(() -> world.objects(String.class).receive(DEAD, 0), "rank 3 is lost");
    expectLoss(() -> world.tryProbe(ANY_SOURCE, 0, new Status()), "acknowledgeFailures()");
    expectLoss(world::barrier, "rank 3 is lost");
    expectLoss(world::duplicate, "rank 3 is lost");
    if (world.rank() == 0) {
      int[] last = {0};
      world.receive(Span.of(last), DEAD, 1);
      require(last[0] == 42, "a message that came before the death");
      // The short message behind the offer must not pass for it.
      expectLoss(() -> world.receive(Span.of(new byte[LARGE]), DEAD, 2), "rank 3 is lost");
      world.acknowledgeFailures();
    }
    expectLoss(() -> world.agree(1), "acknowledgeFailures()");
    require(world.acknowledgeFailures().size() == 1, "one failure");
    require(world.agree(~(1 << world.rank())) == ~0b111, "the agreement");
    int right = (world.rank() + 1) % DEAD;
    world.sendReceiveReplace(Span.of(new byte[LARGE]), right, 4, ANY_SOURCE, 4);
  }

  private static void checkWindow(Communicator living, Window window) {
    expectLoss(() -> window.lockShared(DEAD), "rank 3 is lost");
    expectLoss(() -> window.start(DEAD), "rank 3 is lost");
    expectLoss(window::lockAll, "the lock of rank 0");
    long[] count = {0};
    for (int turn = 0; turn < 2; turn++) {
      try (var _ = window.lockExclusive(1)) {
        window.get(Span.of(count), 1, 0);
        window.flush(1);
        // So long that the others ask whether the holder lives.
        LockSupport.parkNanos(turn == 0 ? 80_000_000 : 0);
        window.put(Span.of(new long[] {count[0] + 1}), 1, 0);
      }
    }
    living.barrier();
    try (var _ = window.lockAll(Assertion.NO_CHECK)) {
      expectLoss(() -> window.put(Span.of(count), DEAD, 0), "rank 3 is lost");
      expectLoss(() -> window.flush(DEAD), "rank 3 is lost");
      require(window.fetchAndAdd(1, 0, 0) == 2 * DEAD, "the count");
    }
    expectLoss(window::fence, "rank 3 is lost");
    require(window.failedGroup().size() == 1, window.failedGroup());
    window.close();
  }

  private static void checkRecovery(Communicator world, Communicator pairs) {
    Group alive = world.group().exclude(DEAD);
    require(world.createGroup(alive, 0).allReduceLong(1, Op.SUM) == DEAD, "a group of the living");
    Communicator shrunk = world.shrink();
    require(shrunk.group().equals(alive) && shrunk.allReduceLong(1, Op.SUM) == DEAD, shrunk);
    Communicator fewer = pairs.shrink();
    require(fewer.remoteGroup().size() == (world.rank() < 2 ? 1 : 2), fewer.remoteGroup());
    require(fewer.merge(false).size() == DEAD, "the merged groups");
  }

  /** A spawned rank dies, and the two jobs go on together without it. */
  static final class Family {
    static void main(String[] arguments) {
      Mpi.run(
          world -> {
            Communicator parent = world.job().parent();
            Communicator joined =
                parent != null
                    ? parent
                    : world.spawn(List.of(io.verbena.Launch.of(2, Family.class.getName())), 0);
            Communicator all = joined.merge(parent != null);
            all.agree(0);
            if (all.rank() == all.size() - 1) {
              // No survivor is still in the agreement.
              IntStream.range(0, all.rank()).forEach(from -> all.receive(Span.empty(), from, 0));
              die();
            }
            all.send(Span.empty(), all.size() - 1, 0);
            expectLoss(all::barrier, "is lost");
            IO.println(all.shrink().allReduceLong(1, Op.SUM) + " go on");
          });
    }
  }

  /** Agrees and shrinks without a pause, while the leaders die one after another. */
  static final class Voters {
    static final int LEFT = 2;

    static void main(String[] arguments) {
      Mpi.run(
          world -> {
            int seed = Integer.parseInt(arguments[0]);
            SplittableRandom random = new SplittableRandom(31L * seed + world.rank());
            world.agree(0);
            if (world.rank() < world.size() - LEFT) {
              long nanos = 30_000_000L * world.rank() + random.nextLong(60_000_000);
              Thread.ofPlatform().start(() -> dieAfter(nanos));
            }
            Communicator team = world.shrink();
            for (int turn = 0; team.size() > LEFT; turn++) {
              IO.println(world.rank() + " turn " + turn + ": " + team.group() + vote(team, turn));
              if (turn % 4 == 0) {
                try (Communicator old = team) {
                  team = old.shrink();
                }
              }
            }
          });
    }

    private static void dieAfter(long nanos) {
      LockSupport.parkNanos(nanos);
      die();
    }

    private static String vote(Communicator team, int turn) {
      try {
        return " agree on " + team.agree(~(1 << (team.rank() + turn) % Integer.SIZE));
      } catch (MpiException e) {
        require(team.acknowledgeFailures().size() > 0, e);
        return " fail";
      }
    }
  }

  /** Rank 1 fills its heap on a thread of its own, while its main thread and the others wait. */
  static final class Glutton {
    static final Queue<long[]> KEPT = new ConcurrentLinkedQueue<>();

    static void main(String[] arguments) {
      Mpi.run(
          world -> {
            if (world.rank() == 1) {
              Thread.ofPlatform().start(Glutton::eat);
              Rank.sleepForEver();
            }
            expectLoss(() -> world.receive(Span.empty(), 1, 0), "rank 1 is lost");
          });
    }

    private static void eat() {
      while (true) {
        KEPT.add(new long[16]);
      }
    }
  }
}
