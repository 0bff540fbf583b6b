package io.verbena.bench;

import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import io.verbena.Communicator;
import io.verbena.Job;
import io.verbena.layer.Connection;
import io.verbena.layer.LayerSupport;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The hardware and the transports, as rank 0 finds them. What a system does not tell is left out.
 */
final class Surroundings {
  private static final Path FIRST_CPU = Path.of("/sys/devices/system/cpu/cpu0");
  private static final int HOSTS_SHOWN = 8;

  private Surroundings() {}

  /** Collective. */
  static boolean isOneHost(Communicator world) {
    try (Communicator host = world.splitByHost()) {
      return host.size() == world.size();
    }
  }

  static Dispatch.Place describe(Job job, List<String> hosts) throws IOException {
    return new Dispatch.Place(List.copyOf(hosts), machine(hosts), transports(job, hosts.size()));
  }

  private static Map<String, String> machine(List<String> hosts) throws IOException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    List<String> names = hosts.stream().distinct().toList();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "Hosts",
        names.stream().limit(HOSTS_SHOWN).collect(joining(", "))
            + (names.size() > HOSTS_SHOWN ? " and " + (names.size() - HOSTS_SHOWN) + " more" : ""));
    facts.put("Processor", field(Path.of("/proc/cpuinfo"), "model name"));
    facts.put("Cores", Integer.toString(system.getAvailableProcessors()));
    facts.put("Caches", caches());
    facts.put("Frequency governor", text(FIRST_CPU.resolve("cpufreq/scaling_governor")));
    facts.put("Memory", (system.getTotalMemorySize() >> 20) + " MiB");
    facts.put("System", system.getName() + " " + system.getVersion() + " " + system.getArch());
    facts.put("Java", System.getProperty("java.vm.vendor") + " " + Runtime.version());
    facts.put(
        "Collectors",
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .map(GarbageCollectorMXBean::getName)
            .collect(joining(", ")));
    facts.put("Reading the clock", String.format(Locale.ROOT, "%.0f ns", Stopwatch.clockNanos()));
    facts.values().removeIf(String::isEmpty);
    return facts;
  }

  private static String caches() throws IOException {
    List<String> caches = new ArrayList<>();
    for (int index = 0; Files.exists(FIRST_CPU.resolve("cache/index" + index)); index++) {
      Path cache = FIRST_CPU.resolve("cache/index" + index);
      if (!text(cache.resolve("type")).equals("Instruction")) {
        caches.add("L" + text(cache.resolve("level")) + " " + text(cache.resolve("size")));
      }
    }
    return String.join(", ", caches);
  }

  /** Asking opens a link, so it asks only of the next rank, the middle one and the last. */
  private static Map<String, String> transports(Job job, int ranks) {
    List<Connection> connections =
        IntStream.of(1, ranks / 2, ranks - 1)
            .filter(peer -> peer > 0 && peer < ranks)
            .mapToObj(LayerSupport.of(job)::connectionTo)
            .distinct()
            .toList();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("transport", each(connections, Connection::transport));
    facts.put("eager limit", each(connections, Connection::eagerLimit));
    facts.put("eager limit from an arena", each(connections, Connection::arenaEagerLimit));
    facts.put("frame size", each(connections, Connection::frameBytes));
    facts.values().removeIf(String::isEmpty);
    return facts;
  }

  private static String each(List<Connection> connections, Function<Connection, Object> fact) {
    return connections.stream().map(fact).map(Object::toString).collect(joining(", "));
  }

  private static String field(Path file, String name) throws IOException {
    return text(file)
        .lines()
        .filter(line -> line.startsWith(name))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse("");
  }

  private static String text(Path file) throws IOException {
    return Files.isReadable(file) ? Files.readString(file).strip() : "";
  }
}
