package io.verbena.launcher.agent;

import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.rank.ControlMessage;
import java.io.IOException;
import java.net.BindException;
import java.net.ServerSocket;

/**
 * Has a rank wait for a debugger. Whoever attaches can run any code, hence loopback alone. Any
 * thread may call.
 */
public final class Debugging {
  /** Where IDEs look unless they are told otherwise. */
  private static final int USUAL_PORT = 5005;

  private static final int PORTS = 100;

  private Debugging() {}

  /** Call on the rank's host. */
  static int freePort() throws IOException {
    for (int port = USUAL_PORT; port < USUAL_PORT + PORTS; port++) {
      try (var _ = new ServerSocket(port, 1, ControlMessage.loopback())) {
        return port;
      } catch (BindException taken) {
        // Another job is being debugged.
      }
    }
    throw new IOException(
        "no port from %d to %d is free for a debugger"
            .formatted(USUAL_PORT, USUAL_PORT + PORTS - 1));
  }

  static String jvmOption(int port) {
    return "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:" + port;
  }

  public static String invitation(int rank, int port) {
    return "rank %d waits for a debugger at 127.0.0.1:%d".formatted(rank, port);
  }

  public static String invitation(int rank, int port, Host remote) {
    String login =
        (remote.port() == 0 ? "" : "-p " + remote.port() + " ")
            + (remote.user() == null ? "" : remote.user() + "@")
            + remote.name();
    return invitation(rank, port)
        + " on host %s; to have that port here, run: ssh -N -L %d:127.0.0.1:%d %s"
            .formatted(remote.name(), port, port, login);
  }
}
