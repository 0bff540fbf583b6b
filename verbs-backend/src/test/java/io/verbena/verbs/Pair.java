package io.verbena.verbs;

import io.verbena.Communicator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Two ranks of the real engine on a fabric, whose calls one thread makes in turn. */
final class Pair implements AutoCloseable {
  final Fabric fabric = new Fabric();
  final Communicator first;
  final Communicator second;
  private final CountDownLatch done = new CountDownLatch(1);
  private final CompletableFuture<Void> job;

  Pair() {
    List<CompletableFuture<Communicator>> worlds =
        List.of(new CompletableFuture<>(), new CompletableFuture<>());
    job =
        CompletableFuture.runAsync(
            () ->
                FabricProvider.run(
                    fabric,
                    2,
                    world -> {
                      worlds.get(world.rank()).complete(world);
                      done.await();
                    }),
            task -> Thread.ofPlatform().daemon().start(task));
    CompletableFuture.anyOf(job, worlds.getLast()).join();
    first = worlds.getFirst().join();
    second = worlds.getLast().join();
  }

  @Override
  public void close() {
    done.countDown();
    job.join();
  }
}
