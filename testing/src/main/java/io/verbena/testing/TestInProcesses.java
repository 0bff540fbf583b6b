package io.verbena.testing;

import io.verbena.launcher.EmbeddedJob.Ending;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs one test on ranks that are processes, each of which is a {@link TestRank}. */
final class TestInProcesses {
  /** A class from each jar that a test runner adds by itself. */
  private static final List<String> RUNNER =
      List.of(
          "org.junit.platform.launcher.Launcher",
          "org.junit.platform.engine.TestEngine",
          "org.junit.jupiter.engine.JupiterTestEngine");

  private TestInProcesses() {}

  static void run(TestJob job, ExtensionContext context) throws Exception {
    List<Class<?>> needed = new ArrayList<>(List.of(context.getRequiredTestClass()));
    for (String name : RUNNER) {
      needed.add(Class.forName(name, false, context.getClass().getClassLoader()));
    }
    try (JobFolder folder = JobFolder.create()) {
      List<String> arguments = List.of(folder.path().toString(), context.getUniqueId());
      Ending ending;
      try {
        ending = job.launch(TestRank.class, arguments, needed, System.out);
      } catch (TimeoutException late) {
        raiseFailure(folder, false);
        throw late;
      }
      raiseFailure(folder, ending.exitCode() == 0 || ending.exitCode() == TestRank.FAILED);
      TestJob.expectSuccess(ending);
    }
  }

  /**
   * @param endedByItself if not, a rank may have failed only because the others were going
   */
  private static void raiseFailure(JobFolder folder, boolean endedByItself) throws Exception {
    for (RankFailure failure : folder.failuresInOrder()) {
      if (endedByItself || !failure.mayBeConsequence()) {
        throw failure.raise();
      }
    }
  }
}
