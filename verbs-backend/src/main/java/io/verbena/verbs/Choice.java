package io.verbena.verbs;

import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A port, and the GID that addresses it. */
record Choice(Port port, Gid gid) {
  /**
   * The best GID of each port that the settings allow. The best family comes first, and within it
   * the fastest port.
   *
   * @throws IOException with the cause and the remedy, if there is none
   */
  static List<Choice> among(List<Port> ports, Settings settings) throws IOException {
    List<Port> active = activeOf(named(ports, settings));
    OptionalInt index = settings.number(Setting.GID_INDEX);
    List<Choice> choices = new ArrayList<>();
    for (Port port : active) {
      port.gids().stream()
          .filter(gid -> gid.index() == index.orElse(gid.index()))
          .min(Comparator.comparing(Gid::family))
          .ifPresent(gid -> choices.add(new Choice(port, gid)));
    }
    if (choices.isEmpty()) {
      throw new IOException(
          index.isEmpty()
              ? list(active, port -> port.name() + " has no GID")
                  + ": give its network interface an IP address"
              : misfit(Setting.GID_INDEX, settings) + list(active, Choice::gidsOf));
    }
    choices.sort(
        Comparator.comparing((Choice choice) -> choice.gid.family())
            .thenComparingInt(choice -> -choice.port.gigabits()));
    return choices;
  }

  private static List<Port> named(List<Port> ports, Settings settings) throws IOException {
    if (ports.isEmpty()) {
      throw new IOException(
          "this host has no RDMA device: load its driver and ib_uverbs, install its provider"
              + " (on Debian, ibverbs-providers), and check with ibv_devices");
    }
    String device = settings.get(Setting.DEVICE);
    OptionalInt number = settings.number(Setting.DEVICE_PORT);
    List<Port> onDevice =
        ports.stream()
            .filter(port -> device.equals(Setting.AUTO) || port.device().equals(device))
            .toList();
    List<Port> named =
        onDevice.stream().filter(port -> port.number() == number.orElse(port.number())).toList();
    if (named.isEmpty()) {
      throw new IOException(
          misfit(onDevice.isEmpty() ? Setting.DEVICE : Setting.DEVICE_PORT, settings)
              + "this host has only "
              + list(ports, Port::name));
    }
    return named;
  }

  private static List<Port> activeOf(List<Port> ports) throws IOException {
    List<Port> active = ports.stream().filter(Port::isActive).toList();
    if (active.isEmpty()) {
      throw new IOException(
          list(ports, port -> port.name() + " is " + port.stateInWords())
              + ": check the cable, and that the interface is up or a subnet manager runs");
    }
    return active;
  }

  private static String misfit(Setting setting, Settings settings) {
    return setting.flag() + " is " + settings.get(setting) + ", but ";
  }

  private static String gidsOf(Port port) {
    List<Gid> gids = port.gids();
    return port.name()
        + " has "
        + (gids.isEmpty() ? "no GID" : "only " + list(gids, Gid::describe));
  }

  private static <T> String list(List<T> items, Function<T, String> words) {
    return items.stream().map(words).collect(Collectors.joining(", "));
  }

  String describe() {
    return port.name() + " with " + gid.describe();
  }

  Route route() {
    Port.Limits limits = port.limits();
    return new Route(
        gid,
        port.lid(),
        port.needsGlobalRoute(),
        port.mtu(),
        limits.messageBytes(),
        limits.reads());
  }
}
