package io.verbena.verbs;

import io.verbena.spi.Inbox;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank's links and what they share. A poll visits only those that are listed as active. */
final class Links {
  /** With more links than this, those that have long been quiet take turns to be probed. */
  private static final int PROBES_PER_BEAT = 64;

  final Adapter adapter;
  final Exposures exposures;
  final Rings rings;
  final Inbox inbox;
  private final @Nullable VerbsLink[] byPeer;
  private final List<VerbsLink> all = new ArrayList<>();
  private VerbsLink[] active = new VerbsLink[Rings.MOST];
  private int activeCount;
  private int beats;

  /** Why the whole port is of no more use. */
  private @Nullable String breakdown;

  Links(int ranks, Adapter adapter, Exposures exposures, Rings rings, Inbox inbox) {
    this.adapter = adapter;
    this.exposures = exposures;
    this.rings = rings;
    this.inbox = inbox;
    byPeer = new VerbsLink[ranks];
  }

  /** Null also if there is no such rank. */
  @Nullable VerbsLink to(int peer) {
    return peer >= 0 && peer < byPeer.length ? byPeer[peer] : null;
  }

  VerbsLink add(int peer, Address address) {
    VerbsLink link = new VerbsLink(peer, address, this);
    byPeer[peer] = link;
    all.add(link);
    if (breakdown != null) {
      link.fail(breakdown);
    }
    return link;
  }

  void list(VerbsLink link) {
    if (!link.isListed) {
      link.isListed = true;
      if (activeCount == active.length) {
        active = Arrays.copyOf(active, 2 * activeCount);
      }
      active[activeCount++] = link;
    }
  }

  int poll(int budget) {
    int work = 0;
    for (int i = 0; i < activeCount; ) {
      VerbsLink link = active[i];
      work += link.poll(budget);
      if (link.isActive()) {
        i++;
      } else {
        link.isListed = false;
        active[i] = active[--activeCount];
      }
    }
    return work;
  }

  boolean needsPoll() {
    for (int i = 0; i < activeCount; i++) {
      if (active[i].needsPoll()) {
        return true;
      }
    }
    return false;
  }

  void recallRings() {
    for (int i = 0; i < activeCount; i++) {
      active[i].recallRing();
    }
  }

  void onBeat() {
    int turns = 1 + all.size() / PROBES_PER_BEAT;
    int turn = Math.floorMod(++beats, turns);
    for (int i = 0; i < all.size(); i++) {
      all.get(i).onBeat(i % turns == turn);
    }
  }

  void failQueuePair(int number, String cause) {
    for (VerbsLink link : all) {
      if (link.queuePairNumber() == number) {
        link.fail(cause);
      }
    }
  }

  /** Also fails those that are added later. */
  void failAll(String cause) {
    if (breakdown == null) {
      breakdown = cause + " (" + adapter.choice.port().name() + ")";
      for (VerbsLink link : all) {
        link.fail(breakdown);
      }
    }
  }

  void halt() {
    for (VerbsLink link : all) {
      link.halt();
    }
  }
}
