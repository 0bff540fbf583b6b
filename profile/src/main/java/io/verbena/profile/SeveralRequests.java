package io.verbena.profile;

import static java.util.Objects.requireNonNull;

import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.provider.MpiProvider;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One wait for several requests, whose time goes to those that it waited for. For one thread. */
final class SeveralRequests {
  private final MpiProvider provider;
  private final @Nullable Request[] plain;
  private final @Nullable RequestWatcher[] watchers;

  SeveralRequests(MpiProvider provider, @Nullable Request[] requests) {
    this.provider = provider;
    plain = new Request[requests.length];
    watchers = new RequestWatcher[requests.length];
    for (int index = 0; index < requests.length; index++) {
      plain[index] = requests[index];
      if (Watcher.of(requests[index]) instanceof RequestWatcher watcher) {
        watchers[index] = watcher;
        plain[index] = watcher.request;
      }
    }
  }

  /** The arguments are the requests, the timeout, and maybe the room for indices. */
  @Nullable Object await(Method method, @Nullable Object[] arguments, Visit visit)
      throws Throwable {
    arguments[0] = plain;
    long timeout = (Long) requireNonNull(arguments[1]);
    long start = visit.enter(nameOf(method, timeout <= 0), Visit.NO_PEER);
    try {
      if (timeout == Long.MAX_VALUE && method.getName().equals("awaitAll")) {
        awaitInTurn(visit, start);
        return true;
      }
      Object result = Call.invoke(method, provider, arguments);
      share(completedBy(result, arguments), visit, System.nanoTime() - start);
      return result;
    } finally {
      visit.leave();
    }
  }

  private static String nameOf(Method method, boolean isTest) {
    return switch (method.getName()) {
      case "awaitAll" -> isTest ? "Request.testAll" : "Request.waitAll";
      case "awaitAny" -> isTest ? "Request.testAny" : "Request.waitAny";
      default -> isTest ? "Request.testSome" : "Request.waitSome";
    };
  }

  /** The library waits in this order too. So a punctual peer is not blamed for a late one. */
  private void awaitInTurn(Visit visit, long start) {
    MpiException first = null;
    for (int index = 0; index < plain.length; index++) {
      RequestWatcher watcher = watchers[index];
      visit.waitFor(watcher == null ? Visit.NO_PEER : watcher.peer());
      try {
        provider.awaitAll(Arrays.copyOfRange(plain, index, index + 1), Long.MAX_VALUE);
        long end = System.nanoTime();
        if (watcher != null) {
          watcher.complete(visit, end - start);
        }
        start = end;
      } catch (MpiException failure) {
        if (first == null) {
          first = failure;
        } else {
          first.addSuppressed(failure);
        }
      }
    }
    visit.waitFor(Visit.NO_PEER);
    if (first != null) {
      throw first;
    }
  }

  private int[] completedBy(@Nullable Object result, @Nullable Object[] arguments) {
    return switch (result) {
      case Boolean all when all -> IntStream.range(0, plain.length).toArray();
      case Integer count when arguments[arguments.length - 1] instanceof int[] indices ->
          Arrays.copyOf(indices, count);
      case Integer index when index >= 0 -> new int[] {index};
      case null, default -> new int[0];
    };
  }

  private void share(int[] completed, Visit visit, long time) {
    int running = 0;
    for (int index : completed) {
      RequestWatcher watcher = watchers[index];
      running += watcher != null && watcher.isRunning() ? 1 : 0;
    }
    for (int index : completed) {
      RequestWatcher watcher = watchers[index];
      if (watcher != null) {
        watcher.complete(visit, time / Math.max(running, 1));
      }
    }
  }
}
