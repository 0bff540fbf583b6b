package io.verbena.conformance;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.verbena.conformance.Suite.Variant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;

/**
 * Which variants a configuration runs outside the test's JVM. Under {@code -Dthorough} it is all.
 * Otherwise each case runs one, drawn by a seed of the case's and the configuration's names, with a
 * preference for jobs that are small but cross every transport.
 */
final class Sample {
  static final boolean IS_THOROUGH = Boolean.getBoolean("thorough");
  private static final int SMALL_JOB = 4;

  private Sample() {}

  static List<Variant> of(Configuration configuration) {
    List<Variant> all =
        Suite.variants().stream().filter(variant -> suits(configuration, variant)).toList();
    if (IS_THOROUGH) {
      return all;
    }
    return all.stream()
        .collect(groupingBy(Variant::method, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .flatMap(variants -> draw(configuration, variants).stream())
        .filter(variant -> fitsTheTime(configuration, variant))
        .toList();
  }

  /** Configurations that add little to another, or are emulated, share the cases out. */
  private static boolean fitsTheTime(Configuration configuration, Variant variant) {
    int lot = Math.floorMod(variant.method().getName().hashCode(), 12);
    int ranks = variant.setup().ranks();
    boolean isUsualJob = ranks > 1 && ranks <= SMALL_JOB && variant.setup().flags().isEmpty();
    return switch (configuration) {
      case VERBS -> lot % 3 != 0 && lot % (ranks < 3 ? 2 : 4) == 0;
      case UCX_RDMA -> lot == 6;
      case SHM_WITHOUT_CROSS_PROCESS_COPY, DEBIAN_UCX_TCP -> lot % 3 == 0;
      case CONDA_UCX_SHM -> lot % 3 == 1;
      // Both run every variant as threads too.
      case SHM -> !variant.runsInThreads() || (isUsualJob && lot % 2 == 0);
      case TCP -> !variant.runsInThreads() || (isUsualJob && ranks <= 3 && lot % 2 == 1);
      default -> true;
    };
  }

  /** Whether the tests of whole jobs run over it. Emulated, they take a minute each time. */
  static boolean hasWholeJobs(Configuration configuration) {
    return IS_THOROUGH || !configuration.isInGuest() || configuration == Configuration.VERBS;
  }

  /** What {@link Effort} divides loops by. A prime does not fall into step with them. */
  static int thinning(Configuration configuration) {
    return (configuration.isInGuest() || configuration.spansHosts()) && !IS_THOROUGH ? 17 : 1;
  }

  private static boolean suits(Configuration configuration, Variant variant) {
    Suite.Setup setup = variant.setup();
    // Measures of a JVM need its optimising compiler, and waits too short to park.
    if (configuration.isInGuest() && variant.needs() == Case.Needs.OWN_JVM) {
      return false;
    }
    if (configuration == Configuration.SHM_VERBS_AND_TCP) {
      return IS_THOROUGH && setup.ranks() >= 3;
    }
    if (IS_THOROUGH) {
      return true;
    }
    // What these leave out, another configuration runs on the same transport.
    return switch (configuration) {
      case TCP -> !setup.huge() || variant.method().getDeclaringClass() == HugeMessageCases.class;
      case SHM_AND_TCP -> setup.ranks() >= 3 && variant.runsInThreads();
      case SHM_WITHOUT_CROSS_PROCESS_COPY -> variant.runsInThreads();
      case DEBIAN_UCX_TCP, CONDA_UCX_SHM -> !setup.huge();
      case DEBIAN_UCX_SHM, CONDA_UCX_TCP, SHM_AND_VERBS -> false;
      default -> true;
    };
  }

  private static List<Variant> draw(Configuration configuration, List<Variant> variants) {
    List<Variant> drawn = new ArrayList<>(variants);
    String seed = configuration + variants.getFirst().method().getName();
    Collections.shuffle(drawn, new Random(seed.hashCode()));
    drawn.sort(Comparator.comparingInt(variant -> unfitness(configuration, variant)));
    // A basic configuration runs the others in threads, so it must leave out none that cannot.
    boolean isOnlyChance = configuration.isBasic() && !variants.getFirst().runsInThreads();
    return isOnlyChance ? drawn : drawn.subList(0, 1);
  }

  private static int unfitness(Configuration configuration, Variant variant) {
    int ranks = variant.setup().ranks();
    int fewestRanks = configuration.spansHosts() ? SMALL_JOB : configuration.isMixed() ? 3 : 2;
    // A shared window does not touch the transport.
    int bypass = variant.choices().contains(Backing.SHARED) ? 1 : 0;
    return bypass + Math.abs(ranks - Math.clamp(ranks, fewestRanks, SMALL_JOB));
  }
}
