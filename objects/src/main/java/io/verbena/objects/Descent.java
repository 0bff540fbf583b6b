package io.verbena.objects;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a recursion over an object. A level may take two kilobytes of stack, and the caller's has
 * room for few. So a deep object is begun again, on a thread with room for the whole limit.
 */
final class Descent {
  static final int DEPTH_LIMIT = 10_000;

  private static final int CALLERS_DEPTH = 100;
  private static final long DEEP_STACK_BYTES = 128L << 20;

  private Descent() {}

  /**
   * @param walk takes the depth past which it must throw {@link Refusal#tooDeep}
   * @param what the walk's name, for a failure that has no better one
   * @throws Refusal whatever goes wrong
   */
  static <R extends @Nullable Object> R run(IntFunction<R> walk, String what) {
    try {
      return walk.apply(CALLERS_DEPTH);
    } catch (RuntimeException | Error e) {
      Refusal refusal = Refusal.of(e, what);
      if (!refusal.isOfDepth()) {
        throw refusal;
      }
    }
    Thread.Builder deep = Thread.ofPlatform().name("verbena-objects").stackSize(DEEP_STACK_BYTES);
    try {
      return CompletableFuture.supplyAsync(() -> walk.apply(DEPTH_LIMIT), deep::start).join();
    } catch (CompletionException | OutOfMemoryError e) {
      throw Refusal.of(e.getCause() != null ? e.getCause() : e, what);
    }
  }
}
