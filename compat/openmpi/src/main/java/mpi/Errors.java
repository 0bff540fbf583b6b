package mpi;

import io.verbena.ErrorHandler;
import io.verbena.Job;
import io.verbena.MpiException;
import io.verbena.layer.LayerSupport;
import io.verbena.layer.OutsideArrayException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The error handler of one communicator, window or file, and the way from a failure to it. Calls on
 * which programs' speed depends catch for themselves, since a lambda may be allocated.
 */
final class Errors {
  volatile Errhandler handler;

  Errors(Errhandler handler) {
    this.handler = handler;
  }

  void use(@Nullable Errhandler chosen) {
    if (chosen == null) {
      throw new Refusal(MPI.ERR_ARG, "the error handler is null");
    }
    handler = chosen;
  }

  <T extends @Nullable Object> T call(Supplier<T> call) throws MPIException {
    try {
      return call.get();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  void run(Runnable call) throws MPIException {
    try {
      call.run();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  /**
   * For calls on no such object. MPI 3 asks the world's handler, and MPI 4 that of the own rank.
   */
  static Errors unowned() {
    Errors world = MPI.COMM_WORLD.errors;
    return world.handler.endsJob ? MPI.COMM_SELF.errors : world;
  }

  MPIException raise(MpiException failure) {
    return raise(failure, Refusal.classOf(failure));
  }

  /** Ends the job, or gives what to throw. Outside the job there is none to end. */
  MPIException raise(MpiException failure, int errorClass) {
    Job job = Session.jobIfRunning();
    MpiException worded =
        job == null ? failure : LayerSupport.of(job).explain(programsCall(), failure);
    if (failure instanceof OutsideArrayException) {
      throw new ArrayIndexOutOfBoundsException(worded.getMessage());
    }
    if (job != null && handler.endsJob) {
      ErrorHandler.ABORT.onError(job.world(), worded);
    }
    MPIException thrown = new MPIException(errorClass, worded.getMessage(), failure.getCause());
    Arrays.stream(failure.getSuppressed()).forEach(thrown::addSuppressed);
    return thrown;
  }

  static MPIException raiseUnowned(MpiException failure) {
    return unowned().raise(failure);
  }

  /** For the methods that cannot declare the exception. */
  static <T> T unchecked(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** As in C, a handler that returns does not fail the call that invokes it. */
  void invoke(int errorCode) throws MPIException {
    if (handler.endsJob) {
      throw raise(new Refusal(errorCode, "the program reports the error code " + errorCode));
    }
  }

  /** The name of the method of this package that the program has called. */
  private static String programsCall() {
    StackWalker.StackFrame entry =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames.takeWhile(frame -> frame.getClassName().matches("mpi\\.[^.]+")).toList())
            .getLast();
    String type = entry.getClassName().substring("mpi.".length());
    return (entry.getMethodName().equals("<init>") ? "new " + type : entry.getMethodName()) + "()";
  }
}
