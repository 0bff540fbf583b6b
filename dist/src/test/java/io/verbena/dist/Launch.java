package io.verbena.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** One use of {@code bin/verbena} in a test's folder, with its output in files there. */
final class Launch implements AutoCloseable {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final String VERBENA = ROOT.resolve("bin/verbena").toString();
  static final String WITH_CONDA_UCX = ROOT.resolve("tools/with-conda-ucx").toString();
  static final String TEST_CLASSES = ROOT.resolve("dist/target/test-classes").toString();

  /** Only a hang takes this long. */
  private static final long TIMEOUT_SECONDS = 180;

  final Process process;
  private final Path out;
  private final Path error;

  record Result(int exitCode, String out, String error) {
    /** The output of a run that must have succeeded without a word on standard error. */
    List<String> lines() {
      assertThat(error).isEmpty();
      // A JVM that crashes says so on standard output.
      assertThat(exitCode).as("%s", out).isZero();
      return out.lines().toList();
    }

    void expectFailure(String... words) {
      assertThat(error).contains(words);
      assertThat(exitCode).isOne();
    }
  }

  Launch(Path folder, Map<String, String> variables, List<String> command) throws IOException {
    out = Files.createTempFile(folder, "out", "");
    error = Files.createTempFile(folder, "error", "");
    ProcessBuilder builder = builder(folder, command);
    builder.environment().putAll(variables);
    process = builder.redirectOutput(out.toFile()).redirectError(error.toFile()).start();
  }

  Launch(Path folder, List<String> command) throws IOException {
    this(folder, Map.of(), command);
  }

  static ProcessBuilder builder(Path folder, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    Map<String, String> variables = builder.environment();
    variables.keySet().removeIf(name -> name.matches("VERBENA_.*|.*JAVA.*_OPTIONS|CLASSPATH"));
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("NO_VERBENA_BUILD", "1");
    Path ownCache = folder.resolve("cache");
    // A test that looks at the cache makes its own. There, as on other hosts, recording would be
    // slow.
    boolean shares = command.getFirst().equals(VERBENA) && !Files.exists(ownCache);
    variables.put("XDG_CACHE_HOME", (shares ? SharedCache.FOLDER : ownCache).toString());
    variables.put("VERBENA_AOT_CACHE", shares ? "auto" : "off");
    return builder;
  }

  /** Recorded by a plain job before its first use, so that no test depends on being the first. */
  private static final class SharedCache {
    static final Path FOLDER = record(ROOT.resolve("dist/target/cache"));

    private static Path record(Path cache) {
      ProcessBuilder job =
          builder(cache.getParent(), concat(List.of("env"), job("-n 1", Nothing.class)));
      job.environment().put("XDG_CACHE_HOME", cache.toString());
      job.environment().remove("VERBENA_AOT_CACHE");
      try {
        assertThat(job.redirectError(Redirect.INHERIT).start().waitFor()).isZero();
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
      return cache;
    }
  }

  static final class Nothing {
    static void main() {}
  }

  /** Empty, unless {@code bin/test} could not install that tool. */
  static String whyWithout(String tool) {
    return System.getenv().getOrDefault("WITHOUT_" + tool, "");
  }

  static List<String> verbena(String... arguments) {
    return concat(List.of(VERBENA), List.of(arguments));
  }

  /** Runs a class of these tests, with the launcher's options apart at spaces. */
  static List<String> job(String options, Class<?> program, String... arguments) {
    List<String> command = verbena(("run " + options).split(" ", -1));
    command.addAll(List.of("-cp", TEST_CLASSES, program.getName()));
    return concat(command, List.of(arguments));
  }

  static List<String> concat(List<String> first, List<String> second) {
    List<String> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  static Result run(Path folder, List<String> command) throws Exception {
    return run(folder, Map.of(), command);
  }

  static Result run(Path folder, Map<String, String> variables, List<String> command)
      throws Exception {
    try (Launch launch = new Launch(folder, variables, command)) {
      return launch.finish();
    }
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
    while (!condition.call()) {
      assertThat(deadline - System.nanoTime()).as("waiting for " + what).isPositive();
      Thread.sleep(20);
    }
  }

  String out() throws IOException {
    return new String(Files.readAllBytes(out), UTF_8);
  }

  List<String> awaitLines(int count) throws Exception {
    await(count + " lines", () -> !process.isAlive() || out().split("\n", -1).length > count);
    List<String> lines = out().lines().toList();
    assertThat(lines).as(Files.readString(error)).hasSize(count);
    return lines;
  }

  Result finish() throws Exception {
    await("the job to end", () -> process.waitFor(1, TimeUnit.SECONDS));
    return new Result(process.exitValue(), out(), Files.readString(error));
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
