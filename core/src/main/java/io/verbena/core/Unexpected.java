package io.verbena.core;

import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the messages that came before their receives, within a budget. Past it, each rank that adds
 * more is told to keep its data until asked, and told again when half of the budget is free.
 */
final class Unexpected {
  /** About what a message costs besides its payload. */
  static final int OVERHEAD = 192;

  private final Engine engine;
  private final long limit;
  private final Spares<Arrival> spares = new Spares<>();
  private final List<Peer> throttled = new ArrayList<>();
  private long held;

  Unexpected(Engine engine, long limit) {
    this.engine = engine;
    this.limit = limit;
  }

  /** An arrival with no payload. The caller says where that lies. */
  Arrival offer(int source, long header, int fingerprint, int sendId, long length) {
    Arrival arrival = spares.take();
    if (arrival == null) {
      arrival = new Arrival();
    }
    arrival.source = source;
    arrival.header = header;
    arrival.fingerprint = fingerprint;
    arrival.sendId = sendId;
    arrival.length = length;
    return arrival;
  }

  /** An arrival with room for its payload, which {@link Arrival#address} points to. */
  Arrival withRoom(int source, long header, int fingerprint, int sendId, long length) {
    Arrival arrival = offer(source, header, fingerprint, sendId, length);
    arrival.payload = engine.pool.take(length);
    arrival.address = arrival.payload.address();
    if ((held += length + OVERHEAD) > limit) {
      throttle(engine.peer(source));
    }
    return arrival;
  }

  private void throttle(Peer peer) {
    if (!peer.toldToThrottle) {
      peer.toldToThrottle = true;
      throttled.add(peer);
      peer.tell(Frames.THROTTLE, 0);
    }
  }

  void release(Arrival arrival) {
    if (arrival.payload != null) {
      engine.pool.release(arrival.payload);
      arrival.payload = null;
      held -= arrival.length + OVERHEAD;
    }
    spares.give(arrival);
    while (!throttled.isEmpty() && held <= limit / 2) {
      Peer peer = throttled.removeLast();
      peer.toldToThrottle = false;
      peer.tell(Frames.RESUME, 0);
    }
  }
}
