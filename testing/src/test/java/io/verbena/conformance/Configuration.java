package io.verbena.conformance;

import static io.verbena.conformance.Place.CONDA_UCX;
import static io.verbena.conformance.Place.DEBIAN_UCX;
import static io.verbena.conformance.Place.HOSTS;
import static io.verbena.conformance.Place.SOFT_ROCE;

import io.verbena.testing.TestJob;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ways of reaching a peer. {@code -Dconfigurations=REGEX} keeps only those that it matches. */
enum Configuration {
  SHM("--transport shm"),
  SHM_WITHOUT_CROSS_PROCESS_COPY("--transport shm --cross-process-copy off"),
  TCP("--transport tcp"),
  SHM_AND_TCP("--simulated-hosts 2"),
  ACROSS_HOSTS("--transport auto", "tcp", HOSTS),
  DEBIAN_UCX_SHM("--transport ucx", "sm", DEBIAN_UCX),
  DEBIAN_UCX_TCP("--transport ucx", "tcp", DEBIAN_UCX),
  CONDA_UCX_SHM("--transport ucx", "sm", CONDA_UCX),
  CONDA_UCX_TCP("--transport ucx", "tcp", CONDA_UCX),
  VERBS("--transport verbs", "tcp", SOFT_ROCE),
  UCX_RDMA("--transport ucx", "rc,ud", SOFT_ROCE, CONDA_UCX),
  SHM_AND_VERBS("--simulated-hosts 2", "tcp", SOFT_ROCE),

  /** Of three ranks, 0 and 1 share a host, and 1 has no device: each pair has its own transport. */
  SHM_VERBS_AND_TCP("--simulated-hosts 2", "tcp", SOFT_ROCE);

  private final String flags;

  /** The value of UCX_TLS. Under {@code auto}, "tcp" keeps UCX out of the job. */
  final String ucxTransports;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  final List<Place> places;

  Configuration(String flags) {
    this(flags, "tcp");
  }

  Configuration(String flags, String ucxTransports, Place... places) {
    this.flags = flags;
    this.ucxTransports = ucxTransports;
    this.places = List.of(places);
  }

  static Stream<Configuration> chosen() {
    Pattern filter = Pattern.compile(System.getProperty("configurations", ".*"));
    return Stream.of(values()).filter(each -> filter.matcher(each.name()).matches());
  }

  /** Those that work in the test's own JVM. */
  static List<Configuration> local() {
    return Stream.of(values()).filter(each -> each.places.isEmpty()).toList();
  }

  boolean isMixed() {
    return flags.contains("--simulated-hosts") || spansHosts();
  }

  boolean spansHosts() {
    return places.contains(HOSTS);
  }

  /** Whether it runs every variant of every case, as threads or else as processes. */
  boolean isBasic() {
    return this == SHM || this == TCP;
  }

  boolean isInGuest() {
    return places.contains(SOFT_ROCE);
  }

  /** Why it cannot run here, or nothing. */
  String whatIsMissing() {
    return places.stream()
        .map(Place::whyMissing)
        .filter(why -> !why.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** These flags and some more, as words of a command line. */
  List<String> words(String moreFlags) {
    return List.of((flags + " " + moreFlags).strip().split(" "));
  }

  /** A job of threads in this configuration. */
  TestJob job(Suite.Setup setup) {
    TestJob job = Watchdog.job(setup.ranks());
    for (Map.Entry<String, String> setting : settings(setup.flags()).entrySet()) {
      job = job.with(setting.getKey(), setting.getValue());
    }
    return job;
  }

  Map<String, String> settings(String moreFlags) {
    List<String> words = words(moreFlags);
    Map<String, String> settings = new HashMap<>();
    for (int i = 0; i < words.size(); i += 2) {
      settings.put(words.get(i), words.get(i + 1));
    }
    return settings;
  }
}
