package io.verbena.profile;

import static java.util.Objects.requireNonNull;

import io.verbena.Program;
import io.verbena.Request;
import io.verbena.provider.MpiProvider;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Watches the API's static calls, from which all else is reached. Any thread may call. */
final class WatchedProvider implements InvocationHandler {
  private final MpiProvider provider;
  private final Visits visits;

  WatchedProvider(MpiProvider provider, Visits visits) {
    this.provider = provider;
    this.visits = visits;
  }

  MpiProvider proxy() {
    // What takes long the first time is done before the job's clock starts.
    for (Face face : Face.values()) {
      var _ = face.proxy(this);
    }
    var _ = Visit.currentLine();
    Class<?>[] types = {MpiProvider.class};
    return (MpiProvider) Proxy.newProxyInstance(types[0].getClassLoader(), types, this);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Throwable {
    @Nullable Object[] arguments = given == null ? new Object[0] : given;
    return switch (method.getName()) {
      case "init" -> new WatchedJob(provider.init(), visits).proxy;
      case "run" -> {
        run((Program) requireNonNull(arguments[0], "program"));
        yield null;
      }
      case "awaitAll", "awaitAny", "awaitSome" -> {
        Request[] requests = (Request[]) requireNonNull(arguments[0], "requests");
        yield new SeveralRequests(provider, requests).await(method, arguments, visits.current());
      }
      default -> Call.invoke(method, provider, arguments);
    };
  }

  private void run(Program program) {
    Ending ending = new Ending();
    try {
      provider.run(
          plain -> {
            WatchedJob watched = new WatchedJob(plain.job(), visits);
            program.run(watched.world);
            ending.begin(watched);
          });
    } finally {
      ending.end();
    }
  }

  /** The time from the program's return to that of the run, in which the rank finishes. */
  private final class Ending {
    private @Nullable WatchedJob job;
    private long start;

    void begin(WatchedJob watched) {
      job = watched;
      start = visits.current().enter("Job.finish", Visit.NO_PEER);
    }

    void end() {
      if (job != null) {
        long end = System.nanoTime();
        job.everybody.meet(end);
        job.everybody.stay(job.everybody.arrive(start), end - start);
        visits.current().leave();
        job.ledger.finish();
      }
    }
  }
}
