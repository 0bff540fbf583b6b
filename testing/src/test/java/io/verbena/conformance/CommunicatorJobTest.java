package io.verbena.conformance;

import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectUsable;
import static io.verbena.conformance.CommunicatorCases.jobRanks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Attribute;
import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.ErrorHandler;
import io.verbena.ErrorKind;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.testing.MpiTest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Collectives and communicators in jobs that are too special or too long for every transport. */
class CommunicatorJobTest {
  /** A rank of the large job. */
  public static final class Crowd {
    private Crowd() {}

    public static void main(String[] args) {
      Mpi.run(
          world -> {
            CollectiveTrial.sweep(world, Collective.of(world), 0, 3000);
            try (Communicator part =
                world.split(world.rank() < world.size() * 3 / 5 ? 0 : 1, -world.rank())) {
              CollectiveTrial.sweep(part, Collective.of(part), 100, 61);
            }
            System.out.print(".");
          });
    }
  }

  @Test
  @Tag("slow")
  void manyProcesses() throws Exception {
    int ranks = Sample.IS_THOROUGH ? 64 : 19;
    String output =
        Watchdog.job(ranks)
            .with("--transport", "shm")
            .withJvmOptions("-Xmx96m", "-XX:TieredStopAtLevel=1")
            .withTimeout(Watchdog.PATIENCE.multipliedBy(3))
            .runMain(Crowd.class);
    assertThat(output).isEqualTo(".".repeat(ranks));
  }

  /** The hosts have 3, 2 and 2 ranks, which in the second communicator are dealt out in turn. */
  @MpiTest(ranks = 7, settings = "--simulated-hosts=3", timeoutSeconds = Watchdog.SECONDS)
  void collectivesCrossHosts(Communicator world) {
    int[][] hosts = {{0, 1, 2}, {3, 4}, {5, 6}};
    try (Communicator host = world.splitByHost();
        Communicator dealt = world.split(0, host.rank());
        Communicator both = TwoGroupCases.evenAndOdd(world)) {
      assertThat(jobRanks(host.group())).isEqualTo(hosts[world.rank() * 3 / 7]);
      for (Communicator each : List.of(world, host, dealt, both)) {
        each.barrier();
        CollectiveTrial.sweep(each, Collective.of(each), 7, 0, 8, 1000, 90_000);
      }
      UserOpCases.structsCombineInRankOrder(dealt);
    }
  }

  @Test
  void twoRootsOfTheLastCollectiveAreFoundAtTheEnd() {
    for (String transport : List.of("shm", "tcp")) {
      assertThatThrownBy(
              () ->
                  Watchdog.job(2)
                      .with("--transport", transport)
                      .run(
                          world ->
                              world.scatter(
                                  Span.of(new int[2]), Span.of(new int[1]), world.rank())))
          .hasMessageContainingAll(
              "finish()", "collective number 1 of the world", "scatter at root");
    }
  }

  /** Tags come round again after 262,144 calls, which must not pass for a disagreement. */
  @MpiTest(ranks = 3, transports = "tcp", timeoutSeconds = Watchdog.SECONDS)
  @Tag("slow")
  void aRankMayRunAheadByMoreCallsThanThereAreTags(Communicator world) {
    int calls = 300_000;
    int[] own = new int[1];
    int[] all = new int[3];
    Span signal = Span.of(new int[0]);
    if (world.rank() == 0) {
      world.receive(signal, 1, 0);
    }
    for (int call = 0; call < calls; call++) {
      own[0] = call + world.rank();
      world.gatherv(Span.of(own), Blocks.of(Span.of(all), new int[] {1, 1, 1}), 0);
      if (world.rank() == 0 && (all[1] != call + 1 || all[2] != call + 2)) {
        throw new AssertionError("call " + call + " has gathered " + all[1] + ", " + all[2]);
      }
    }
    if (world.rank() == 1) {
      world.send(signal, 0, 0);
    }
  }

  /** More than there are ids, each with a message and a collective. */
  @MpiTest(timeoutSeconds = Watchdog.SECONDS)
  @Tag("slow")
  void idsAreRecycled(Communicator world) {
    long[] value = new long[1];
    for (int round = 0; round < 100_000; round++) {
      try (Communicator made = round % 4 == 0 ? world.split(0, 0) : world.duplicate()) {
        value[0] = round;
        made.sendReceiveReplace(Span.of(value), 1 - made.rank(), 0, 1 - made.rank(), 0);
        assertThat(made.allReduceLong(value[0], Op.SUM)).isEqualTo(2L * round);
      }
    }
  }

  @MpiTest(ranks = 1, timeoutSeconds = Watchdog.SECONDS)
  void persistentRequestsThatAreLostFreeTheirCommunicators(Communicator world) {
    int[] value = {7};
    int[] heard = {0};
    Communicator first = world.duplicate();
    var send = first.persistent().send(Span.of(value), 0, 0);
    var receive = first.persistent().receive(Span.of(heard), 0, 0);
    first.close();
    for (int round = 0; round < 40_000; round++) {
      try (Communicator copy = world.duplicate()) {
        var _ = copy.persistent().send(Span.of(value), 0, 0);
      }
    }
    receive.start();
    send.start();
    send.await();
    receive.await();
    assertThat(heard).containsExactly(7);
  }

  /** Only rank 0 runs out. */
  @MpiTest(timeoutSeconds = Watchdog.SECONDS)
  void tooManyAreRefusedOnAllRanksUntilSomeClose(Communicator world) {
    List<Communicator> open = new ArrayList<>();
    if (world.rank() == 0) {
      expectRefusal(
          ErrorKind.NO_MEMORY,
          () -> {
            while (open.size() < 1_000_000) {
              open.add(world.self().duplicate());
            }
          });
      assertThat(open).hasSizeGreaterThan(32_000);
    }
    expectRefusal(ErrorKind.NO_MEMORY, world::duplicate);
    open.stream().limit(1).forEach(Communicator::close);
    expectUsable(world.duplicate());
  }

  @Test
  void attributesAreDeletedAsTheJobFinishes() throws Exception {
    List<String> deleted = new CopyOnWriteArrayList<>();
    Watchdog.job(2)
        .run(
            world -> {
              Attribute<String> key =
                  Attribute.named(
                      "key",
                      (_, _) -> null,
                      (_, value) -> {
                        long ranks = world.allReduceLong(1, Op.SUM);
                        if (world.rank() == 0) {
                          deleted.add(value + ranks);
                        }
                      });
              world.setAttribute(key, "world");
              world.self().setAttribute(key, "self");
            });
    assertThat(deleted).containsExactly("self2", "world2");
  }

  @Test
  void theAbortingHandlerEndsTheJobThoughTheFailureIsCaught() {
    assertThatThrownBy(
            () ->
                Watchdog.job(2)
                    .run(
                        world -> {
                          world.setErrorHandler(ErrorHandler.ABORT);
                          if (world.rank() == 0) {
                            assertThatThrownBy(() -> world.send(Span.empty(), 9, 0));
                          } else {
                            world.receive(Span.empty(), 0, 0);
                          }
                        }))
        .isInstanceOf(MpiException.class)
        .hasMessageContaining("aborted");
  }
}
