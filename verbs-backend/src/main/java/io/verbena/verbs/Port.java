package io.verbena.verbs;

import java.util.List;

/**
 * One port of a device, as it was found.
 *
 * @param mtu a code from {@link Abi#MTU_256} on, each twice the last
 * @param needsGlobalRoute whether packets must carry GIDs, as on RoCE
 */
record Port(
    String device,
    int number,
    int state,
    boolean isEthernet,
    int gigabits,
    int lid,
    int mtu,
    boolean needsGlobalRoute,
    List<Gid> gids,
    Limits limits) {

  /**
   * @param reads how many reads and atomics a connection may have under way, in either direction
   */
  record Limits(
      int messageBytes, long regionBytes, int queuePairs, int reads, boolean hasAtomics) {}

  String name() {
    return device + " port " + number;
  }

  boolean isActive() {
    return state == Abi.STATE_ACTIVE;
  }

  String stateInWords() {
    return switch (state) {
      case Abi.STATE_ACTIVE -> "active";
      case Abi.STATE_INIT, Abi.STATE_ARMED -> "waiting for a subnet manager";
      default -> "down";
    };
  }

  String describe() {
    return "%s: %s, %s, %d Gb/s, MTU %d"
        .formatted(
            name(),
            stateInWords(),
            isEthernet ? "Ethernet" : "InfiniBand, LID " + lid,
            gigabits,
            256 << (mtu - Abi.MTU_256));
  }

  String describeLimits() {
    return "messages to %d bytes, registrations to %s bytes, %d queue pairs, %s"
        .formatted(
            limits.messageBytes,
            Long.toUnsignedString(limits.regionBytes),
            limits.queuePairs,
            limits.hasAtomics ? "atomics" : "no atomics");
  }
}
