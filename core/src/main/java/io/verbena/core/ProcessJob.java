package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Program;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import java.io.UncheckedIOException;
import java.util.ServiceLoader;
import java.util.concurrent.locks.LockSupport;

/** This process as one rank, which ends the whole job when it fails. */
final class ProcessJob implements Thread.UncaughtExceptionHandler {

  private final ProcessManager manager;
  private final Membership membership;
  private final Exhaustion exhaustion;
  private final Thread.UncaughtExceptionHandler previous =
      pastFinishedJobs(Thread.currentThread().getUncaughtExceptionHandler());

  private ProcessJob() {
    Settings settings;
    try {
      settings = Settings.ofProcess();
    } catch (IllegalArgumentException e) {
      throw new MpiException(ErrorKind.START, String.valueOf(e.getMessage()));
    }
    manager = connect(settings);
    membership = new Membership(manager, settings);
    exhaustion = new Exhaustion(manager, membership);
    membership.exhaustion = exhaustion;
    Thread.setDefaultUncaughtExceptionHandler(exhaustion);
    membership.join();
  }

  private static Thread.UncaughtExceptionHandler pastFinishedJobs(
      Thread.UncaughtExceptionHandler handler) {
    return handler instanceof ProcessJob earlier && earlier.membership.hasLeft()
        ? pastFinishedJobs(earlier.previous)
        : handler;
  }

  private static ProcessManager connect(Settings settings) {
    for (ProcessManager.Provider provider :
        ServiceLoader.load(ProcessManager.Provider.class, ProcessJob.class.getClassLoader())) {
      try {
        ProcessManager manager = provider.connect(settings);
        if (manager != null) {
          return manager;
        }
      } catch (UncheckedIOException e) {
        throw new MpiException(ErrorKind.START, String.valueOf(e.getMessage()));
      }
    }
    return new InProcessManager(1, ProcessJob::exitAlone).managerOf(0);
  }

  private static void exitAlone(String message, int exitCode) {
    System.err.println(message);
    System.exit(exitCode);
  }

  static Membership init() {
    ProcessJob job = new ProcessJob();
    Thread.currentThread().setUncaughtExceptionHandler(job);
    return job.membership;
  }

  static void run(Program program) {
    ProcessJob job = new ProcessJob();
    try {
      program.run(job.membership.world());
    } catch (Throwable failure) {
      job.abort(failure);
    }
    try {
      job.membership.finish();
    } catch (MpiException failure) {
      if (!job.membership.hasLeft()) {
        job.abort(failure);
      }
      throw failure;
    }
  }

  @Override
  public void uncaughtException(Thread thread, Throwable failure) {
    if (membership.hasLeft()) {
      previous.uncaughtException(thread, failure);
    } else {
      abort(failure);
    }
  }

  private void abort(Throwable failure) {
    if (failure instanceof OutOfMemoryError shortage) {
      exhaustion.end(shortage);
    }
    if (Fault.mayBeConsequence(failure)) {
      LockSupport.parkNanos(Losses.CAUSE.toNanos());
    }
    membership.engine.losses.abort(
        1, "rank " + manager.rank() + " failed: " + Exhaustion.traceOf(failure));
    throw new MpiException(ErrorKind.PEER_LOST, "the job is aborted", failure);
  }
}
