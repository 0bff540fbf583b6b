package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Request;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Waits and tests for many requests of one rank. Each method takes the lock. */
final class RequestSets {
  private static final @Nullable Request[] NONE = {};

  /** Met when some request awaits its report, or none is pending. */
  private static final class AnyOf implements Condition {
    @Nullable Request[] requests = NONE;

    @Override
    public boolean isMet() {
      return firstDone(requests) != Request.NONE_READY;
    }

    @Override
    public boolean watch(Thread thread) {
      boolean all = true;
      for (Request request : requests) {
        all &= request == null || ((Operation) request).watch(thread);
      }
      return all;
    }

    @Override
    public List<Operation> operations() {
      return Stream.of(requests)
          .filter(request -> request instanceof Operation operation && operation.isPending())
          .map(Operation.class::cast)
          .toList();
    }

    @Override
    public void unwatch(Thread thread) {
      for (Request request : requests) {
        if (request != null) {
          ((Operation) request).unwatch(thread);
        }
      }
    }
  }

  private final Engine engine;
  private final Spares<AnyOf> spares = new Spares<>();

  RequestSets(Engine engine) {
    this.engine = engine;
  }

  /** Those of the rank that the first request belongs to; null if there are no requests. */
  static @Nullable RequestSets of(@Nullable Request[] requests) {
    for (Request request : requests) {
      if (request != null) {
        return (request instanceof Operation operation ? operation : refuse(request))
            .engine
            .requestSets;
      }
    }
    return null;
  }

  private Operation own(Request request) {
    return request instanceof Operation operation && operation.engine == engine
        ? operation
        : refuse(request);
  }

  private static Operation refuse(Request request) {
    throw new MpiException(ErrorKind.REQUEST, request + " is not a request of this rank");
  }

  boolean awaitAll(@Nullable Request[] requests, long nanos) {
    long start = nanos == Waiting.FOREVER || nanos <= 0 ? 0 : System.nanoTime();
    engine.lock.enter();
    try {
      engine.releaseHeldFrames();
      for (int index = 0; index < requests.length; index++) {
        Request request = requests[index];
        Operation operation = request == null ? null : own(request);
        if (operation == null || !operation.isPending()) {
          continue;
        }
        if (nanos == Waiting.FOREVER) {
          engine.waiting.finish(operation, Math.min(Engine.BATCH, requests.length - index));
        } else if (!engine.waiting.await(
            operation, nanos <= 0 ? 0 : nanos - (System.nanoTime() - start))) {
          return false;
        }
      }
      reportAll(requests);
      return true;
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  private static void reportAll(@Nullable Request[] requests) {
    MpiException first = null;
    for (Request request : requests) {
      if (request instanceof Operation operation && operation.awaitsReport()) {
        Fault fault = operation.retire();
        if (fault != null && first == null) {
          first = operation.explain(fault);
        } else if (fault != null && first != null) {
          first.addSuppressed(operation.explain(fault));
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }

  int awaitAny(@Nullable Request[] requests, long nanos) {
    engine.lock.enter();
    try {
      int index = awaitFirst(requests, nanos);
      if (index >= 0 && requests[index] instanceof Operation operation) {
        operation.report();
      }
      return index;
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  int awaitSome(@Nullable Request[] requests, long nanos, int[] indices) {
    engine.lock.enter();
    try {
      int count = 0;
      int first = awaitFirst(requests, nanos);
      for (int index = first; first >= 0 && index < requests.length; index++) {
        if (requests[index] instanceof Operation operation
            && operation.awaitsReport()
            && (count == 0 || operation.fault == null)) {
          operation.report();
          indices[count++] = index;
        }
      }
      return count;
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  private int awaitFirst(@Nullable Request[] requests, long nanos) {
    for (Request request : requests) {
      if (request != null) {
        own(request);
      }
    }
    AnyOf any = spares.take();
    if (any == null) {
      any = new AnyOf();
    }
    any.requests = requests;
    engine.waiting.await(any, nanos);
    any.requests = NONE;
    spares.give(any);
    return firstDone(requests);
  }

  private static int firstDone(@Nullable Request[] requests) {
    int result = Request.NONE_ACTIVE;
    for (int index = 0; index < requests.length; index++) {
      if (requests[index] instanceof Operation operation) {
        if (operation.awaitsReport()) {
          return index;
        }
        if (operation.isPending()) {
          result = Request.NONE_READY;
        }
      }
    }
    return result;
  }
}
