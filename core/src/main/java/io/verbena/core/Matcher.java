package io.verbena.core;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.collections.IntHashSet;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the receives and the messages of one context, each in constant time.
 *
 * <p>A receive follows one of four patterns, by whether its source and its tag are wildcards, and
 * is queued under its own key. A message looks under its four possible keys and takes the receive
 * that was posted first. A waiting message is queued once for each pattern that has ever been used.
 */
final class Matcher {
  static final int PATTERNS = 4;
  private static final int EXACT = 0;
  private static final int WILD_SOURCE = 1;
  private static final int WILD_TAG = 2;
  private static final int WILD_BOTH = WILD_SOURCE | WILD_TAG;

  /** Probes that wait for a message, in the order in which they began. */
  final Fifo<Probe> probes = new Fifo<>();

  /** Set if it matches a communicator's collectives. */
  @Nullable Context context;

  /** Set if it matches a communicator's messages, for reports. */
  @Nullable PointToPoint communicator;

  private final KeyedQueue<Receive> posted = new KeyedQueue<>();
  private int postedWildcards;
  private long nextOrder;

  private final KeyedQueue<Arrival.Entry> waiting = new KeyedQueue<>();

  /** Every waiting message, oldest first: the index of {@link #WILD_BOTH}. */
  private final Fifo<Arrival.Entry> byAge = new Fifo<>();

  private @Nullable IntHashSet abandoned;
  private int indexedPatterns = 1 << EXACT;

  private static long key(int source, int tag) {
    return (long) source << Integer.SIZE | Integer.toUnsignedLong(tag);
  }

  private static long key(int pattern, int source, int tag) {
    return key(
        (pattern & WILD_SOURCE) != 0 ? ANY_SOURCE : source,
        (pattern & WILD_TAG) != 0 ? ANY_TAG : tag);
  }

  private static int pattern(int source, int tag) {
    return (source == ANY_SOURCE ? WILD_SOURCE : 0) | (tag == ANY_TAG ? WILD_TAG : 0);
  }

  /** Removes and gives the oldest message that the receive matches, or else queues the receive. */
  @Nullable Arrival post(Receive receive) {
    Arrival arrival = byAge.isEmpty() ? null : find(receive.source, receive.tag);
    if (arrival != null) {
      remove(arrival);
      return arrival;
    }
    receive.order = nextOrder++;
    if ((receive.source | receive.tag) < 0) {
      postedWildcards++;
    }
    posted.add(key(receive.source, receive.tag), receive);
    return null;
  }

  void unpost(Receive receive) {
    if ((receive.source | receive.tag) < 0) {
      postedWildcards--;
    }
    posted.remove(receive);
  }

  /** Removes and gives the first posted receive that matches a message. */
  @Nullable Receive match(int source, int tag) {
    return postedWildcards == 0
        ? posted.removeFirst(key(source, tag))
        : matchAnyPattern(source, tag);
  }

  private @Nullable Receive matchAnyPattern(int source, int tag) {
    Receive first = null;
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
      Receive candidate = posted.first(key(pattern, source, tag));
      if (candidate != null && (first == null || candidate.order < first.order)) {
        first = candidate;
      }
    }
    if (first != null) {
      unpost(first);
    }
    return first;
  }

  /** Queues a message that no posted receive matches. */
  void add(Arrival arrival) {
    byAge.add(arrival.entry(WILD_BOTH));
    for (int pattern = 0; pattern < WILD_BOTH; pattern++) {
      if (isIndexed(pattern)) {
        index(arrival, pattern);
      }
    }
  }

  void remove(Arrival arrival) {
    byAge.remove(arrival.entry(WILD_BOTH));
    for (int pattern = 0; pattern < WILD_BOTH; pattern++) {
      if (isIndexed(pattern)) {
        waiting.remove(arrival.entry(pattern));
      }
    }
  }

  /** The oldest waiting message that matches. */
  @Nullable Arrival find(int source, int tag) {
    int pattern = pattern(source, tag);
    if (pattern != WILD_BOTH && !isIndexed(pattern)) {
      indexedPatterns |= 1 << pattern;
      for (Arrival.Entry entry = byAge.first(); entry != null; entry = byAge.after(entry)) {
        index(entry.arrival, pattern);
      }
    }
    Arrival.Entry entry = pattern == WILD_BOTH ? byAge.first() : waiting.first(key(source, tag));
    return entry == null ? null : entry.arrival;
  }

  @Nullable Arrival oldest() {
    Arrival.Entry entry = byAge.first();
    return entry == null ? null : entry.arrival;
  }

  /** Drops a dead rank's offers, and the later messages that would be taken in their place. */
  void dropFromFirstOffer(int source, Unexpected keeper) {
    boolean isPastOffer = false;
    for (Arrival arrival : arrivals()) {
      if (arrival.source == source && (isPastOffer |= arrival.payload == null)) {
        remove(arrival);
        keeper.release(arrival);
      }
    }
  }

  /** All waiting messages, oldest first. */
  List<Arrival> arrivals() {
    List<Arrival> all = new ArrayList<>();
    for (Arrival.Entry entry = byAge.first(); entry != null; entry = byAge.after(entry)) {
      all.add(entry.arrival);
    }
    return all;
  }

  /** Whether one of a rank's messages with that tag says that its collective has failed. */
  boolean hasNotice(int source, int tag) {
    Arrival.Entry entry = waiting.first(key(source, tag));
    while (entry != null && !Collective.isNotice(entry.arrival.fingerprint, entry.arrival.length)) {
      entry = waiting.after(entry);
    }
    return entry != null;
  }

  /** The waiting message of one particular send. */
  @Nullable Arrival findSend(int source, int tag, int sendId) {
    Arrival.Entry entry = waiting.first(key(source, tag));
    while (entry != null && entry.arrival.sendId != sendId) {
      entry = waiting.after(entry);
    }
    return entry == null ? null : entry.arrival;
  }

  /**
   * Whether the next message to arrive would go to the next receive to be posted, if they match.
   */
  boolean isEmpty() {
    return posted.isEmpty() && byAge.isEmpty();
  }

  boolean isAwaiting() {
    return !posted.isEmpty() || !probes.isEmpty();
  }

  /** Whether a collective with that tag has failed here, so that its messages are dropped. */
  boolean isAbandoned(int tag) {
    return abandoned != null && abandoned.contains(tag);
  }

  void setAbandoned(int tag, boolean isAbandoned) {
    if (isAbandoned) {
      abandoned = abandoned != null ? abandoned : new IntHashSet();
      abandoned.add(tag);
    } else if (abandoned != null) {
      abandoned.remove(tag);
    }
  }

  void forEachPosted(Consumer<Operation> action) {
    posted.forEach(action);
  }

  private boolean isIndexed(int pattern) {
    return (indexedPatterns & 1 << pattern) != 0;
  }

  private void index(Arrival arrival, int pattern) {
    waiting.add(key(pattern, arrival.source, arrival.tag()), arrival.entry(pattern));
  }
}
