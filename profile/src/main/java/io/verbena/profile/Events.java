package io.verbena.profile;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import jdk.jfr.Timespan;

/** The events. All ranks are those of the world; its size stands for any rank of another job. */
final class Events {
  private Events() {}

  /** Otherwise most would first be needed while the JVM exits. */
  static void register() {
    for (Class<?> type : Events.class.getDeclaredClasses()) {
      if (type != Total.class) {
        FlightRecorder.register(type.asSubclass(Event.class));
      }
    }
  }

  @Name("verbena.Call")
  @Label("MPI Call")
  @Category("Verbena")
  @Threshold("1 ms")
  static final class Call extends Event {
    int rank;
    String call = "";

    @Description("The rank that the call names, or -1")
    int peer;

    @DataAmount long bytes;
  }

  /** It counts from the rank's start, so only the highest snapshot matters. */
  @Category("Verbena")
  @StackTrace(false)
  abstract static class Total extends Event {
    int rank;

    @Description("Counts the times that the rank has given all of its totals")
    int snapshot;
  }

  @Name("verbena.Rank")
  @Label("MPI Rank")
  @Description("Comes last in each snapshot")
  @Period("endChunk")
  static final class Rank extends Total {
    String host = "";
    int program;
    boolean finished;
    @Timespan long elapsed;

    @Description("While any thread was in a call")
    @Timespan
    long inCalls;

    @Description("In collectives of communicators and windows that have no arrivals")
    @Timespan
    long uncompared;
  }

  @Name("verbena.CallTotal")
  @Label("MPI Call Total")
  static final class CallTotal extends Total {
    String call = "";
    long count;
    @Timespan long time;
    @Timespan long longest;
    @DataAmount long bytes;
  }

  @Name("verbena.OpenCall")
  @Label("MPI Open Call")
  @Description("A call that has not returned. Its time so far is in its total.")
  static final class OpenCall extends Total {
    String call = "";
    String line = "";
    int peer;
    @Timespan long time;
  }

  @Name("verbena.Line")
  @Label("MPI Source Line")
  static final class Line extends Total {
    String call = "";
    String line = "";
    @Timespan long time;
  }

  @Name("verbena.Sizes")
  @Label("MPI Sizes")
  static final class Sizes extends Total {
    String kind = "";

    @Description("Zero, or a power of two: the sizes are at least this, and less than twice it")
    @DataAmount
    long least;

    long count;
  }

  @Name("verbena.Traffic")
  @Label("MPI Traffic")
  static final class Traffic extends Total {
    String kind = "";
    int from;
    int to;
    long count;
    @DataAmount long bytes;
  }

  @Name("verbena.Wait")
  @Label("MPI Wait")
  @Description("Time in receiving from a peer and in sending to it, with the waits for requests")
  static final class Wait extends Total {
    int peer;
    @Timespan long receiving;
    @Timespan long sending;
  }

  @Name("verbena.Arrivals")
  @Label("MPI Collective Arrivals")
  @Description("Sums over a block of consecutive collectives of one communicator or window")
  static final class Arrivals extends Total {
    @Description("The same on all members")
    long series;

    int members;

    @Description("How many collectives of the series came before the block")
    long first;

    long count;

    @Description("Seconds from the end of the latest collective that all members leave together")
    double arrival;

    @Timespan long time;
  }
}
