package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Group;
import io.verbena.memreg.Neighbours;
import io.verbena.spi.Secrets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Who a rank's peers are. The numbers below the job's size are its ranks; the higher ones,
 * strangers, are members of {@link Circle}s, and are never used twice. Unless it says otherwise, a
 * method needs the engine's lock.
 */
final class Circles {
  /**
   * @param host numbered as in the job's layout, and on from there
   * @param process the lowest peer number of the same process, which groups show
   */
  private record Stranger(String job, int rank, int host, int process) {}

  private final Engine engine;
  private final TreeMap<Integer, Circle> open = new TreeMap<>();
  private final List<Stranger> strangers = Collections.synchronizedList(new ArrayList<>());
  private final Map<String, Integer> processes = new HashMap<>();
  private final Map<String, Integer> hosts = new HashMap<>();
  private volatile String jobName = "";

  Circles(Engine engine) {
    this.engine = engine;
  }

  Card introduce(Context context, Context circleContext) {
    if (jobName.isEmpty()) {
      jobName = Secrets.nameFor(engine.job.secret());
      for (int rank = 0; rank < engine.size; rank++) {
        if (engine.routes.layout.hostOf(rank) == hosts.size()) {
          hosts.put(Census.seatOf(engine.job, rank).host(), hosts.size());
        }
      }
    }
    return new Card(
        jobName,
        engine.rank,
        engine.routes.seat,
        engine.neighbours.describe(),
        context.id,
        circleContext.id);
  }

  boolean partsOver(Context context) {
    for (Circle circle : open.values()) {
      if (circle.partsOver(context)) {
        return true;
      }
    }
    return false;
  }

  /** Numbers the members of a new circle, and gives the first number. */
  int number(List<Card> members) {
    int first = engine.size + strangers.size();
    for (Card card : members) {
      int peer = engine.size + strangers.size();
      int process =
          card.job().equals(jobName)
              ? card.rank()
              : processes.computeIfAbsent(card.process(), _ -> peer);
      int host = hosts.computeIfAbsent(card.seat().host(), _ -> hosts.size());
      strangers.add(new Stranger(card.job(), card.rank(), host, process));
    }
    engine.makeRoomForPeers(engine.size + strangers.size());
    return first;
  }

  void add(Circle circle) {
    open.put(circle.first, circle);
    noteCrowding();
  }

  void remove(Circle circle) {
    open.remove(circle.first);
    engine.sever(circle.first, circle.size());
    if (engine.downBecause == null) {
      engine.routes.remove(circle.mesh);
      circle.close();
    } else {
      // It stays among the halted routes, and is closed with them.
      open.put(circle.first, circle);
    }
    noteCrowding();
  }

  private void noteCrowding() {
    Seat seat = engine.routes.seat;
    Set<String> rivals = new HashSet<>();
    for (Circle circle : open.values()) {
      for (Card card : circle.members) {
        if (card.seat().pool().equals(seat.pool())) {
          rivals.add(card.process());
        }
      }
    }
    engine.waiting.setCrowded(engine.routes.layout.isCrowded() || rivals.size() > seat.cores());
  }

  /** Whether this rank is connected to another job. */
  boolean isAnyOpen() {
    return !open.isEmpty();
  }

  /** Needs no lock. */
  boolean wereAny() {
    return !jobName.isEmpty();
  }

  /** Null once it has ended. */
  @Nullable Circle of(int stranger) {
    Map.Entry<Integer, Circle> below = open.floorEntry(stranger);
    return below != null && stranger - below.getKey() < below.getValue().size()
        ? below.getValue()
        : null;
  }

  /** The circles that these ranks are reached through. */
  List<Circle> behind(Roster ranks) {
    return IntStream.range(0, ranks.size())
        .mapToObj(rank -> of(ranks.jobRank(rank)))
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  /** The circles whose members are all in the group, or all if it is null, in the common order. */
  List<Circle> within(@Nullable Group group) {
    return open.values().stream()
        .filter(
            circle ->
                group == null
                    || IntStream.range(0, circle.size())
                        .allMatch(member -> group.rankOf(processOf(circle.first + member)) >= 0))
        .sorted(Comparator.comparing(circle -> circle.name))
        .toList();
  }

  private Stranger stranger(int peer) {
    return peer < engine.size
        ? new Stranger(jobName, peer, engine.routes.layout.hostOf(peer), peer)
        : strangers.get(peer - engine.size);
  }

  /** Needs no lock. */
  int processOf(int peer) {
    return peer < engine.size ? peer : stranger(peer).process();
  }

  /** Needs no lock. */
  int hostOf(int peer) {
    return peer < engine.size ? engine.routes.layout.hostOf(peer) : stranger(peer).host();
  }

  /** An order of processes that all agree on. Needs no lock. */
  boolean precedes(int peer, int other) {
    int jobs = stranger(peer).job().compareTo(stranger(other).job());
    return jobs != 0 ? jobs < 0 : stranger(peer).rank() < stranger(other).rank();
  }

  /** A peer as people know it. Needs no lock. */
  String nameOf(int peer) {
    Stranger who = stranger(peer);
    return "rank " + who.rank() + (who.process() < engine.size ? "" : " of a connected job");
  }

  /** As {@link Neighbours#resolve}, for any peer on this host. */
  long resolve(int peer, long exported) {
    if (peer < engine.size) {
      return engine.neighbours.resolve(peer, exported);
    }
    Circle circle = requireNonNull(of(peer));
    return circle.neighbours.resolve(peer - circle.first, exported);
  }

  /** For those that are left when the rank ends. Nothing polls or sleeps any more. */
  void closeAll() {
    for (Circle circle : open.values()) {
      circle.close();
    }
    open.clear();
  }
}
