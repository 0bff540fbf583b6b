package io.verbena.testing;

import io.verbena.spi.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/** One of the jobs that an {@link MpiTest} asks for. */
record Variant(String name, TestJob job) {
  static List<Variant> allOf(MpiTest test) {
    if (test.ranks().length == 0) {
      throw new ExtensionConfigurationException("@MpiTest names no number of ranks");
    }
    List<Variant> variants = new ArrayList<>();
    for (int ranks : test.ranks()) {
      String size = ranks + (ranks == 1 ? " rank" : " ranks");
      TestJob job = jobOf(test, ranks);
      if (test.transports().length == 0) {
        variants.add(new Variant(size, job));
      }
      for (String transport : test.transports()) {
        variants.add(
            new Variant(
                size + " over " + transport, job.with(Setting.TRANSPORT.flag(), transport)));
      }
    }
    return variants;
  }

  private static TestJob jobOf(MpiTest test, int ranks) {
    TestJob job =
        TestJob.of(ranks)
            .withJvmOptions(test.jvmOptions())
            .withTimeout(Duration.ofSeconds(test.timeoutSeconds()));
    for (String setting : test.settings()) {
      String[] parts = setting.strip().split("\\s*=\\s*|\\s+", 2);
      if (parts.length < 2) {
        throw new ExtensionConfigurationException(
            "the setting '" + setting + "' has no value; write it like --transport=tcp");
      }
      job = job.with(parts[0], parts[1]);
    }
    return job;
  }
}
