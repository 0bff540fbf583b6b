package io.verbena.conformance;

import java.nio.file.Path;

/** Software that a job runs on, which {@code bin/test} installs. */
enum Place {
  HOSTS,
  SOFT_ROCE,
  CONDA_UCX,
  DEBIAN_UCX;

  static String tool(String name) {
    return Path.of("../tools", name).toAbsolutePath().normalize().toString();
  }

  /** Empty, unless {@code bin/test} could not install it. */
  String whyMissing() {
    return System.getenv().getOrDefault("WITHOUT_" + name(), "");
  }
}
