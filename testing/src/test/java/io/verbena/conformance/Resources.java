package io.verbena.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What this JVM holds of the system's, on Linux. */
record Resources(long threads, long descriptors, long sharedMappings) {
  static Resources now() {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"));
        Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
      return new Resources(
          Thread.getAllStackTraces().size(),
          descriptors.count(),
          mappings.filter(line -> line.contains("memfd:")).count());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  long exceed(Resources other) {
    return Math.max(
        threads - other.threads,
        Math.max(descriptors - other.descriptors, sharedMappings - other.sharedMappings));
  }
}
