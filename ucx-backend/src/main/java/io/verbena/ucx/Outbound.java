package io.verbena.ucx;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.ucx.Packets.Packet;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The packets to one peer: the one that is being filled, and those that UCX still reads. */
final class Outbound {
  private static final int MOST_IN_FLIGHT = 8;

  private final Endpoint endpoint;
  private final Packets packets;
  private final long token;
  private final int rank;
  private final int packetBytes;
  private final ArrayDeque<Packet> inFlight = new ArrayDeque<>(MOST_IN_FLIGHT);
  private @Nullable Packet open;
  private int filled;
  private int claimedKind;
  private int claimedBytes;

  /** The length of the packet's only record if that is a frame, and otherwise negative. */
  private int loneFrameBytes;

  private int sequence;

  Outbound(Endpoint endpoint, Packets packets, long token, int rank, int packetBytes) {
    this.endpoint = endpoint;
    this.packets = packets;
    this.token = token;
    this.rank = rank;
    this.packetBytes = packetBytes;
  }

  /** Where the body of a record goes, or {@link Link#FULL}. */
  long claim(int kind, int bytes) {
    Packet packet = open;
    if (packet == null) {
      packet = packets.take();
      if (packet == null) {
        return Link.FULL;
      }
      open = packet;
      filled = Wire.STAMP;
    } else if (filled + Wire.recordBytes(bytes) > packetBytes) {
      return Link.FULL;
    }
    claimedKind = kind;
    claimedBytes = bytes;
    return packet.address + filled + Wire.RECORD_HEADER;
  }

  void commit() {
    Memory.putLong(requireNonNull(open).address + filled, Wire.header(claimedKind, claimedBytes));
    loneFrameBytes = filled == Wire.STAMP && claimedKind == Wire.FRAME ? claimedBytes : -1;
    filled += Wire.recordBytes(claimedBytes);
  }

  /** Whether there are records that UCX has not been given. */
  boolean holdsRecords() {
    return open != null;
  }

  boolean canSend() {
    return open != null && inFlight.size() < MOST_IN_FLIGHT;
  }

  boolean isIdle() {
    return open == null && inFlight.isEmpty();
  }

  void send() {
    Packet packet = requireNonNull(open);
    open = null;
    boolean hasRecords = loneFrameBytes < 0;
    // A lone frame's stamp takes the place of its record's header.
    long start = hasRecords ? packet.address : packet.address + Wire.RECORD_HEADER;
    Memory.putLong(start, token + Wire.label(rank, sequence++, hasRecords));
    long request =
        endpoint.send(start, hasRecords ? filled : Wire.STAMP + loneFrameBytes, packet.memory);
    if (request == Endpoint.DONE) {
      packets.give(packet);
    } else {
      packet.request = request;
      inFlight.addLast(packet);
    }
  }

  /** Takes back the packets that have left, and counts them. */
  int retire() {
    int retired = 0;
    while (!inFlight.isEmpty() && endpoint.hasEnded(inFlight.getFirst().request)) {
      packets.give(inFlight.removeFirst());
      retired++;
    }
    return retired;
  }

  /** Gives up on all packets, which may still be read, but now to no end. */
  void abandon() {
    for (Packet packet; (packet = inFlight.pollFirst()) != null; ) {
      Ucp.free(packet.request);
      packets.give(packet);
    }
    if (open != null) {
      packets.give(open);
      open = null;
    }
  }
}
