package io.verbena.core;

import io.verbena.Job;
import io.verbena.Program;
import io.verbena.Request;
import io.verbena.memreg.ProcessHeap;
import io.verbena.provider.MpiProvider;
import io.verbena.stalls.CallSite;
import io.verbena.stalls.Rethrow;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The API's way into this module. It has no state, and any thread may call. */
public final class CoreProvider implements MpiProvider {
  /** For {@link java.util.ServiceLoader}. */
  public CoreProvider() {}

  @Override
  public Job init() {
    return ProcessJob.init();
  }

  @Override
  public void run(Program program) {
    ProcessJob.run(program);
  }

  @Override
  public void runInThreads(int ranks, Map<String, String> settings, Program program) {
    ThreadJob.run(ranks, settings, program);
  }

  @Override
  public MemorySegment allocate(long bytes) {
    return ProcessHeap.allocate(bytes);
  }

  @Override
  public boolean awaitAll(@Nullable Request[] requests, long nanos) {
    RequestSets sets = RequestSets.of(requests);
    return sets == null || sets.awaitAll(requests, nanos);
  }

  @Override
  public int awaitAny(@Nullable Request[] requests, long nanos) {
    RequestSets sets = RequestSets.of(requests);
    return sets == null ? Request.NONE_ACTIVE : sets.awaitAny(requests, nanos);
  }

  @Override
  public int awaitSome(@Nullable Request[] requests, long nanos, int[] indices) {
    RequestSets sets = RequestSets.of(requests);
    return sets == null ? 0 : sets.awaitSome(requests, nanos, indices);
  }

  @Override
  public String callSite() {
    return CallSite.of(List.of(new Throwable().getStackTrace())).place();
  }

  @Override
  public boolean isUnwinding() {
    return Rethrow.isAhead();
  }
}
