package io.verbena.testing;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.HierarchyTraversalMode.BOTTOM_UP;

import io.verbena.Communicator;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs one test on ranks that are threads, each of which makes the calls that JUnit meant to. */
final class TestInThreads {
  private static final ScopedValue<Communicator> WORLD = ScopedValue.newInstance();

  private final ExtensionContext context;

  /** Of the {@code @BeforeEach} methods, and then of the test. */
  private final List<ReflectiveInvocationContext<Method>> calls = new ArrayList<>();

  TestInThreads(ExtensionContext context) {
    this.context = context;
  }

  /** Null on JUnit's own thread, whose calls are never made. */
  static @Nullable Communicator worldOfThisThread() {
    return WORLD.isBound() ? WORLD.get() : null;
  }

  void add(ReflectiveInvocationContext<Method> call) {
    calls.add(call);
  }

  void run(TestJob job) throws Exception {
    if (calls.stream()
        .flatMap(call -> Stream.of(call.getExecutable().getParameterTypes()))
        .noneMatch(Communicator.class::equals)) {
      throw new ExtensionConfigurationException(
          "ranks that are threads know their job only by a Communicator parameter: add one, or say"
              + " processes = true if the test calls MPI.Init, Mpi.init or Mpi.run");
    }
    Queue<Rank> failed = new ConcurrentLinkedQueue<>();
    try {
      job.run(world -> new Rank(world).run(failed));
    } catch (Exception | Error failure) {
      // Only now: a clean-up that waits for other ranks would have kept the failure from them.
      for (Rank rank : failed) {
        rank.tidyUpQuietly();
      }
      throw failure;
    }
  }

  private final class Rank {
    private final Communicator world;
    private final RankInstances instances;

    /** The calls of {@code @AfterEach} methods that are still to be made. */
    private final Queue<Runnable> cleanUps = new ConcurrentLinkedQueue<>();

    Rank(Communicator world) throws IllegalAccessException {
      this.world = world;
      instances = new RankInstances(context);
      for (Object instance : instances.outermostFirst().reversed()) {
        for (Method method :
            findAnnotatedMethods(instance.getClass(), AfterEach.class, BOTTOM_UP)) {
          cleanUps.add(() -> context.getExecutableInvoker().invoke(method, instance));
        }
      }
    }

    void run(Queue<Rank> failed) {
      try {
        calls.forEach(this::make);
        tidyUp();
      } catch (Throwable failure) {
        failed.add(this);
        throw failure;
      }
    }

    private void make(ReflectiveInvocationContext<Method> call) {
      Class<?>[] types = call.getExecutable().getParameterTypes();
      Object[] arguments = call.getArguments().toArray();
      for (int index = 0; index < types.length; index++) {
        if (types[index] == Communicator.class) {
          arguments[index] = world;
        }
      }
      Object target = instances.inPlaceOf(call.getTarget().orElseThrow());
      ReflectionSupport.invokeMethod(call.getExecutable(), target, arguments);
    }

    private void tidyUp() {
      for (Runnable cleanUp; (cleanUp = cleanUps.poll()) != null; ) {
        ScopedValue.where(WORLD, world).run(cleanUp);
      }
    }

    void tidyUpQuietly() {
      while (!cleanUps.isEmpty()) {
        try {
          tidyUp();
        } catch (Exception | AssertionError consequence) {
          // The job is over and its work half done, so this says nothing new.
        }
      }
    }
  }
}
