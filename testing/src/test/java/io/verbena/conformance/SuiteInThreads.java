package io.verbena.conformance;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.verbena.conformance.Suite.Setup;
import io.verbena.conformance.Suite.Variant;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Takes the arguments of {@link SuiteJob}, and runs a job of threads for each setup. */
public final class SuiteInThreads {
  private static final String WHOLE_JOB = JobTest.class.getSimpleName() + ".";

  private SuiteInThreads() {}

  public static void main(String[] args) throws Exception {
    Configuration configuration = Configuration.valueOf(args[0]);
    List<String> names = Files.readAllLines(Path.of(args[1]));
    Suite.named(names).stream()
        .collect(groupingBy(Variant::setup, LinkedHashMap::new, toList()))
        .forEach((setup, variants) -> run(configuration, setup, variants));
    for (String name : names) {
      if (name.startsWith(WHOLE_JOB)) {
        runWholeJobTest(configuration, name);
      }
    }
  }

  /** A failure ends a job, so the cases after it get a new one. */
  private static void run(Configuration configuration, Setup setup, List<Variant> variants) {
    AtomicInteger begun = new AtomicInteger();
    for (int first = 0; first < variants.size(); first = Math.max(first + 1, begun.get())) {
      List<Variant> rest = variants.subList(first, variants.size());
      begun.set(first);
      try {
        // Each case has a watchdog of its own.
        configuration
            .job(setup)
            .withTimeout(Duration.ZERO)
            .run(
                world -> {
                  for (Variant variant : rest) {
                    begun.addAndGet(world.rank() == 0 ? 1 : 0);
                    SuiteJob.runAndReport(world, variant);
                  }
                });
      } catch (Exception | AssertionError failure) {
        failure.printStackTrace(System.out);
      }
    }
  }

  /** The names of the tests in {@link JobTest} that take a configuration. */
  static List<String> wholeJobTests() {
    return Stream.of(JobTest.class.getDeclaredMethods())
        .filter(method -> List.of(method.getParameterTypes()).equals(List.of(Configuration.class)))
        .map(method -> WHOLE_JOB + method.getName())
        .filter(Suite::isWanted)
        .sorted()
        .toList();
  }

  private static void runWholeJobTest(Configuration configuration, String name) throws Exception {
    Method test =
        JobTest.class.getDeclaredMethod(name.substring(WHOLE_JOB.length()), Configuration.class);
    long started = Report.writeStarted(name);
    try (var _ = Watchdog.haltIfHung(name)) {
      test.invoke(new JobTest(), configuration);
      Report.writePassed(started);
    } catch (InvocationTargetException failure) {
      failure.getCause().printStackTrace(System.out);
    }
  }
}
