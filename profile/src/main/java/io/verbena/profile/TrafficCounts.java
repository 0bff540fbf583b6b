package io.verbena.profile;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;

/** The sizes of a rank's calls, and its dealings with each peer. Under the ledger's lock. */
final class TrafficCounts {
  private final int rank;
  private final int size;
  private final Map<Kind, Counts> kinds = new EnumMap<>(Kind.class);
  private final long[] receiving;
  private final long[] sending;

  private final class Counts {
    /** By the number of bits that the size takes. */
    final long[] sizes = new long[Long.SIZE];

    final Flows out = new Flows();
    final Flows in = new Flows();
  }

  private final class Flows {
    final long[] counts = new long[size + 1];
    final long[] bytes = new long[size + 1];
  }

  TrafficCounts(int rank, int size) {
    this.rank = rank;
    this.size = size;
    receiving = new long[size + 1];
    sending = new long[size + 1];
    for (Kind kind : Kind.values()) {
      kinds.put(kind, new Counts());
    }
  }

  void add(Transfer transfer) {
    Counts counts = requireNonNull(kinds.get(transfer.kind()));
    counts.sizes[Long.SIZE - Long.numberOfLeadingZeros(transfer.bytes())]++;
    Flows flows = transfer.isInbound() ? counts.in : counts.out;
    for (int index = 0; index < transfer.peers().length; index++) {
      int peer = transfer.peers()[index];
      if (peer != Visit.NO_PEER) {
        flows.counts[peer]++;
        flows.bytes[peer] += transfer.shares()[index];
      }
    }
  }

  void addWait(int peer, boolean isReceiving, long time) {
    if (peer != Visit.NO_PEER) {
      (isReceiving ? receiving : sending)[peer] += time;
    }
  }

  void publish(Publisher out) {
    kinds.forEach(
        (kind, counts) -> {
          publishSizes(out, kind, counts.sizes);
          publishFlows(out, kind, counts.out, false);
          publishFlows(out, kind, counts.in, true);
        });
    for (int peer = 0; peer <= size; peer++) {
      if (receiving[peer] > 0 || sending[peer] > 0) {
        Events.Wait event = new Events.Wait();
        event.peer = peer;
        event.receiving = receiving[peer];
        event.sending = sending[peer];
        out.commit(event);
      }
    }
  }

  private static void publishSizes(Publisher out, Kind kind, long[] sizes) {
    for (int bits = 0; bits < sizes.length; bits++) {
      if (sizes[bits] > 0) {
        Events.Sizes event = new Events.Sizes();
        event.kind = kind.word();
        event.least = (1L << bits) >>> 1;
        event.count = sizes[bits];
        out.commit(event);
      }
    }
  }

  private void publishFlows(Publisher out, Kind kind, Flows flows, boolean isInbound) {
    for (int peer = 0; peer <= size; peer++) {
      if (flows.counts[peer] > 0) {
        Events.Traffic event = new Events.Traffic();
        event.kind = kind.word();
        event.from = isInbound ? peer : rank;
        event.to = isInbound ? rank : peer;
        event.count = flows.counts[peer];
        event.bytes = flows.bytes[peer];
        out.commit(event);
      }
    }
  }
}
