package io.verbena.spi;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** This host's network addresses, and the meaning of {@link Setting#IFACE}. Any thread may call. */
public final class Interfaces {
  /**
   * One address of an interface.
   *
   * @param prefix how many of its leading bits name its subnet
   * @param megabits the speed of the interface, or zero if that is unknown
   */
  public record Address(String name, InetAddress ip, int prefix, boolean isUp, long megabits) {
    public boolean sharesSubnetWith(InetAddress other) {
      return startAlike(ip, other, prefix);
    }

    @Override
    public String toString() {
      return name + " " + ip.getHostAddress() + "/" + prefix + (isUp ? "" : " (down)");
    }
  }

  private Interfaces() {}

  /**
   * The fastest first, and then IPv4 before IPv6. IPv6's link-local ones are left out, as they mean
   * nothing without a caller's own interface.
   */
  public static List<Address> all() throws IOException {
    List<Address> all = new ArrayList<>();
    for (NetworkInterface card : NetworkInterface.networkInterfaces().toList()) {
      for (InterfaceAddress entry : card.getInterfaceAddresses()) {
        // The copy names no interface of this host.
        InetAddress ip = InetAddress.getByAddress(entry.getAddress().getAddress());
        if (ip instanceof Inet4Address || !ip.isLinkLocalAddress()) {
          String name = card.getName();
          all.add(new Address(name, ip, entry.getNetworkPrefixLength(), card.isUp(), speed(name)));
        }
      }
    }
    all.sort(
        Comparator.comparingLong((Address address) -> -address.megabits)
            .thenComparingInt(address -> address.ip.getAddress().length)
            .thenComparing(Address::name));
    return all;
  }

  /**
   * Those at which other hosts should call, the best first.
   *
   * @throws IOException if the setting is malformed, or matches nothing here
   */
  public static List<Address> chosen(Settings settings) throws IOException {
    List<Address> all = all();
    List<Address> up = all.stream().filter(Address::isUp).toList();
    String wanted = settings.get(Setting.IFACE);
    if (wanted.equals(Setting.AUTO)) {
      return up.stream()
          .filter(address -> !address.ip.isLoopbackAddress() && !address.ip.isLinkLocalAddress())
          .toList();
    }
    Set<Address> chosen = new LinkedHashSet<>();
    for (String word : wanted.split(",", -1)) {
      up.stream().filter(matcher(word.strip())).forEach(chosen::add);
    }
    if (chosen.isEmpty()) {
      throw new IOException(
          "--iface " + wanted + " matches no interface that is up. This host has " + all);
    }
    return List.copyOf(chosen);
  }

  private static Predicate<Address> matcher(String word) throws IOException {
    String[] parts = word.split("/", 2);
    try {
      InetAddress subnet = InetAddress.ofLiteral(parts[0]);
      int width = Byte.SIZE * subnet.getAddress().length;
      int prefix = parts.length == 1 ? width : Integer.parseInt(parts[1]);
      if (prefix >= 0 && prefix <= width) {
        return address -> startAlike(subnet, address.ip, prefix);
      }
    } catch (IllegalArgumentException notNumeric) {
      if (parts.length == 1) {
        return address -> address.name.equals(word);
      }
    }
    throw new IOException(
        "--iface has '" + word + "', but takes names and subnets, as eth0 or 192.0.2.0/24");
  }

  private static boolean startAlike(InetAddress one, InetAddress other, int bits) {
    byte[] left = one.getAddress();
    byte[] right = other.getAddress();
    boolean alike = left.length == right.length;
    for (int bit = 0; alike && bit < bits; bit++) {
      alike = ((left[bit / Byte.SIZE] ^ right[bit / Byte.SIZE]) & (0x80 >> (bit % Byte.SIZE))) == 0;
    }
    return alike;
  }

  private static long speed(String name) {
    try {
      Path file = Path.of("/sys/class/net", name, "speed");
      return Math.max(0, Long.parseLong(Files.readString(file).strip()));
    } catch (IOException | IllegalArgumentException unknown) {
      return 0;
    }
  }
}
