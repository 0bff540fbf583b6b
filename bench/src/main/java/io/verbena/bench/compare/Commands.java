package io.verbena.bench.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs other programs, with no shell between. */
final class Commands {
  /** Open MPI refuses root without the first two; conda's wrappers name a compiler of their own. */
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "OMPI_ALLOW_RUN_AS_ROOT", "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
          "OMPI_CC", "gcc",
          "MPICH_CC", "gcc");

  private Commands() {}

  /** Gives the standard output, or throws if the program fails. */
  static String run(List<String> command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(ENVIRONMENT);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(
          "exit code "
              + process.exitValue()
              + " from "
              + String.join(" ", command)
              + "\n"
              + output);
    }
    return output;
  }

  /** One path or other free text, then the words of a constant. */
  static List<String> words(Object first, String rest) {
    return Stream.concat(Stream.of(first.toString()), Stream.of(rest.split(" "))).toList();
  }
}
