package io.verbena.core;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The messages that nobody has received, and the requests that nobody has seen end. Needs the lock.
 */
final class Leftovers {
  private static final int MOST_LINES = 8;

  /** Counts like things, and keeps the words for the first few kinds. */
  private static final class Tally {
    private final Map<Object, String> words = new LinkedHashMap<>();
    private final Map<Object, Long> counts = new LinkedHashMap<>();
    private long others;

    void add(Object kind, Supplier<String> description) {
      if (words.size() < MOST_LINES && !words.containsKey(kind)) {
        words.put(kind, description.get());
      }
      if (words.containsKey(kind)) {
        counts.merge(kind, 1L, Long::sum);
      } else {
        others++;
      }
    }

    List<String> lines(String plural) {
      List<String> lines = new ArrayList<>();
      counts.forEach(
          (kind, count) ->
              lines.add(
                  words.get(kind) + (count == 1 ? "" : ", and " + (count - 1) + " more like it")));
      if (others > 0) {
        lines.add(others + " more " + plural);
      }
      return lines;
    }
  }

  private record Kind(PointToPoint on, int source, int tag) {}

  private final Engine engine;

  /** The messages that have left with their communicators. */
  private final Tally dropped = new Tally();

  private final Map<Arrival, PointToPoint> claimed = new LinkedHashMap<>();

  /** Requests that have failed, and that the program may since have waited for. */
  private final List<Operation> failed = new ArrayList<>();

  Leftovers(Engine engine) {
    this.engine = engine;
  }

  void onDropping(Matcher matcher) {
    count(matcher, dropped);
  }

  void onClaimed(Arrival message, PointToPoint on) {
    claimed.put(message, on);
  }

  void onReceiving(Arrival message) {
    claimed.remove(message);
  }

  void onFailing(Operation part) {
    Operation whole = part.owner instanceof Operation owner ? owner : part;
    failed.removeIf(each -> !each.isPending() && !hasUnseenFault(each));
    if (whole.outlivesCall && failed.size() < MOST_LINES && !failed.contains(whole)) {
      failed.add(whole);
    }
  }

  private static boolean hasUnseenFault(Operation request) {
    // A program that recovers from a death rightly abandons what was under way.
    PointToPoint on = request.communicator;
    return request.awaitsReport()
        && request.fault != null
        && (on == null || !on.context.standing.isBroken());
  }

  List<String> failures() {
    List<String> lines = new ArrayList<>();
    for (Operation request : failed) {
      if (request.fault != null && hasUnseenFault(request)) {
        lines.add(describe(request) + ": " + request.fault.cause());
      }
    }
    return lines;
  }

  List<String> messages() {
    Tally tally = new Tally();
    for (Matcher matcher : engine.matchers()) {
      count(matcher, tally);
    }
    for (Map.Entry<Arrival, PointToPoint> claim : claimed.entrySet()) {
      count(claim.getKey(), claim.getValue(), tally);
    }
    List<String> lines = tally.lines("messages");
    lines.addAll(dropped.lines("messages"));
    return lines;
  }

  /**
   * The communicators on which another rank has sent data for a call that this one has not made.
   */
  List<String> collectives() {
    Tally tally = new Tally();
    for (Matcher matcher : engine.matchers()) {
      PointToPoint on = matcher.communicator;
      Arrival oldest = on == null ? null : on.context.collectives.oldest();
      if (on != null
          && oldest != null
          && on.context.calls.running == 0
          && !Collective.isNotice(oldest.fingerprint, oldest.length)) {
        tally.add(on, () -> "data of a collective" + on(on) + " that it has not called");
      }
    }
    return tally.lines("collectives");
  }

  /** A disagreement on a collective that no call has reported, or null. */
  @Nullable Fault mismatch() {
    for (Matcher matcher : engine.matchers()) {
      Context context = matcher.context;
      // A connected job that has finished first has sent its word of parting already.
      if (context != null && !context.standing.isBroken() && !engine.circles.partsOver(context)) {
        Fault found = context.calls.unreported();
        found = found != null ? found : context.prepared.unreported();
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  private static void count(Matcher matcher, Tally tally) {
    PointToPoint on = matcher.communicator;
    if (on != null && !on.context.standing.isBroken()) {
      for (Arrival message : matcher.arrivals()) {
        count(message, on, tally);
      }
    }
  }

  private static void count(Arrival message, PointToPoint on, Tally tally) {
    tally.add(new Kind(on, message.source, message.tag()), () -> describe(message, on));
  }

  private static String describe(Arrival message, PointToPoint on) {
    return "message(%s) of %s%s"
        .formatted(
            Checks.pattern(on.partners.rankOf(message.source), message.tag()),
            Checks.amount(message.fingerprint, message.length),
            on(on));
  }

  /** Those of some pending operations that the program has started, and not the library. */
  static List<String> requests(List<Operation> pending) {
    Tally tally = new Tally();
    for (Operation operation : pending) {
      if (operation.owner == null && (operation.outlivesCall || operation instanceof ForeignWork)) {
        String words = describe(operation);
        tally.add(words, () -> words);
      }
    }
    return tally.lines("requests");
  }

  /** Such as "receive(source=0, tag=7) on world". */
  static String describe(Operation operation) {
    return operation instanceof ForeignWork
        ? "a request made from a future"
        : operation.describe() + on(operation.communicator);
  }

  static String on(@Nullable PointToPoint communicator) {
    if (communicator == null) {
      return "";
    }
    String name = communicator.name();
    return " on " + (name.isEmpty() ? "a communicator of " + communicator.size() : name);
  }
}
