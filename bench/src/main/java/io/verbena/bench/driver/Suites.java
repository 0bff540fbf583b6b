package io.verbena.bench.driver;

import static io.verbena.bench.BufferKind.ARENA;
import static io.verbena.bench.BufferKind.ARRAY;
import static io.verbena.bench.BufferKind.NATIVE;
import static io.verbena.bench.Catalogue.KIB;
import static io.verbena.bench.Catalogue.MIB;

import io.verbena.bench.Catalogue;
import io.verbena.bench.Family;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The names that stand for several benchmarks. */
final class Suites {
  static final String OVERVIEW = "overview";
  static final String HEADLINE = "headline";

  private Suites() {}

  /** Some of the picks may not suit the job. */
  static Map<String, List<Pick>> of(Launcher launcher) {
    Map<String, List<Pick>> suites = new LinkedHashMap<>();
    suites.put(OVERVIEW, launcher.ranks() == 2 ? overviewOfPair() : overviewOfMany());
    suites.put(HEADLINE, headline(launcher));
    suites.put("fresh", List.of(Pick.of("latency", 16 * KIB, 256 * KIB, 4 * MIB).withFreshData()));
    suites.put(
        "atomics",
        Stream.of("accumulate", "getaccumulate", "fetchadd", "fetchop", "compareswap")
            .map(name -> Pick.of(name, Long.BYTES))
            .toList());
    suites.put("all", Catalogue.ALL.stream().map(Pick::of).toList());
    for (Family family : Family.values()) {
      suites.put(
          family.toString(),
          Catalogue.ALL.stream().filter(each -> each.family() == family).map(Pick::of).toList());
    }
    return suites;
  }

  private static List<Pick> overviewOfPair() {
    long[] sweep = {8, 64, 256, KIB, 4 * KIB, 16 * KIB, 64 * KIB, 256 * KIB, MIB, 4 * MIB};
    return List.of(
        Pick.of("latency", sweep),
        Pick.of("latency", 8, 16 * KIB, MIB).in(ARRAY),
        Pick.of("latency", 16 * KIB, MIB).withFreshData(),
        Pick.of("bandwidth", 8, KIB, 16 * KIB, 64 * KIB, MIB),
        Pick.of("put", 8, MIB),
        Pick.of("get", 8),
        Pick.of("fetchop"),
        Pick.of("barrier"),
        Pick.of("broadcast", MIB),
        Pick.of("allreduce", 8, MIB),
        Pick.of("alltoall", 64 * KIB),
        Pick.of("loggp", 8, 16 * KIB),
        Pick.of("startup"));
  }

  private static List<Pick> overviewOfMany() {
    return List.of(
        Pick.of("multilatency", 8, 64 * KIB),
        Pick.of("messagerate", 8),
        Pick.of("barrier"),
        Pick.of("broadcast", 8, 16 * KIB, MIB),
        Pick.of("allreduce", 8, 16 * KIB, MIB),
        Pick.of("alltoall", 8, 16 * KIB),
        Pick.of("pairs"),
        Pick.of("startup"));
  }

  /** The rows on which the speed targets are judged. */
  private static List<Pick> headline(Launcher launcher) {
    Stream<Pick> picks;
    if (launcher.ranks() != 2) {
      picks = amongMany();
    } else {
      boolean shared = List.of("auto", "shm").contains(launcher.transport());
      picks = shared ? inSharedMemory() : overNetwork();
    }
    return picks.map(pick -> pick.kinds().isEmpty() ? pick.in(ARENA, ARRAY) : pick).toList();
  }

  private static Stream<Pick> inSharedMemory() {
    return Stream.of(
        Pick.of("latency", 8, KIB),
        Pick.of("latency", 16 * KIB, 256 * KIB, 4 * MIB).withFreshData(),
        Pick.of("echo", 256 * KIB, 4 * MIB),
        Pick.of("echo", 256 * KIB).in(NATIVE),
        Pick.of("bandwidth", 8, 64 * KIB),
        Pick.of("strided", 256 * KIB),
        Pick.of("matching"),
        Pick.of("put", 8, MIB),
        Pick.of("get", 8),
        Pick.of("fetchadd"),
        Pick.of("fetchop"),
        Pick.of("barrier"),
        Pick.of("allreduce", 8, 64 * KIB, 4 * MIB),
        Pick.of("broadcast", MIB),
        Pick.of("alltoall", 64 * KIB),
        Pick.of("writeall", 4 * MIB));
  }

  private static Stream<Pick> overNetwork() {
    return Stream.of(
        Pick.of("latency", 8),
        Pick.of("latency", 256 * KIB, 4 * MIB).withFreshData(),
        Pick.of("echo", 256 * KIB, 4 * MIB),
        Pick.of("bandwidth", 8, 64 * KIB),
        Pick.of("put", 8),
        Pick.of("get", 8),
        Pick.of("fetchadd"),
        Pick.of("fetchop"),
        Pick.of("allreduce", 8, 4 * MIB));
  }

  private static Stream<Pick> amongMany() {
    return Stream.of(
        Pick.of("barrier"),
        Pick.of("allreduce", 8, MIB),
        Pick.of("alltoall", KIB),
        Pick.of("broadcast", MIB));
  }
}
