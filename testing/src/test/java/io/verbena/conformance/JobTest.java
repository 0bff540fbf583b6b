package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.eventually;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectRefusal;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Program;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.Window;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How jobs start and end. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JobTest {
  /** Only for {@link SuiteInThreads}: {@link StallTest} has the local configurations. */
  void aDeadlockIsDescribedAndEnded(Configuration configuration) {
    Stalls.everyKindOfWait(configuration);
  }

  private static void run(Configuration configuration, int ranks, Program program) {
    Mpi.runInThreads(ranks, configuration.settings(""), program);
  }

  @ParameterizedTest
  @MethodSource("io.verbena.conformance.Configuration#local")
  void everyRankRunsOnce(Configuration configuration) {
    List<String> places = Collections.synchronizedList(new ArrayList<>());
    run(configuration, 3, world -> places.add(world.rank() + " of " + world.size()));
    assertThat(places).containsExactlyInAnyOrder("0 of 3", "1 of 3", "2 of 3");
  }

  @Test
  void badSettingsAreNamed() {
    Program never =
        _ -> {
          throw new AssertionError("the job started");
        };
    ErrorKind kind = ErrorKind.START;
    expectRefusal(
        kind,
        () -> Mpi.runInThreads(2, Map.of("--eager-limt", "1"), never),
        "--eager-limt",
        "--eager-limit");
    expectRefusal(
        kind, () -> Mpi.runInThreads(2, Map.of("verbena.transport", "tpc"), never), "tpc", "tcp");
    expectRefusal(
        kind, () -> Mpi.runInThreads(2, Map.of("VERBENA_EAGER_LIMIT", "lots"), never), "lots");
    expectRefusal(kind, () -> Mpi.runInThreads(-4, Map.of(), never), -4);
  }

  @ParameterizedTest
  @MethodSource("io.verbena.conformance.Configuration#local")
  void failureOfOneRankStopsTheOthers(Configuration configuration) {
    IllegalStateException failure = new IllegalStateException("rank 0 gives up");
    List<ErrorKind> seen = Collections.synchronizedList(new ArrayList<>());
    Program program =
        world -> {
          if (world.rank() == 0) {
            IntStream.range(1, 4).forEach(started -> world.receive(Span.empty(), started, 1));
            throw failure;
          }
          try {
            world.send(Span.empty(), 0, 1);
            switch (world.rank()) {
              case 1 -> world.receive(Span.empty(), ANY_SOURCE, 0);
              case 2 -> world.send(Span.of(new byte[Sizes.LARGE]), 0, 0);
              default -> world.barrier();
            }
          } catch (MpiException stopped) {
            seen.add(stopped.kind());
          }
        };
    assertThatThrownBy(() -> run(configuration, 4, program)).isSameAs(failure);
    assertThat(seen).hasSize(3).containsOnly(ErrorKind.PEER_LOST);
  }

  @ParameterizedTest
  @MethodSource("io.verbena.conformance.Configuration#local")
  void abortEndsTheJobWithItsCode(Configuration configuration) {
    Program program =
        world -> {
          if (world.rank() == 1) {
            world.abort(37);
          }
          world.probe(ANY_SOURCE, ANY_TAG);
        };
    expectRefusal(ErrorKind.PEER_LOST, () -> run(configuration, 2, program), 37);
  }

  @ParameterizedTest
  @MethodSource("io.verbena.conformance.Configuration#local")
  void finishingDeliversBufferedSends(Configuration configuration) {
    byte[] received = new byte[Sizes.LARGE];
    run(
        configuration,
        2,
        world -> {
          if (world.rank() == 0) {
            world.send(Span.of(Payload.bytes(1, received.length)), 1, 0, SendMode.BUFFERED);
          } else {
            Thread.sleep(50);
            world.receive(Span.of(received), 0, 0);
          }
        });
    Payload.expect(received, 1, received.length);
  }

  private record Remains(
      Communicator world,
      MemorySegment memory,
      PersistentRequest persistent,
      Request pending,
      Window window) {}

  @ParameterizedTest
  @MethodSource("io.verbena.conformance.Configuration#local")
  void callsAfterTheEndAreRefused(Configuration configuration) {
    Remains[] all = new Remains[2];
    run(
        configuration,
        2,
        world -> {
          Window window = world.allocateWindow(INT, 1);
          window.fence();
          all[world.rank()] =
              new Remains(
                  world,
                  world.openArena().allocate(8),
                  world.persistent().send(Span.empty(), 0, 0),
                  world.async().receive(Span.empty(), 0, 0),
                  window);
        });
    Remains remains = all[1];
    Communicator world = remains.world();
    Span span = Span.of(new int[1]);
    ErrorKind kind = ErrorKind.CLOSED;
    expectFailure(world, kind, "send", () -> world.send(span, 0, 0));
    expectFailure(world, kind, "send", () -> world.async().send(span, 0, 0));
    expectFailure(world, kind, "send", () -> remains.persistent().start());
    expectFailure(world, kind, "receive", () -> world.receive(span, 0, 0));
    expectFailure(world, kind, "receive", () -> remains.pending().await());
    expectFailure(world, kind, "tryProbe", () -> world.tryProbe(0, 0, new Status()));
    expectFailure(world, kind, "barrier", () -> world.barrier());
    expectFailure(world, kind, "allReduce", () -> world.allReduce(span, Op.SUM));
    expectFailure(world, kind, "put", () -> remains.window().put(span, 0, 0));
    expectFailure(world, kind, "openArena", () -> world.openArena());
    assertThatThrownBy(() -> remains.memory().get(JAVA_BYTE, 0))
        .isInstanceOf(IllegalStateException.class);
  }

  @ParameterizedTest
  @MethodSource("io.verbena.conformance.Configuration#local")
  @EnabledOnOs(OS.LINUX)
  void manyJobsLeakNothing(Configuration configuration) {
    runUntidyJobs(configuration, Math.max(2, Effort.rounds(4)));
    Resources before = Resources.now();
    int jobs = Math.max(8, Effort.rounds(40));
    runUntidyJobs(configuration, jobs);
    // The JVM's own use wavers a little, but a leak costs at least one for every second job.
    eventually(
        "resources fall back to " + before, () -> Resources.now().exceed(before) <= jobs / 4);
  }

  /** Every second job fails, and none closes what it opened. */
  private static void runUntidyJobs(Configuration configuration, int jobs) {
    for (int job = 0; job < jobs; job++) {
      boolean fails = job % 2 == 1;
      Program program =
          world -> {
            world.broadcast(Span.of(world.openArena().allocate(500_000)), 0);
            world.allocateWindow(LONG, 1000).fence();
            world.async().barrier().toFuture().join();
            world.send(Span.of(new int[100]), 0, 1);
            if (fails && world.rank() == 1) {
              throw new IOException("on purpose");
            }
          };
      if (fails) {
        assertThatThrownBy(() -> run(configuration, 3, program)).hasRootCauseMessage("on purpose");
      } else {
        run(configuration, 3, program);
      }
    }
  }
}
