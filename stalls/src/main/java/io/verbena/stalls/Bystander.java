package io.verbena.stalls;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A platform thread at one moment, judged by whether it can act unless another wakes it. Virtual
 * threads need no judging: they run on carriers, and only the JDK's platform threads for timers and
 * for I/O wake them from outside. Immutable, so any thread may call.
 *
 * @param pauses how often it has waited so far, which shows threads that take turns
 */
public record Bystander(long id, String name, Doing doing, CallSite site, long pauses) {
  /** The JDK's threads that never run the program's code of their own accord. */
  private static final Pattern HOUSEKEEPER =
      Pattern.compile(
          "Reference Handler|Finalizer|Signal Dispatcher|Notification Thread|Attach Listener"
              + "|Common-Cleaner|Cleaner-\\d+|DestroyJavaVM|VirtualThread-unblocker|JFR .*|verbena-.*");

  private static final String POOLS = "java.util.concurrent.";

  /** What a thread is doing. Any thread may call. */
  public enum Doing {
    RUNNING("is running"),
    OUTSIDE("reads input, or is in native code"),
    TIMED("sleeps, or waits with a timeout"),
    IN_LIBRARY("is inside the library"),
    /** Only another thread can wake it. */
    BLOCKED("is blocked");

    private final String words;

    Doing(String words) {
      this.words = words;
    }
  }

  /** All of this JVM that the program may be using, as they were at one and the same moment. */
  public static List<Bystander> all() {
    return Stream.of(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false))
        .map(Bystander::of)
        .filter(each -> each.site.caller() != null || !HOUSEKEEPER.matcher(each.name).matches())
        .toList();
  }

  private static Bystander of(ThreadInfo thread) {
    List<StackTraceElement> frames = List.of(thread.getStackTrace());
    CallSite site = CallSite.of(frames);
    return new Bystander(
        thread.getThreadId(),
        thread.getThreadName(),
        judge(thread, frames, site),
        site,
        thread.getWaitedCount() + thread.getBlockedCount());
  }

  private static Doing judge(ThreadInfo thread, List<StackTraceElement> frames, CallSite site) {
    if (frames.isEmpty() || thread.isInNative() || thread.isSuspended()) {
      return Doing.OUTSIDE;
    }
    // A carrier counts as waiting while its virtual thread runs.
    if (thread.getThreadState() == Thread.State.RUNNABLE
        || frames.getFirst().getClassName().endsWith(".Continuation")) {
      return Doing.RUNNING;
    }
    if (site.entersLibrary()) {
      return Doing.IN_LIBRARY;
    }
    boolean timed = thread.getThreadState() == Thread.State.TIMED_WAITING;
    return timed && (site.caller() != null || !isIdleWorker(frames)) ? Doing.TIMED : Doing.BLOCKED;
  }

  /** Its timeout only ends it, unless its queue holds tasks for later. */
  private static boolean isIdleWorker(List<StackTraceElement> frames) {
    List<String> methods =
        frames.stream().map(frame -> frame.getClassName() + "." + frame.getMethodName()).toList();
    return methods.contains(POOLS + "ForkJoinPool.awaitWork")
        || (methods.contains(POOLS + "ThreadPoolExecutor.getTask")
            && methods.stream().noneMatch(method -> method.contains("Delay")));
  }

  public boolean mayAct() {
    return doing != Doing.BLOCKED;
  }

  @Override
  public String toString() {
    String where = site.toString();
    // Without the numbers, like threads of all ranks share a line.
    return "thread \"%s\" %s%s"
        .formatted(name.replaceAll("\\d+", "#"), doing.words, where.isEmpty() ? "" : ": " + where);
  }
}
