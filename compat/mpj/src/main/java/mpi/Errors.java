package mpi;

import io.verbena.ErrorKind;
import io.verbena.Job;
import io.verbena.MpiException;
import io.verbena.layer.LayerSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Delivers Verbena's failures as this dialect's exception, or to its handler. */
final class Errors {
  static volatile boolean areFatal;

  private Errors() {}

  static MPIException of(String call, MpiException failure) {
    Job job = Session.jobIfAny();
    String message =
        job == null
            ? call + ": " + failure.getMessage()
            : String.valueOf(LayerSupport.of(job).explain(call, failure).getMessage());
    if (areFatal && job != null) {
      System.err.println(message);
      job.world().abort(1);
    }
    MPIException exception = new MPIException(message);
    exception.initCause(failure);
    return exception;
  }

  /** For the calls whose speed does not matter. */
  static <T extends @Nullable Object> T call(String name, Supplier<T> body) {
    try {
      return body.get();
    } catch (MpiException e) {
      throw of(name, e);
    }
  }

  static <T> T required(@Nullable T argument, String name) {
    if (argument == null) {
      throw new MpiException(ErrorKind.ARGUMENT, "null was passed for the " + name);
    }
    return argument;
  }

  static void requireLength(int length, int needed, String name) {
    if (length < needed) {
      throw new MpiException(
          ErrorKind.ARGUMENT, "it needs " + needed + " " + name + ", but the array has " + length);
    }
  }
}
