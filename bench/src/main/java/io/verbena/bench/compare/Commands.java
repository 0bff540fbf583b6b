package io.verbena.bench.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs other programs, with no shell between.
 *
 * @param log holds the output of the latest one
 * @param patience how long a program may print nothing before it is taken to hang
 */
record Commands(Path log, Duration patience) {
  private static final int LINES_SHOWN = 12;

  /**
   * How a program ended.
   *
   * @param problem null if it succeeded
   */
  record Outcome(String output, @Nullable String problem) {
    /** Gives the output, or throws with a message that starts so. */
    String orFail(String start) throws IOException {
      if (problem != null) {
        throw new IOException(complaint(start));
      }
      return output;
    }

    /** With the first things that it said, since launchers go on about the consequences. */
    String complaint(String start) {
      StringBuilder text = new StringBuilder(start + ": " + problem);
      output
          .lines()
          .filter(line -> !line.matches("[-=\\s]*") && !line.startsWith(Twin.REPORT))
          .limit(LINES_SHOWN)
          .forEach(line -> text.append("\n  ").append(line));
      return text.toString();
    }
  }

  /** The variables are set unless the user has set them. */
  Outcome run(List<String> command, Map<String, String> variables)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    variables.forEach(builder.environment()::putIfAbsent);
    Process process = builder.start();
    process.getOutputStream().close();
    boolean ended = await(process);
    String output = new String(Files.readAllBytes(log), UTF_8);
    if (ended && process.exitValue() == 0) {
      return new Outcome(output, null);
    }
    String what =
        ended
            ? " ended with exit code " + process.exitValue()
            : " was stopped after " + patience.toSeconds() + " seconds without output";
    return new Outcome(output, command.getFirst() + what);
  }

  /** Gives false if the program had to be stopped. */
  private boolean await(Process process) throws IOException, InterruptedException {
    Thread hook = new Thread(() -> stop(process));
    try {
      Runtime.getRuntime().addShutdownHook(hook);
      for (long seen = 0; !process.waitFor(patience.toMillis(), MILLISECONDS); ) {
        if (Files.size(log) == seen) {
          return false;
        }
        seen = Files.size(log);
      }
      return true;
    } finally {
      stop(process);
      // It throws once the JVM is ending, so that no further program is started.
      Runtime.getRuntime().removeShutdownHook(hook);
    }
  }

  private static void stop(Process process) {
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
    }
  }
}
