package io.verbena.core;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Words for the messages that nobody has received, and for requests. They need the lock. */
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

  private record Kind(int context, int source, int tag) {}

  private Leftovers() {}

  static List<String> messages(Engine engine) {
    Tally tally = new Tally();
    for (Matcher matcher : engine.matchers()) {
      PointToPoint on = matcher.communicator;
      if (on != null && !on.context.standing.isBroken()) {
        for (Arrival message : matcher.arrivals()) {
          tally.add(
              new Kind(on.context.id, message.source, message.tag()), () -> describe(message, on));
        }
      }
    }
    return tally.lines("messages");
  }

  private static String describe(Arrival message, PointToPoint on) {
    return "message(%s) of %s%s"
        .formatted(
            Checks.pattern(on.partners.rankOf(message.source), message.tag()),
            Checks.amount(Frames.fingerprint(message.header), message.length),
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
