package io.verbena;

import io.verbena.provider.Installed;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An operation in flight. It is active until a wait or a test reports it complete, and that call
 * throws if it failed. Any thread may call. An interrupt does not end a wait, and stays set.
 *
 * <p>The static forms skip nulls and inactive requests, and take requests of one rank. A wait that
 * times out changes no request.
 *
 * <p>The operation owns its buffers until it is reported complete, whether it has succeeded, failed
 * or been cancelled. A request that is dropped runs on.
 */
public interface Request {
  /** From the "any" forms: no request is active. */
  int NONE_ACTIVE = -1;

  /** From the "any" forms: some are active, and none has completed. */
  int NONE_READY = -2;

  /** Waits for completion, and gives the {@link #status}. */
  Status await();

  /** Waits at most so long, and tells whether it completed. */
  boolean await(Duration timeout);

  /** Tells whether it has completed, without waiting. */
  boolean test();

  /** Whether it has been started, and not yet reported complete. */
  boolean isActive();

  /** Whether a wait would return at once. Unlike {@link #test} it leaves the request active. */
  boolean isDone();

  /**
   * What a completed receive found; of other operations, only whether they were cancelled. A
   * persistent request fills in the same object after each run.
   */
  Status status();

  /** Fills in that status instead, and returns it, so that a loop can reuse one. */
  Status status(Status into);

  /**
   * Asks to withdraw a send or receive that has not been matched. Wait for it as usual; then {@link
   * Status#isCancelled} tells whether it was withdrawn or ran in full.
   */
  void cancel();

  /**
   * A future of the current run, which counts as a wait. It completes on a thread of its own, so
   * its dependents may block and communicate. Cancelling it calls {@link #cancel}.
   */
  CompletableFuture<Status> toFuture();

  /** Waits for all. If any failed, throws the first failure with the others suppressed. */
  static void waitAll(@Nullable Request... requests) {
    awaitAll(requests, Long.MAX_VALUE);
  }

  /** The same for a collection. */
  static void waitAll(Collection<? extends @Nullable Request> requests) {
    waitAll(requests.toArray(new Request[0]));
  }

  /** Waits at most so long, and tells whether all have completed. */
  static boolean waitAllWithin(Duration timeout, @Nullable Request... requests) {
    return awaitAll(requests, TimeUnit.NANOSECONDS.convert(timeout));
  }

  /** Tells whether all have completed. If not, it changes none. */
  static boolean testAll(@Nullable Request... requests) {
    return awaitAll(requests, 0);
  }

  /** Waits for one, and gives its index or {@link #NONE_ACTIVE}. */
  static int waitAny(@Nullable Request... requests) {
    return awaitAny(requests, Long.MAX_VALUE);
  }

  /** The same for a list. */
  static int waitAny(List<? extends @Nullable Request> requests) {
    return waitAny(requests.toArray(new Request[0]));
  }

  /** An index, {@link #NONE_ACTIVE}, or {@link #NONE_READY} after the timeout. */
  static int waitAnyWithin(Duration timeout, @Nullable Request... requests) {
    return awaitAny(requests, TimeUnit.NANOSECONDS.convert(timeout));
  }

  /** An index, {@link #NONE_ACTIVE} or {@link #NONE_READY}. */
  static int testAny(@Nullable Request... requests) {
    return awaitAny(requests, 0);
  }

  /**
   * Waits for one, and gives the indices of all that are complete: none if none is active. A failed
   * request is reported by a call of its own, so no index is lost to its exception.
   */
  static int[] waitSome(@Nullable Request... requests) {
    return awaitSome(requests, Long.MAX_VALUE);
  }

  /** The same, but none after the timeout. */
  static int[] waitSomeWithin(Duration timeout, @Nullable Request... requests) {
    return awaitSome(requests, TimeUnit.NANOSECONDS.convert(timeout));
  }

  /** The indices of those that are complete, without waiting. */
  static int[] testSome(@Nullable Request... requests) {
    return awaitSome(requests, 0);
  }

  private static boolean awaitAll(@Nullable Request[] requests, long nanos) {
    return Installed.PROVIDER.awaitAll(requests, nanos);
  }

  private static int awaitAny(@Nullable Request[] requests, long nanos) {
    return Installed.PROVIDER.awaitAny(requests, nanos);
  }

  private static int[] awaitSome(@Nullable Request[] requests, long nanos) {
    int[] indices = new int[requests.length];
    return Arrays.copyOf(indices, Installed.PROVIDER.awaitSome(requests, nanos, indices));
  }
}
