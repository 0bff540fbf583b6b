package io.verbena.launcher.remote;

import static io.verbena.launcher.rank.ControlMessage.ALL;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.verbena.launcher.agent.Agent;
import io.verbena.launcher.agent.HostPlan;
import io.verbena.launcher.agent.Site;
import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.remote.ParcelStore.Offer;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Pump;
import io.verbena.launcher.support.Quietly;
import io.verbena.launcher.support.Words;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The process that runs an {@link Agent} on another host, with the launcher at the far end of its
 * standard streams. However it ends, it stops the ranks first. For the main thread.
 */
public final class RemoteAgent {
  private final Wire wire;
  private final Streams streams;
  private final Queue<Pump> pumps = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Agent agent;
  private volatile boolean exiting;

  private RemoteAgent(OutputStream out) {
    wire = new Wire(new FileInputStream(FileDescriptor.in), out, RemoteAgent::onSilence);
    streams = new Streams(wire);
  }

  public static void main(String[] arguments) throws IOException {
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    out.write(("\n" + Login.GREETING + "\n").getBytes(US_ASCII));
    RemoteAgent process = new RemoteAgent(out);
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> Quietly.run(process::onShutdown), "verbena-shutdown"));
    Agent agent;
    try {
      agent = process.makeAgent();
    } catch (IOException | RuntimeException e) {
      System.err.println("cannot take over the program: " + LaunchException.causeOf(e));
      System.exit(1);
      return;
    }
    Quietly.run(() -> process.serve(agent));
    System.exit(0);
  }

  /** A launcher that was only suspended shows these words when it wakes. */
  private static void onSilence() {
    System.err.println("nothing came from the launcher for " + Wire.SILENT_SECONDS + " s");
    System.exit(1);
  }

  private Agent makeAgent() throws IOException {
    Words.Reader in = new Words.Reader(wire.receive().data());
    HostPlan given = HostPlan.read(in);
    HostPlan plan = given.withFiles(new ParcelStore(wire).obtain(in.list(() -> Offer.read(in))));
    Site.Launcher launcher =
        new Site.Launcher() {
          @Override
          public void hear(ControlMessage message) {
            // Ranks that this process stops by itself are not the cause.
            if (!exiting) {
              wire.send(message);
            }
          }

          @Override
          public void attach(int rank, int stream, InputStream pipe) {
            pumps.add(streams.send(rank, stream, pipe));
          }
        };
    return new Agent(plan, launcher, streams.receive(plan.inputRank(), Streams.INPUT));
  }

  /** Until the line ends. */
  private void serve(Agent host) throws IOException {
    agent = host;
    host.prepare();
    while (true) {
      ControlMessage message = wire.receive();
      switch (message.kind()) {
        case STREAM, TAKEN -> streams.hear(message);
        case STOP ->
            Quietly.start(
                "stop",
                () -> {
                  stopRanks();
                  Pump.drain(pumps);
                  wire.send(message);
                });
        default -> host.send(message);
      }
    }
  }

  private void onShutdown() throws InterruptedException {
    exiting = true;
    stopRanks();
  }

  private void stopRanks() throws InterruptedException {
    Agent host = agent;
    if (host != null) {
      host.send(new ControlMessage(Kind.STOP, ALL, 0));
      host.awaitStop();
    }
  }
}
