package io.verbena.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectUniqueId;

import io.verbena.Communicator;
import io.verbena.Job;
import io.verbena.Mpi;
import io.verbena.launcher.rank.JobVariables;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Parameter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * A process that is one rank of one test, and has JUnit run that. Its arguments are the {@link
 * JobFolder} and the test's unique id. It joins the job only if the test asks for the world, so a
 * test that does not may join by itself.
 */
final class TestRank {
  /** The exit code of a rank that has written its failure. */
  static final int FAILED = 70;

  /** Time for another rank to write the cause, before this one ends the job over a consequence. */
  private static final Duration CAUSE = Duration.ofSeconds(1);

  /** It would tell of each temporary folder that it leaves for the test's own JVM to delete. */
  private static final Logger JUPITER_LOG = Logger.getLogger("org.junit.jupiter.engine.extension");

  private static @Nullable JobFolder folder;
  private static @Nullable Job job;
  private static @Nullable RankFailure failure;

  private TestRank() {}

  /** Gives all ranks the same folder for one declaration of {@code @TempDir}. */
  static final class SharedFolders implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext declaration, ExtensionContext context)
        throws IOException {
      AnnotatedElement element = declaration.getAnnotatedElement();
      Object owner = element instanceof Parameter own ? own.getDeclaringExecutable() : "";
      UUID name = UUID.nameUUIDFromBytes((owner + " " + element).getBytes(UTF_8));
      return requireNonNull(folder).temporaryFolder(name.toString());
    }
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    folder = new JobFolder(Path.of(arguments[0]));
    folder.adoptProperties();
    runTest(arguments[1]);
    if (failure == null && job != null) {
      try {
        job.finish();
      } catch (RuntimeException e) {
        fail(e);
      }
    }
    if (failure != null && failure.mayBeConsequence()) {
      Thread.sleep(CAUSE);
    }
    // Threads that the test has left behind must not keep the job.
    System.exit(failure == null ? 0 : FAILED);
  }

  private static void runTest(String id) {
    JUPITER_LOG.setLevel(Level.WARNING);
    // The test's own JVM has decided that it runs, and keeps its time and its reports.
    Map<String, String> parameters =
        Map.of(
            "junit.jupiter.conditions.deactivate", "*",
            "junit.jupiter.execution.parallel.enabled", "false",
            "junit.jupiter.execution.timeout.mode", "disabled",
            "junit.jupiter.tempdir.cleanup.mode.default", "never",
            "junit.jupiter.tempdir.factory.default", SharedFolders.class.getName());
    LauncherConfig alone =
        LauncherConfig.builder().enableTestExecutionListenerAutoRegistration(false).build();
    Outcome outcome = new Outcome();
    LauncherFactory.create(alone)
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectUniqueId(id))
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .configurationParameters(parameters)
                .build(),
            outcome);
    if (!outcome.hasRun) {
      fail(new IllegalStateException("the rank's JVM has no test " + id));
    }
  }

  private static final class Outcome implements TestExecutionListener {
    boolean hasRun;

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      hasRun |= test.isTest();
      result.getThrowable().ifPresent(TestRank::fail);
    }
  }

  static boolean isThisProcess() {
    return folder != null;
  }

  static synchronized Communicator world() {
    if (job == null) {
      job = Mpi.init();
    }
    return job.world();
  }

  /** Writes a failure at once, since the clean-up after it may wait for ranks that never come. */
  static void proceed(Invocation<@Nullable Void> invocation) throws Throwable {
    try {
      invocation.proceed();
    } catch (Throwable thrown) {
      fail(thrown);
      throw thrown;
    }
  }

  private static synchronized void fail(Throwable thrown) {
    if (failure == null) {
      int rank = Integer.parseInt(System.getenv(JobVariables.RANK));
      failure = new RankFailure(rank, Integer.parseInt(System.getenv(JobVariables.SIZE)), thrown);
      try {
        requireNonNull(folder).write(failure);
      } catch (IOException e) {
        // The launcher then tells only of an exit code.
        thrown.addSuppressed(e);
        thrown.printStackTrace();
      }
    }
  }
}
