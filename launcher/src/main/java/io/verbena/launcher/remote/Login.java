package io.verbena.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.verbena.launcher.program.Installation;
import io.verbena.launcher.support.LaunchException;
import io.verbena.linux.Linux;
import io.verbena.spi.Settings;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns a shell on another host into an agent, with {@code start-agent.sh}. A shell reads ahead, so
 * after the script nothing is sent but what it asks for. For one thread.
 */
public final class Login {
  /** The agent's first line. Before it, the account's start-up files may print what they like. */
  static final String GREETING = "verbena-agent";

  private static final String WANT = "verbena-wants-";
  private static final int LONGEST_LINE = 200;

  private Login() {}

  /** The jars that an agent runs from. */
  static List<Path> agentJars() {
    return Stream.of(Login.class, Settings.class, Linux.class)
        .map(Installation::placeOf)
        .distinct()
        .toList();
  }

  /** Returns when the agent has greeted, and what follows on the streams is its {@link Wire}. */
  public static void startAgent(Process shell, Cluster cluster) throws IOException {
    List<Path> jars = agentJars();
    OutputStream out = shell.getOutputStream();
    out.write(script(jars, cluster).getBytes(UTF_8));
    out.flush();
    InputStream in = shell.getInputStream();
    for (String line = readLine(in); !line.equals(GREETING); line = readLine(in)) {
      for (Path jar : jars) {
        if (line.equals(WANT + cluster.parcelOf(jar).name())) {
          Files.copy(jar, out);
          out.flush();
        }
      }
    }
  }

  /** In braces, so that the shell has read all of it before it runs any. */
  private static String script(List<Path> jars, Cluster cluster) throws IOException {
    StringBuilder script = new StringBuilder("{\n");
    for (String name : List.of("find-jdk.sh", "start-agent.sh")) {
      try (InputStream in = requireNonNull(Login.class.getResourceAsStream(name), name)) {
        script.append(new String(in.readAllBytes(), UTF_8));
      }
    }
    script.append("prepare ").append(quote(System.getProperty("java.home"))).append('\n');
    for (Path jar : jars) {
      if (Files.isDirectory(jar)) {
        throw LaunchException.program("only jars of Verbena can be sent there, not " + jar);
      }
      String name = quote(jar.toFile().getName());
      script.append(
          "take %s %s %d\n".formatted(cluster.parcelOf(jar).name(), name, Files.size(jar)));
    }
    return script.append("become ").append(RemoteAgent.class.getName()).append("\n}\n").toString();
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  private static String readLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next; (next = in.read()) != '\n'; ) {
      if (next < 0) {
        throw new EOFException();
      }
      if (line.size() < LONGEST_LINE) {
        line.write(next);
      }
    }
    return line.toString(UTF_8);
  }
}
