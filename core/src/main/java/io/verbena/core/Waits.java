package io.verbena.core;

import io.verbena.stalls.CallSite;
import io.verbena.stalls.RankState.Wait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Words for what a rank's threads wait for, valid while the lock is held without a break. */
final class Waits {
  /** Bounds the text, since a collective may wait for every rank. */
  private static final int MOST_AWAITED = 64;

  private static final int MOST_NAMED = 3;

  final List<Operation> pending;
  private final Engine engine;

  /** The pending operations, each under the call or the keeper that it is part of. */
  private final Map<Object, List<Operation>> parts = new HashMap<>();

  Waits(Engine engine) {
    this.engine = engine;
    pending = engine.pendingOperations();
    for (Operation operation : pending) {
      Object whole = operation;
      while (whole instanceof Operation part && part.owner != null) {
        whole = part.owner;
      }
      parts.computeIfAbsent(whole, _ -> new ArrayList<>()).add(operation);
    }
  }

  /** Whether some data is on its way, which needs nothing more from any program. */
  boolean isTransferring() {
    return engine.losses.areUnsettled()
        || pending.stream()
            .anyMatch(
                operation ->
                    switch (operation) {
                      case Send send -> !send.isUnmatched();
                      case Receive receive -> !receive.isPosted();
                      case Access access -> !TicketLocks.isQuery(access);
                      default -> false;
                    });
  }

  static List<Operation> operationsOf(Condition condition) {
    return condition instanceof Operation one ? List.of(one) : condition.operations();
  }

  Wait of(Waiter waiter) {
    CallSite site = CallSite.of(List.of(waiter.thread.getStackTrace()));
    Condition condition = waiter.condition;
    if (condition instanceof Farewell) {
      return new Wait("finish()" + site.place(), List.of());
    }
    if (condition instanceof Condition.Named named) {
      return new Wait(site + ", waiting for " + named.what() + " rank " + named.rank(), List.of());
    }
    if (condition instanceof Operation call && isBlocking(call, site)) {
      return waitOf(describeBlocking(call, site), partsOf(call));
    }
    List<Operation> requests = operationsOf(condition);
    return requests.isEmpty() ? waitOf(site.toString(), partsOf(condition)) : of(site, requests);
  }

  /** Some blocking calls start a request, and wait for it at once. */
  private static boolean isBlocking(Operation operation, CallSite site) {
    boolean isRequest = operation.outlivesCall || operation instanceof ForeignWork;
    return !isRequest
        || site.caller() == null
        || (!site.method().equals("await") && nameIn(operation.describe()).equals(site.method()));
  }

  /** A call's wait for any of some requests. */
  Wait of(Object call, List<Operation> requests) {
    List<String> named = requests.stream().limit(MOST_NAMED).map(Leftovers::describe).toList();
    int more = requests.size() - named.size();
    return waitOf(
        call
            + ", waiting for "
            + String.join(" or ", named)
            + (more > 0 ? " or " + more + " more" : ""),
        requests.stream().flatMap(request -> partsOf(request).stream()).toList());
  }

  /** The operation is the program's call, or else serves it: as an allgather serves a split. */
  private static String describeBlocking(Operation operation, CallSite site) {
    String words = operation.describe() + Leftovers.on(operation.communicator);
    String method = site.method();
    if (site.caller() == null) {
      return words + ", in the background";
    }
    if (site.enters("mpi.")) {
      return site + ", waiting in " + words;
    }
    if (site.enters(CoreWindow.class.getName())) {
      return method + "() on a window" + site.place();
    }
    if (site.enters("io.verbena.file.")) {
      return method + "() on a file" + site.place();
    }
    boolean isTheCall = !(operation instanceof Collective) || method.startsWith(nameIn(words));
    return (isTheCall ? words : method + "()" + Leftovers.on(operation.communicator))
        + site.place();
  }

  private static String nameIn(String call) {
    return call.split("\\(", 2)[0];
  }

  private List<Operation> partsOf(Object whole) {
    return parts.getOrDefault(whole, List.of());
  }

  private Wait waitOf(String call, List<Operation> awaited) {
    String why =
        awaited.stream()
            .flatMap(part -> part instanceof Send send ? Stream.of(send.partner()) : Stream.empty())
            .filter(Peer::isThrottled)
            .findFirst()
            .map(
                peer ->
                    "; "
                        + engine.circles.nameOf(peer.rank)
                        + " holds all that its unexpectedLimit allows")
            .orElse("");
    return new Wait(
        call + why,
        awaited.stream()
            .flatMapToInt(Waits::ranksAwaitedBy)
            .filter(rank -> rank >= 0 && rank < engine.size)
            .distinct()
            .limit(MOST_AWAITED)
            .boxed()
            .toList());
  }

  private static IntStream ranksAwaitedBy(Operation operation) {
    return switch (operation) {
      case Send send -> IntStream.of(send.partner().rank);
      case Receive receive -> IntStream.of(receive.source);
      case Probe probe -> IntStream.of(probe.jobSource());
      case Collective collective -> absentFromBoard(collective.on.context);
      default -> IntStream.empty();
    };
  }

  private static IntStream absentFromBoard(Context context) {
    Board board = context.board;
    return board == null || !board.isOpen() || board.users.isEmpty()
        ? IntStream.empty()
        : IntStream.range(0, board.size)
            .filter(rank -> rank != board.rank && board.markOf(rank) < 0)
            .map(board.roster::jobRank);
  }
}
