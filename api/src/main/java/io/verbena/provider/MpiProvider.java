package io.verbena.provider;

import io.verbena.Job;
import io.verbena.Program;
import io.verbena.Request;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The static calls of {@link io.verbena.Mpi} and {@link Request}. Any thread may call. A timeout of
 * zero or less tests, and {@link Long#MAX_VALUE} waits for ever.
 */
public interface MpiProvider {
  Job init();

  void run(Program program);

  void runInThreads(int ranks, Map<String, String> settings, Program program);

  MemorySegment allocate(long bytes);

  boolean awaitAll(@Nullable Request[] requests, long nanos);

  int awaitAny(@Nullable Request[] requests, long nanos);

  /** Stores the indices of completed requests, and gives their number. */
  int awaitSome(@Nullable Request[] requests, long nanos, int[] indices);

  String callSite();

  boolean isUnwinding();
}
