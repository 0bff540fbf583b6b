package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Window;
import io.verbena.spi.Transport;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** This rank's dealings with one rank's part of one window. As a node it stands among the busy. */
final class Target extends Node {
  final int rank;

  /** The id that the window has there. */
  final int windowId;

  final long unit;

  /** Where its {@link ControlBlock} lies in this process, or zero. */
  final long control;

  // The part again, flat, for the fast paths: where it is mapped, or zero, and what fits it.
  long mapped;
  final long bytes;
  final long lastDisplacement;
  final int foreignElements;

  /** If not, a part that is mapped here lies in a heap, and so not in a file. */
  final boolean isOwn;

  /** Whether an epoch names it. One that covers all ranks does not. */
  boolean isNamed;

  /** Whether its lock is held or awaited. */
  boolean isLocked;

  /** Its accesses that are not complete here, in the order in which they began. */
  final Fifo<Access> pending = new Fifo<>();

  boolean hasUnconfirmedFrames;
  boolean hasUnconfirmedPuts;

  // This rank's ticket for its lock: see TicketLocks. The kind is zero if there is none.
  long ticket;
  long ticketKind;
  boolean isDrawing;

  /** Whether the open exposure awaits the end of its epoch. */
  boolean isAwaited;

  /** How many of its posts no start has used yet. */
  int posts;

  private final Roster ranks;

  /** The attachments that were looked up; null unless the window is dynamic. */
  private final @Nullable TreeMap<Long, Region> known;

  private @Nullable Region recent;

  Target(Roster ranks, int rank, PartTable parts) {
    this.ranks = ranks;
    windowId = parts.windowId(rank);
    this.rank = rank;
    unit = parts.unit(rank);
    bytes = parts.bytes(rank);
    lastDisplacement = bytes / unit;
    long address = parts.address(rank);
    long key = Transport.NO_KEY;
    isOwn = ranks.jobRank(rank) == ranks.engine().rank;
    if (isOwn || parts.flavor(rank) == Window.Flavor.SHARED) {
      mapped = address;
      control = parts.control(rank);
    } else {
      Peer peer = peer();
      key = parts.key(rank, peer.route);
      control = peer.link.map(parts.controlKey(rank, peer.route), parts.control(rank));
      mapped = address == 0 || control == 0 ? 0 : peer.link.map(key, address);
    }
    Region part = new Region(0, bytes, parts.elementMask(rank), address, key, mapped);
    foreignElements = part.foreignElements();
    known = parts.flavor(rank) == Window.Flavor.DYNAMIC ? new TreeMap<>() : null;
    recent = known == null ? part : null;
  }

  Peer peer() {
    return ranks.peer(rank);
  }

  boolean isBusy() {
    return fifo != null;
  }

  boolean isSettled() {
    return pending.isEmpty() && !hasUnconfirmedFrames && !hasUnconfirmedPuts;
  }

  /** The whole part, unless it was revoked; or the known attachment that holds this byte. */
  @Nullable Region regionAt(long displacement) {
    if (known != null && (recent == null || !recent.holds(displacement))) {
      Map.Entry<Long, Region> before = known.floorEntry(displacement);
      recent = before != null && before.getValue().holds(displacement) ? before.getValue() : null;
    }
    return recent;
  }

  void learn(Region region) {
    requireNonNull(known).put(region.start(), region);
  }

  void forget(long start) {
    mapped = 0;
    recent = null;
    if (known != null) {
      known.remove(start);
    }
  }
}
