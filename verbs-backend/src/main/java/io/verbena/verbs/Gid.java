package io.verbena.verbs;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/**
 * An entry of a port's GID table.
 *
 * @param high its first eight bytes, read as a big-endian number
 */
record Gid(int index, int type, long high, long low) {
  /** Ranks reach each other within a family only. The best comes first. */
  enum Family {
    INFINIBAND("InfiniBand"),
    V2_IPV4("RoCE v2 over IPv4"),
    V2_IPV6("RoCE v2 over IPv6"),
    V2_LINK_LOCAL("RoCE v2 over link-local IPv6"),
    V1("RoCE v1");

    private final String words;

    Family(String words) {
      this.words = words;
    }
  }

  private static final long IPV4_MAPPED = 0xffff;
  private static final long LINK_LOCAL = 0xfe80 >>> 6;

  Family family() {
    if (type != Abi.GID_ROCE_V2) {
      return type == Abi.GID_INFINIBAND ? Family.INFINIBAND : Family.V1;
    }
    if (high == 0 && low >>> 32 == IPV4_MAPPED) {
      return Family.V2_IPV4;
    }
    return high >>> 54 == LINK_LOCAL ? Family.V2_LINK_LOCAL : Family.V2_IPV6;
  }

  /** Symmetric. An InfiniBand GID starts with its subnet's prefix. */
  boolean reaches(Gid other) {
    return family() == other.family() && (type != Abi.GID_INFINIBAND || high == other.high);
  }

  String describe() {
    byte[] bytes = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    try {
      String text = InetAddress.getByAddress(bytes).getHostAddress();
      return "GID " + index + " (" + text + ", " + family().words + ")";
    } catch (UnknownHostException e) {
      throw new IllegalStateException("sixteen bytes are an address", e);
    }
  }
}
