package io.verbena.testing;

import io.verbena.ErrorKind;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Program;
import io.verbena.launcher.EmbeddedJob;
import io.verbena.launcher.EmbeddedJob.Ending;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * A job that a test starts itself, for when {@link MpiTest} does not fit: a dynamic test, settings
 * that are computed, a job that is meant to fail, or a whole program. Immutable, so any thread may
 * call, and jobs may run at once.
 *
 * {@snippet :
 * TestJob.of(4).with("--transport", "tcp").run(world -> world.barrier());
 * String output = TestJob.of(4).runMain(Solver.class, "--steps", "10");
 * }
 *
 * <p>Settings start from this JVM's variables and properties. Unless one says otherwise, the ranks
 * are looked at when they have waited for a second, and a deadlock is then thrown as an {@link
 * MpiException} whose message is the report.
 */
public final class TestJob {
  private final int ranks;
  private final Settings settings;
  private final List<String> jvmOptions;
  private final Duration timeout;

  private TestJob(int ranks, Settings settings, List<String> jvmOptions, Duration timeout) {
    this.ranks = ranks;
    this.settings = settings;
    this.jvmOptions = jvmOptions;
    this.timeout = timeout;
  }

  /** A job of so many ranks, with no time limit. */
  public static TestJob of(int ranks) {
    Settings settings =
        Settings.defaults()
            .with(Setting.STALL_SECONDS.flag(), "1")
            // Jobs that run at once would all take the first cores.
            .with(Setting.BIND.flag(), "none")
            .withVariables(System.getenv())
            .withProperties(System.getProperties());
    return new TestJob(ranks, settings, List.of(), Duration.ZERO);
  }

  /**
   * The same with one more setting, named in any of its spellings.
   *
   * @throws IllegalArgumentException if there is no such setting, or it has no such value
   */
  public TestJob with(String setting, String value) {
    return new TestJob(ranks, settings.with(setting, value), jvmOptions, timeout);
  }

  /** The same with more options for each rank's JVM. Only {@link #runMain} takes any. */
  public TestJob withJvmOptions(String... options) {
    List<String> all = Stream.concat(jvmOptions.stream(), Stream.of(options)).toList();
    return new TestJob(ranks, settings, all, timeout);
  }

  /**
   * The same with a time limit, at which it ends in a {@link TimeoutException} that tells what each
   * rank was doing. Zero is no limit, and there is none under a debugger.
   */
  public TestJob withTimeout(Duration limit) {
    if (limit.isNegative()) {
      throw new IllegalArgumentException("a timeout cannot be negative, but is " + limit);
    }
    return new TestJob(ranks, settings, jvmOptions, limit);
  }

  /**
   * Runs the program on every rank, as threads of this JVM. The first rank to fail stops the
   * others, and its exception is thrown here with the rank named: in the message of an assertion,
   * and as a suppressed exception of any other.
   */
  public void run(Program program) throws Exception {
    if (!jvmOptions.isEmpty()) {
      throw new IllegalStateException(
          "ranks that are threads cannot have JVM options: run them as processes, or leave out "
              + jvmOptions);
    }
    Map<Throwable, Integer> throwers = Collections.synchronizedMap(new IdentityHashMap<>());
    Program watched =
        world -> {
          try {
            program.run(world);
          } catch (Throwable thrown) {
            throwers.putIfAbsent(thrown, world.rank());
            throw thrown;
          }
        };
    Alarm alarm = new Alarm(timeout, jvmOptions);
    try (alarm) {
      Mpi.runInThreads(ranks, settingsByFlag(), watched);
    } catch (RuntimeException | Error failure) {
      // A checked exception comes wrapped.
      for (Throwable thrown : new Throwable[] {failure, failure.getCause()}) {
        Integer rank = throwers.get(thrown);
        if (rank != null) {
          throw new RankFailure(rank, ranks, thrown).raise();
        }
      }
      if (failure instanceof MpiException && failure.getCause() instanceof InterruptedException) {
        alarm.throwIfRung(String.valueOf(failure.getMessage()));
      }
      throw failure;
    }
  }

  /**
   * Runs a main class as {@code verbena run} would, in a JVM for each rank that has this JVM's
   * classes. A job that fails is an {@link MpiException} with what the launcher would have said.
   *
   * @return what the ranks wrote to standard output, which also goes to {@link System#out}
   */
  public String runMain(Class<?> program, String... arguments)
      throws IOException, TimeoutException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    OutputStream both =
        new OutputStream() {
          @Override
          public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            output.write(bytes, offset, length);
            System.out.write(bytes, offset, length);
          }
        };
    expectSuccess(launch(program, List.of(arguments), List.of(), both));
    return output.toString(RankJvm.OUTPUT_CHARSET);
  }

  /**
   * @param needed further classes that the ranks must find
   */
  Ending launch(Class<?> main, List<String> arguments, List<Class<?>> needed, OutputStream out)
      throws IOException, TimeoutException {
    List<Class<?>> classes = new ArrayList<>(needed);
    classes.add(main);
    List<String> options = new ArrayList<>(RankJvm.options(classes.getFirst()));
    options.addAll(jvmOptions);
    EmbeddedJob job =
        new EmbeddedJob(
            ranks, settings, options, RankJvm.classPath(classes), main.getName(), arguments);
    Ending ending;
    Alarm alarm = new Alarm(timeout, jvmOptions);
    try (alarm) {
      ending = job.run(out, System.err);
    }
    if (ending.exitCode() != 0) {
      alarm.throwIfRung(ending.message());
    }
    return ending;
  }

  static void expectSuccess(Ending ending) {
    if (ending.exitCode() != 0) {
      throw new MpiException(ErrorKind.PEER_LOST, "verbena: " + ending.message());
    }
  }

  private Map<String, String> settingsByFlag() {
    Map<String, String> values = new HashMap<>();
    for (Setting setting : Setting.values()) {
      values.put(setting.flag(), settings.get(setting));
    }
    return values;
  }
}
