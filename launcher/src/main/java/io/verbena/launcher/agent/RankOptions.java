package io.verbena.launcher.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The JVM options that ranks get. Each gives way to the user's own choice. Any thread may call. */
public final class RankOptions {
  /** The share of memory for all heaps. The rest is for arenas and the JVMs themselves. */
  static final double HEAP_PERCENT = 70;

  /** The JVM's own default. */
  private static final double INITIAL_HEAP_PERCENT = 1.5625;

  private static final List<String> COLLECTORS =
      List.of("Serial", "Parallel", "G1", "Z", "Shenandoah", "Epsilon");

  static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private final List<String> options = new ArrayList<>();
  private final String chosen;

  private RankOptions(String chosen) {
    this.chosen = chosen;
  }

  static List<String> defaults(
      int ranks, int cores, List<String> userOptions, Map<String, String> environment) {
    StringBuilder chosen = new StringBuilder(String.join(" ", userOptions));
    for (String variable : OPTION_VARIABLES) {
      chosen.append(' ').append(environment.getOrDefault(variable, ""));
    }
    return new RankOptions(chosen.toString()).choose(ranks, cores);
  }

  /** Those that depend on neither the host nor the job, for ranks that another manager starts. */
  public static List<String> onAnyHost() {
    return new RankOptions("").chooseGeneral();
  }

  private List<String> chooseGeneral() {
    options.add("--enable-native-access=ALL-UNNAMED");
    // Its file in /tmp would outlive a killed rank.
    offerSwitch("UsePerfData", false);
    offerSwitch("ExitOnOutOfMemoryError", true);
    // One access to native memory is seven calls deep in the JDK, and the default allows fifteen.
    offer("MaxInlineLevel", 30);
    // Start-up runs this method just often enough to compile it, which takes 7 MB that stay.
    options.add("-XX:CompileCommand=quiet");
    options.add(
        "-XX:CompileCommand=exclude,jdk.internal.classfile.impl.StackMapGenerator::processBlock");
    return options;
  }

  private List<String> choose(int ranks, int cores) {
    chooseGeneral();
    // Otherwise a bound thread counts only its own cores, and sizes pools by them.
    offer("ActiveProcessorCount", cores);

    // Percentages, because the JVM knows the cgroup's limit and lets -Xmx and -Xms override them.
    double heap = HEAP_PERCENT / ranks;
    offer("MaxRAMPercentage", heap);
    offer("MinRAMPercentage", heap);
    offer("InitialRAMPercentage", Math.min(INITIAL_HEAP_PERCENT, heap / 4));

    if (!userChoseCollector()) {
      int share = cores / ranks;
      boolean parallel = share > 1;
      offerSwitch(parallel ? "UseParallelGC" : "UseSerialGC", true);
      if (parallel) {
        offer("ParallelGCThreads", share);
      }
    }
    return options;
  }

  private boolean userChoseCollector() {
    for (String collector : COLLECTORS) {
      if (chosen.contains("-XX:+Use" + collector + "GC")) {
        return true;
      }
    }
    // These may choose one, and a second is fatal.
    return chosen.contains("-XX:Flags=")
        || chosen.contains("-XX:VMOptionsFile=")
        || chosen.contains("-XX:+AggressiveHeap");
  }

  private void offerSwitch(String name, boolean on) {
    if (!chosen.contains("-XX:+" + name) && !chosen.contains("-XX:-" + name)) {
      options.add("-XX:" + (on ? "+" : "-") + name);
    }
  }

  private void offer(String name, Number value) {
    if (!chosen.contains("-XX:" + name + "=")) {
      options.add("-XX:" + name + "=" + value);
    }
  }
}
