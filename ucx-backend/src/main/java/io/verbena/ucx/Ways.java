package io.verbena.ucx;

import io.verbena.spi.Interfaces;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Which of its transports and devices UCX may use. Its TCP serves whoever connects, and its System
 * V memory is open to the user's group, so both are off unless the user asks.
 */
final class Ways {
  private Ways() {}

  /** Values for those of UCX's variables that the user has not set. */
  static Map<String, String> choose(Settings settings, boolean spansHosts) throws IOException {
    Set<String> devices = new LinkedHashSet<>(Machine.activePorts());
    boolean namesDevices = System.getenv("UCX_NET_DEVICES") != null;
    boolean opensInterface =
        spansHosts
            && !settings.get(Setting.TRANSPORT).equals(Setting.AUTO)
            && !settings.get(Setting.IFACE).equals(Setting.AUTO);
    if (opensInterface) {
      Interfaces.chosen(settings).forEach(address -> devices.add(address.name()));
    } else if (spansHosts && devices.isEmpty() && !namesDevices) {
      throw new IOException(
          "there is no RDMA device, and UCX's TCP serves whoever connects. Name a trusted network"
              + " with --iface, or use --transport tcp");
    } else {
      devices.add("lo");
    }
    Map<String, String> values = new HashMap<>();
    if (!namesDevices) {
      values.put("NET_DEVICES", String.join(",", devices));
    }
    if (System.getenv("UCX_TLS") == null) {
      values.put("TLS", opensInterface || namesDevices ? "^sysv" : "^sysv,tcp");
    }
    return values;
  }
}
