package io.verbena.launcher;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.verbena.launcher.support.Quietly;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * Hears SIGQUIT. The JVM keeps that signal for itself, and passes it on as the DataDumpRequest
 * event of its tool interface, JVM TI. The numbers here are from {@code jni.h} and {@code jvmti.h}.
 */
@SuppressWarnings("restricted")
final class QuitSignal {
  /** Linking native calls takes as long as a short job, which is spared it. */
  private static final Duration DELAY = Duration.ofMillis(500);

  private static final int GET_ENV = 6;
  private static final int JVMTI_VERSION_1_0 = 0x30010000;
  private static final int SET_EVENT_NOTIFICATION_MODE = 1;
  private static final int SET_EVENT_CALLBACKS = 121;
  private static final int ENABLE = 1;
  private static final int FIRST_EVENT = 50;
  private static final int DATA_DUMP_REQUEST = 71;

  private QuitSignal() {}

  /** The action runs on a thread of its own, once for any signals that came meanwhile. */
  static void handle(Runnable action) {
    // A plain java command may not have granted it, and the JVM would warn amid the job's output.
    if (!QuitSignal.class.getModule().isNativeAccessEnabled()) {
      return;
    }
    Quietly.start(
        "quit",
        () -> {
          Thread.sleep(DELAY);
          Semaphore signals = new Semaphore(0);
          try {
            subscribe(signals);
          } catch (Throwable unsupported) {
            // Another maker's JVM. The job is none the worse, and --timeout still reports.
            return;
          }
          while (true) {
            signals.acquire();
            signals.drainPermits();
            action.run();
          }
        });
  }

  private static void subscribe(Semaphore signals) throws Throwable {
    Linker linker = Linker.nativeLinker();
    Arena arena = Arena.global();
    Path library =
        Path.of(System.getProperty("java.home"), "lib", "server", System.mapLibraryName("jvm"));
    MethodHandle call =
        linker.downcallHandle(FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));
    MemorySegment result = arena.allocate(ADDRESS);
    check(
        (int)
            linker
                .downcallHandle(
                    SymbolLookup.libraryLookup(library, arena).findOrThrow("JNI_GetCreatedJavaVMs"),
                    FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, ADDRESS))
                .invokeExact(result, 1, arena.allocate(JAVA_INT)));
    MemorySegment vm = result.get(ADDRESS, 0);
    check((int) call.invokeExact(function(vm, GET_ENV), vm, result, JVMTI_VERSION_1_0));
    MemorySegment tools = result.get(ADDRESS, 0);

    MethodHandle release =
        MethodHandles.lookup()
            .findVirtual(Semaphore.class, "release", MethodType.methodType(void.class))
            .bindTo(signals);
    MemorySegment callbacks = arena.allocate(ADDRESS, DATA_DUMP_REQUEST - FIRST_EVENT + 1);
    callbacks.setAtIndex(
        ADDRESS,
        DATA_DUMP_REQUEST - FIRST_EVENT,
        linker.upcallStub(
            MethodHandles.dropArguments(release, 0, MemorySegment.class),
            FunctionDescriptor.ofVoid(ADDRESS),
            arena));
    int bytes = (int) callbacks.byteSize();
    check((int) call.invokeExact(function(tools, SET_EVENT_CALLBACKS), tools, callbacks, bytes));
    check(
        (int)
            linker
                .downcallHandle(
                    function(tools, SET_EVENT_NOTIFICATION_MODE),
                    FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, JAVA_INT, ADDRESS),
                    Linker.Option.firstVariadicArg(4))
                .invokeExact(tools, ENABLE, DATA_DUMP_REQUEST, MemorySegment.NULL));
  }

  /** Both interfaces are pointers to a pointer to a table of functions. */
  private static MemorySegment function(MemorySegment owner, int index) {
    MemorySegment table = owner.reinterpret(ADDRESS.byteSize()).get(ADDRESS, 0);
    return table.reinterpret((index + 1) * ADDRESS.byteSize()).getAtIndex(ADDRESS, index);
  }

  private static void check(int status) {
    if (status != 0) {
      throw new IllegalStateException("JVM TI gave the error " + status);
    }
  }
}
