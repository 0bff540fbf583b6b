package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Op;
import io.verbena.memreg.Neighbours;
import io.verbena.spi.Directory;
import io.verbena.spi.Inbox;
import io.verbena.spi.Memory;
import io.verbena.spi.Secrets;
import io.verbena.spi.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of two groups that have connected, with transports of their own. Its members have the
 * peer numbers from {@link #first} on, even those that this rank knows by another number too: so
 * both ends of a communicator always use the same link, and a circle ends without touching another.
 */
final class Circle implements Directory, Inbox {
  /** How long to wait for a member's last word, which its closing may have cut off. */
  private static final long FAREWELL_NANOS = 5_000_000_000L;

  /** The same on all members, which take several circles in this order. */
  final String name;

  final int first;
  final List<Card> members;
  final JobLayout layout;
  final Mesh mesh;
  final Neighbours neighbours;

  /** How many of the program's communicators reach through it. */
  int users;

  private final Engine engine;
  private final int place;
  private final byte[] secret;
  private final Map<String, String> published = new HashMap<>();
  private final int[] farewells;
  private volatile List<Map<String, String>> tables = List.of();
  private @Nullable CoreCommunicator own;
  private boolean isParting;
  private boolean hasLostMember;
  private boolean isClosed;

  Circle(
      Engine engine, Settings settings, int first, List<Card> members, int place, byte[] secret) {
    this.engine = engine;
    this.first = first;
    this.members = members;
    this.place = place;
    this.secret = secret;
    name = Secrets.nameFor(secret);
    layout = JobLayout.of(members.stream().map(Card::seat).toList());
    farewells = new int[members.size()];
    mesh = new Mesh(settings, engine.heap, this, false);
    neighbours = new Neighbours(engine.heap, members.size(), member -> members.get(member).heap());
  }

  /** Opens this rank's ends, and gives their addresses. Needs the lock. */
  Map<String, String> open() {
    mesh.openSharedMemory(this);
    if (layout.needsNetwork()) {
      mesh.openNetwork(this, layout);
    }
    return published;
  }

  /** Starts to use the addresses of all. Needs the lock. */
  void start(List<Map<String, String>> addresses, Context context) {
    tables = addresses;
    own = CoreCommunicator.builtIn("joined", context, roster(0, size(), Card::circleContext));
    engine.routes.add(mesh);
  }

  /** Whether its own traffic, which is none of the program's, has that context. */
  boolean partsOver(Context context) {
    return own != null && own.context.equals(context);
  }

  /** Links its members up, so that the death of either job is noticed in the other. Collective. */
  void greet() {
    requireNonNull(own).barrier();
  }

  Roster roster(int from, int to, ToIntFunction<Card> context) {
    char[] contexts = new char[to - from];
    for (int member = from; member < to; member++) {
      contexts[member - from] = (char) context.applyAsInt(members.get(member));
    }
    return new Roster(engine, IntStream.range(from, to).map(this::peerOf).toArray(), contexts);
  }

  private int peerOf(int member) {
    return member == place ? engine.rank : first + member;
  }

  /**
   * @throws UncheckedIOException if the two have no transport in common
   */
  Route routeTo(int peer) {
    return mesh.to(place, peer - first, layout);
  }

  /** Ends it if no member has a use for it. Collective, and takes the lock as it needs it. */
  synchronized void partIfUnused(boolean isFinishing) {
    if (isClosed) {
      return;
    }
    List<Integer> partners = new ArrayList<>();
    for (int distance = 1; distance < size(); distance *= 2) {
      partners.add((place + distance) % size());
      partners.add(Math.floorMod(place - distance, size()));
    }
    engine.lock.enter();
    // Later a partner may be gone before a link to it can open.
    partners.forEach(member -> engine.peer(peerOf(member)));
    boolean isUnused = isFinishing || users == 0;
    engine.lock.exit();
    if (!areAll(isUnused)) {
      return;
    }
    engine.lock.enter();
    try {
      sayFarewell(partners);
      isClosed = true;
      engine.circles.remove(this);
      requireNonNull(own).context.release();
    } finally {
      engine.lock.exit();
    }
  }

  private boolean areAll(boolean isUnused) {
    CoreCommunicator all = requireNonNull(own);
    int flag = isUnused ? 1 : 0;
    return engine.losses.areSurvived
        ? Vote.toEnd(all, "disconnect()", flag).hold() != 0
        : all.allReduceLong(flag, Op.MIN) != 0;
  }

  /**
   * A barrier after which all members know that the others may go. Whoever sees one go knows that
   * too, and need not wait.
   */
  private void sayFarewell(List<Integer> partners) {
    isParting = true;
    int[] due = new int[size()];
    for (int pair = 0; pair < partners.size() && !hasLostMember; pair += 2) {
      int ahead = partners.get(pair);
      int behind = partners.get(pair + 1);
      for (int member : List.of(ahead, behind)) {
        engine.peer(peerOf(member)).tell(Frames.NUDGE, 0);
        due[member]++;
      }
      engine.waiting.await(
          () ->
              hasLostMember
                  || engine.downBecause != null
                  || (farewells[ahead] >= due[ahead] && farewells[behind] >= due[behind]),
          FAREWELL_NANOS);
    }
    engine.progress(Engine.BATCH);
  }

  void close() {
    mesh.close();
    neighbours.close();
  }

  @Override
  public void onFrame(int member, long address, int bytes) {
    // A circle has no boards, so a nudge can mean nothing else.
    if (Memory.getLong(address) == Frames.NUDGE) {
      farewells[member]++;
    } else {
      engine.inbox().onFrame(first + member, address, bytes);
    }
  }

  @Override
  public boolean takePayload(int member, long header, Payload payload) {
    return engine.inbox().takePayload(first + member, header, payload);
  }

  @Override
  public void onPeerLost(int member, String cause) {
    hasLostMember = true;
    if (!isParting) {
      engine.inbox().onPeerLost(first + member, cause);
    }
  }

  @Override
  public int rank() {
    return place;
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public byte[] secret() {
    return secret.clone();
  }

  @Override
  public void put(String key, String value) {
    published.put(key, value);
  }

  @Override
  public @Nullable String get(int member, String key) {
    List<Map<String, String>> known = tables;
    return known.isEmpty() ? null : known.get(member).get(key);
  }
}
