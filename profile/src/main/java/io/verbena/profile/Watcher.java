package io.verbena.profile;

import io.verbena.Attribute;
import io.verbena.Communicator;
import io.verbena.ErrorHandler;
import io.verbena.Message;
import io.verbena.Request;
import io.verbena.Status;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the program and one object of the library. It times each call, and watches the
 * objects that calls give in turn. The library sees only its own objects. Any thread may call.
 */
class Watcher implements InvocationHandler {
  private static final Object[] NO_ARGUMENTS = {};

  final WatchedJob job;
  final Object target;
  final Party party;

  private final Face face;

  Watcher(WatchedJob job, Face face, Object target, Party party) {
    this.job = job;
    this.face = face;
    this.target = target;
    this.party = party;
  }

  /** Null unless the object is watched. */
  static @Nullable Watcher of(@Nullable Object object) {
    return object instanceof Proxy && Proxy.getInvocationHandler(object) instanceof Watcher watcher
        ? watcher
        : null;
  }

  final Object proxy() {
    return face.proxy(this);
  }

  @Override
  public final @Nullable Object invoke(
      Object proxy, Method method, @Nullable Object @Nullable [] given) throws Throwable {
    Call call = face.call(method);
    @Nullable Object[] arguments = given == null ? NO_ARGUMENTS : given;
    for (int index : call.handles) {
      arguments[index] = inward(arguments[index]);
    }
    return call.role == Role.ACCESSOR
        ? outward(call, call.invoke(target, arguments))
        : time(call, call.completed(arguments));
  }

  private @Nullable Object inward(@Nullable Object argument) {
    return switch (argument) {
      case ErrorHandler handler -> job.callbacks.relay(handler);
      case Attribute<?> key -> job.callbacks.relay(key);
      case null, default -> {
        Watcher watcher = of(argument);
        yield watcher == null ? argument : watcher.target;
      }
    };
  }

  private @Nullable Object time(Call call, @Nullable Object[] arguments) throws Throwable {
    Visit visit = job.visits.current();
    long start = visit.enter(call.name, awaited(call, arguments));
    try {
      Object result = call.invoke(target, arguments);
      return account(call, arguments, result, visit, start, System.nanoTime());
    } finally {
      visit.leave();
      if (face == Face.JOB && call.role == Role.MEETING) {
        job.ledger.finish();
      }
    }
  }

  /** The world rank that the call may wait for. */
  int awaited(Call call, @Nullable Object[] arguments) {
    return party.worldRank(call.awaited(arguments));
  }

  /** Books a call that has succeeded, and gives what the program gets. */
  @Nullable Object account(
      Call call,
      @Nullable Object[] arguments,
      @Nullable Object result,
      Visit visit,
      long start,
      long end) {
    Transfer transfer = visit.isPrograms() ? Transfers.of(call, arguments, party, visit) : null;
    Progress progress =
        new Progress(party, call, awaited(call, arguments), transfer, visit.isPrograms());
    if (call.isLeftTogether) {
      party.meet(end);
    }
    if (call.result != Face.PERSISTENT_REQUEST) {
      progress.start(visit, start);
    }
    if (call.startsRequest && call.result != null && result instanceof Request request) {
      return new RequestWatcher(job, call.result, request, party, progress).proxy();
    }
    progress.stay(visit, end - start);
    progress.end(visit, statusIn(result, arguments));
    return outward(call, result);
  }

  private static @Nullable Status statusIn(@Nullable Object result, @Nullable Object[] arguments) {
    if (arguments.length > 0 && arguments[arguments.length - 1] instanceof Status filled) {
      return filled;
    }
    return switch (result) {
      case Status status -> status;
      case Message message -> message.status();
      case null, default -> null;
    };
  }

  final @Nullable Object outward(Call call, @Nullable Object result) {
    if (result == null || call.result == null) {
      return call.role == Role.ACCESSOR ? Callbacks.original(result) : result;
    }
    return switch (call.result) {
      case COMMUNICATOR -> job.watch((Communicator) result);
      case JOB -> job.proxy;
      case WINDOW -> {
        Party own = new Party((Communicator) target, job.ledger);
        yield new Watcher(job, call.result, result, own).proxy();
      }
      case REQUEST -> new RequestWatcher(job, call.result, (Request) result, party, null).proxy();
      default -> new Watcher(job, call.result, result, party).proxy();
    };
  }
}
