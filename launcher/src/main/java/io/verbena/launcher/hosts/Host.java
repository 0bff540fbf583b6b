package io.verbena.launcher.hosts;

import io.verbena.launcher.support.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where ranks run. Neither the name nor the user can be taken for an option, or means anything to a
 * shell: the constructor throws {@link IllegalArgumentException} for those that could. Any thread
 * may use it.
 *
 * @param name a name, or an address with no brackets. Its case is kept for ssh and Slurm, but does
 *     not tell hosts apart.
 * @param port of its ssh server, or 0 for ssh's own choice
 * @param address the name or address at which other ranks should reach it, if the user gave one
 */
public record Host(String name, @Nullable String user, int port, @Nullable String address) {
  static final int LONGEST_NAME = 255;
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

  public static final Host LOCAL = new Host("localhost");

  public Host {
    check(name);
    if (address != null) {
      check(address);
    }
    if (user != null && !isName(user.replace('@', '.'))) {
      throw new IllegalArgumentException(Text.quote(user) + " is not a user name");
    }
  }

  Host(String name) {
    this(name, null, 0, null);
  }

  /** Whether this is the launcher's own host, with no other login. It asks no name server. */
  public boolean isLocal() {
    if (port != 0 || (user != null && !user.equals(System.getProperty("user.name")))) {
      return false;
    }
    if (name.equalsIgnoreCase(LOCAL.name)) {
      return true;
    }
    try {
      InetAddress literal = literal(name);
      if (literal != null) {
        return literal.isLoopbackAddress() || NetworkInterface.getByInetAddress(literal) != null;
      }
      String own = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip() + ".";
      return own.toLowerCase(Locale.ROOT).startsWith(key() + ".");
    } catch (IOException unknown) {
      // A login reaches this host too.
      return false;
    }
  }

  /** The same for every spelling of the name. */
  String key() {
    return name.toLowerCase(Locale.ROOT);
  }

  static boolean isIpv6(String text) {
    return text.length() <= LONGEST_NAME
        && text.contains(":")
        && text.matches("[\\p{XDigit}:.]+(%[\\w.-]+)?")
        && literal(text.replaceFirst("%.*", "")) != null;
  }

  private static @Nullable InetAddress literal(String text) {
    try {
      return InetAddress.ofLiteral(text);
    } catch (IllegalArgumentException aName) {
      return null;
    }
  }

  private static boolean isName(String text) {
    return text.length() <= LONGEST_NAME && NAME.matcher(text).matches();
  }

  private static void check(String name) {
    if (!isName(name) && !isIpv6(name)) {
      throw new IllegalArgumentException(Text.quote(name) + " is not a host name or an address");
    }
  }

  // A record's own two methods are slow to link, and every job's start would wait for that.
  @Override
  public boolean equals(Object other) {
    return other instanceof Host host
        && name.equalsIgnoreCase(host.name)
        && Objects.equals(user, host.user)
        && port == host.port
        && Objects.equals(address, host.address);
  }

  @Override
  public int hashCode() {
    return key().hashCode() + port;
  }

  @Override
  public String toString() {
    return (user == null ? "" : user + "@") + name + (port == 0 ? "" : " port=" + port);
  }
}
