package io.verbena.conformance;

import static io.verbena.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Status;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ConnectedJobsTest {
  private final CompletableFuture<String> port = new CompletableFuture<>();
  private final CompletableFuture<Thread> clientRank = new CompletableFuture<>();

  @Test
  void aJobMayFinishLongBeforeTheOneThatItIsConnectedTo() {
    CompletableFuture<Void> client =
        CompletableFuture.runAsync(() -> Mpi.runInThreads(1, this::connect));
    Mpi.runInThreads(1, this::acceptAndOutlast);
    client.join();
  }

  private void connect(Communicator world) {
    world.connect(port.join(), 0);
    clientRank.complete(Thread.currentThread());
  }

  private void acceptAndOutlast(Communicator world) {
    port.complete(world.job().openPort());
    Communicator client = world.accept(port.join(), 0);
    Checks.eventually("the client waits to part", () -> waitsToPart(clientRank.join()));
    // This takes in what the client has sent.
    assertThat(client.tryProbe(0, ANY_TAG, new Status())).isFalse();
  }

  private static boolean waitsToPart(Thread rank) {
    String stack = Arrays.toString(rank.getStackTrace());
    return stack.contains(".Circle.") && stack.contains(".Waiting.");
  }
}
