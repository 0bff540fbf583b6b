package io.verbena.testing;

import io.verbena.launcher.EmbeddedJob.Ending;
import java.util.ArrayList;
import java.util.List;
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
      Ending ending = job.launch(TestRank.class, arguments, needed, System.out);
      boolean endedByItself = ending.exitCode() == 0 || ending.exitCode() == TestRank.FAILED;
      for (RankFailure failure : folder.failuresInOrder()) {
        if (endedByItself || !failure.mayBeConsequence()) {
          throw failure.raise();
        }
      }
      TestJob.expectSuccess(ending);
    }
  }
}
