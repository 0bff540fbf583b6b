package io.verbena.launcher.hosts;

import io.verbena.launcher.hosts.HostList.Entry;
import io.verbena.launcher.support.LaunchException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How ranks are dealt out to hosts. When all slots are taken it starts over, but passes the hosts
 * that are at their {@code max_slots}. Any thread may use it.
 */
public enum Mapping {
  /** A host's slots are filled before the next host's. */
  BY_SLOT,
  /** Each host with a free slot gets one rank in turn. */
  BY_NODE;

  /** A host for each rank. */
  public List<Host> place(HostList hosts, int ranks) {
    Map<Host, Integer> room = new HashMap<>();
    HostList merged = hosts.merged();
    for (Entry entry : merged.entries()) {
      room.put(entry.host(), entry.most());
    }
    List<Entry> entries = sharingWholeHosts(this == BY_NODE ? merged : hosts, ranks);
    if (this == BY_SLOT && hosts.style() == HostList.Style.OPEN_MPI) {
      stretch(entries, ranks);
    }
    List<Host> placed = new ArrayList<>();
    while (placed.size() < ranks) {
      entries = withRoom(entries, room);
      if (entries.isEmpty()) {
        throw LaunchException.usage(
            "the job has " + ranks + " ranks, but its hosts take at most " + placed.size());
      }
      placed.addAll(onePass(entries, ranks - placed.size(), room));
    }
    return placed;
  }

  /** Adds slots to the hosts in turn until there are enough, so that their ranks stay together. */
  private static void stretch(List<Entry> entries, int ranks) {
    long missing = ranks;
    List<Integer> open = new ArrayList<>();
    for (int index = 0; index < entries.size(); index++) {
      missing -= entries.get(index).slots();
      if (entries.get(index).slots() > 0) {
        open.add(index);
      }
    }
    for (int next = 0; missing > 0 && next < open.size(); next++) {
      Entry entry = entries.get(open.get(next));
      if (entry.slots() < entry.most()) {
        entries.set(open.get(next), entry.withSlots(entry.slots() + 1));
        open.add(open.get(next));
        missing--;
      }
    }
  }

  private static List<Entry> withRoom(List<Entry> entries, Map<Host, Integer> room) {
    List<Entry> open = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry.slots() > 0 && room.getOrDefault(entry.host(), 0) > 0) {
        open.add(entry);
      }
    }
    return open;
  }

  private List<Host> onePass(List<Entry> entries, int ranks, Map<Host, Integer> room) {
    List<Host> placed = new ArrayList<>();
    List<Entry> open = entries;
    for (int round = 1; !open.isEmpty() && placed.size() < ranks; round++) {
      List<Entry> stillOpen = new ArrayList<>();
      for (Entry entry : open) {
        int left = room.getOrDefault(entry.host(), 0);
        int wanted = Math.min(this == BY_NODE ? 1 : entry.slots(), ranks - placed.size());
        for (int taken = 0; taken < Math.min(wanted, left); taken++) {
          placed.add(entry.host());
          room.put(entry.host(), left - taken - 1);
        }
        if (this == BY_NODE && entry.slots() > round) {
          stillOpen.add(entry);
        }
      }
      open = stillOpen;
    }
    return placed;
  }

  /** Hosts of unknown size share evenly the ranks that the others have no slots for. */
  private List<Entry> sharingWholeHosts(HostList hosts, int ranks) {
    long left = ranks;
    int sharers = 0;
    for (Entry entry : hosts.entries()) {
      if (entry.slots() == Entry.WHOLE_HOST) {
        sharers++;
      } else {
        left -= entry.slots();
      }
    }
    List<Entry> entries = new ArrayList<>();
    for (Entry entry : hosts.entries()) {
      if (entry.slots() == Entry.WHOLE_HOST) {
        int share = (int) Math.max(1, Math.ceilDiv(left, sharers--));
        left -= share;
        entries.add(entry.withSlots(this == BY_NODE ? ranks : share));
      } else {
        entries.add(entry);
      }
    }
    return entries;
  }
}
