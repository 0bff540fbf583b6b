package io.verbena.core;

import io.verbena.Launch;
import io.verbena.spi.Ports;
import io.verbena.spi.Settings;
import io.verbena.spi.Spawner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A job that this rank spawns. On other ranks than the root it never starts. */
final class Offspring {
  private final Engine engine;
  private final List<Launch> programs;

  /** Gives the job's failure, or null. */
  private final CompletableFuture<@Nullable String> ending = new CompletableFuture<>();

  private volatile @Nullable CompletableFuture<?> running;
  private boolean isAdopted;

  Offspring(Engine engine, List<Launch> programs) {
    this.engine = engine;
    this.programs = programs;
  }

  /** Starts the job, and waits for its rank 0 to call. */
  Ports.Line start() throws IOException {
    List<Spawner.Command> commands = commands();
    Settings settings = engine.membership.settings;
    Spawner spawner = Outside.service(Spawner.class);
    Ports.Port port = Outside.service(Ports.class).open(settings, spawner.leavesHost(commands));
    try {
      CompletableFuture<?> job = spawner.spawn(commands, port.name(), settings);
      running = job;
      var _ =
          job.whenComplete(
              (_, thrown) -> {
                Throwable cause =
                    thrown instanceof CompletionException ? thrown.getCause() : thrown;
                ending.complete(cause == null ? null : String.valueOf(cause.getMessage()));
                port.close();
              });
      return port.accept();
    } catch (IOException e) {
      if (!ending.isDone()) {
        throw e;
      }
      throw new IOException(
          Objects.requireNonNullElse(
              ending.join(),
              "the spawned ranks have exited without joining a job: they must call Mpi.run"),
          e);
    } finally {
      port.close();
    }
  }

  private List<Spawner.Command> commands() throws IOException {
    if (programs.isEmpty()) {
      throw new IOException("the root names no program");
    }
    List<Spawner.Command> commands = new ArrayList<>();
    for (Launch launch : programs) {
      if (launch.ranks() < 1) {
        throw new IOException(launch.program() + " needs at least one rank, not " + launch.ranks());
      }
      commands.add(
          new Spawner.Command(
              launch.program(), launch.arguments(), launch.ranks(), launch.hints()));
    }
    return commands;
  }

  /** From now on the job's failure is that of these peers, and this rank's end waits for it. */
  void adopt(Roster ranks) {
    isAdopted = true;
    if (running != null) {
      engine.membership.outside().add(this);
      var _ = ending.thenAccept(failure -> onEnded(ranks, failure));
    }
  }

  private void onEnded(Roster ranks, @Nullable String failure) {
    engine.lock.enter();
    try {
      Circle circle = engine.circles.of(ranks.jobRank(0));
      for (int rank = 0; failure != null && circle != null && rank < ranks.size(); rank++) {
        circle.onPeerLost(ranks.jobRank(rank) - circle.first, "its job has failed: " + failure);
      }
    } finally {
      engine.lock.exit();
    }
  }

  boolean hasEndedWell() {
    return ending.isDone() && ending.join() == null;
  }

  /** Waits for the job's end, and gives its failure, or null. */
  @Nullable String awaitEnd() {
    return ending.join();
  }

  void endUnlessAdopted() {
    if (!isAdopted) {
      end();
    }
  }

  void end() {
    CompletableFuture<?> job = running;
    if (job != null) {
      job.cancel(true);
    }
  }
}
