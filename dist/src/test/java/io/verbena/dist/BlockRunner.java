package io.verbena.dist;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.PrintWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs the main method or else the tests of each class, in a JVM with a folder of its own. */
final class BlockRunner {
  static final String PASSED = "passed ";

  private BlockRunner() {}

  public static void main(String[] classNames) throws Exception {
    for (String name : classNames) {
      run(Class.forName(name));
      IO.println(PASSED + name);
    }
  }

  private static void run(Class<?> block) throws Exception {
    for (Method method : block.getDeclaredMethods()) {
      if (method.getName().equals("main")) {
        Constructor<?> constructor = block.getDeclaredConstructor();
        constructor.setAccessible(true);
        method.setAccessible(true);
        method.invoke(
            Modifier.isStatic(method.getModifiers()) ? null : constructor.newInstance(),
            method.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
        return;
      }
    }
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(block)).build(),
            listener);
    TestExecutionSummary summary = listener.getSummary();
    if (summary.getTotalFailureCount() > 0 || summary.getTestsSucceededCount() == 0) {
      summary.printFailuresTo(new PrintWriter(System.err, true, System.err.charset()));
      throw new AssertionError(block.getName() + " has failed, or has no main method and no test");
    }
  }
}
