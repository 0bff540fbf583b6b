package io.verbena.tcp;

import io.verbena.spi.Interfaces;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The addresses that a listener publishes, with loopback first, and the order in which this host
 * tries them: {@code 127.0.0.1:40001,192.0.2.1:40002,2001:db8:0:0:0:0:0:1:40003}.
 */
final class Addresses {
  private @Nullable List<Interfaces.Address> own;

  static String text(List<InetSocketAddress> addresses) {
    StringJoiner text = new StringJoiner(",");
    for (InetSocketAddress address : addresses) {
      text.add(address.getAddress().getHostAddress() + ":" + address.getPort());
    }
    return text.toString();
  }

  /** Takes numbers only, so it never asks a name server. */
  static List<InetSocketAddress> parse(String text) throws IOException {
    List<InetSocketAddress> addresses = new ArrayList<>();
    for (String word : text.split(",", -1)) {
      int colon = word.lastIndexOf(':');
      try {
        InetAddress ip = InetAddress.ofLiteral(word.substring(0, Math.max(0, colon)));
        addresses.add(new InetSocketAddress(ip, Integer.parseInt(word.substring(colon + 1))));
      } catch (IllegalArgumentException e) {
        throw new IOException("'" + word + "' is not an address and a port", e);
      }
    }
    if (!addresses.getFirst().getAddress().isLoopbackAddress()) {
      throw new IOException("'" + text + "' does not start with a loopback address");
    }
    return addresses;
  }

  /** A listener that has no address but this host's is on this host, and is called on loopback. */
  List<InetSocketAddress> toTry(String text) throws IOException {
    List<InetSocketAddress> listed = parse(text);
    List<InetSocketAddress> foreign = new ArrayList<>(listed.subList(1, listed.size()));
    if (foreign.isEmpty()) {
      return listed;
    }
    List<Interfaces.Address> mine = own == null ? Interfaces.all() : own;
    own = mine;
    // Every host may have the same docker0.
    boolean hasMine =
        foreign.removeIf(
            address -> mine.stream().anyMatch(each -> each.ip().equals(address.getAddress())));
    foreign.sort(
        Comparator.comparing(
            address ->
                mine.stream().noneMatch(each -> each.sharesSubnetWith(address.getAddress()))));
    if (hasMine) {
      // Last, in case this host has merely lost an address since.
      foreign.add(listed.getFirst());
    }
    return foreign;
  }
}
