package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Op;
import io.verbena.Span;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * The memory benchmark: what a rank costs while it waits in a barrier, beyond a bare JVM with the
 * same options. Rank 0 watches the others through {@code /proc}, so that measuring adds nothing to
 * them. The bare JVMs run meanwhile, so that both kinds have equal shares of the JDK's pages.
 *
 * <p>It is a program of its own, so that the ranks are as start-up left them. Each rank's main
 * thread runs it.
 */
public final class IdleRanks {
  private static final Duration SETTLE = Duration.ofSeconds(1);
  private static final Duration WATCH = Duration.ofSeconds(3);

  /** Proportional memory is all private pages, and each shared one divided among its users. */
  private record Usage(double proportionalMib, double residentMib, double cpuPercent) {}

  /** A JVM that says it is up, and lives until its input ends. */
  static final class Bare {
    private Bare() {}

    public static void main(String[] args) throws IOException {
      System.out.write('\n');
      System.in.readAllBytes();
    }
  }

  private IdleRanks() {}

  public static void main(String[] args) {
    Mpi.run(IdleRanks::measure);
  }

  private static void measure(Communicator world) throws IOException, InterruptedException {
    if (!Surroundings.isOneHost(world)) {
      throw new IllegalStateException("memory needs all ranks on one host, where rank 0 watches");
    }
    long[] pids = new long[world.size()];
    pids[world.rank()] = ProcessHandle.current().pid();
    world.allReduce(Span.of(pids), Op.MAX);
    world.barrier();
    if (world.rank() == 0) {
      Map<String, Double> figures = watch(Arrays.copyOfRange(pids, 1, pids.length));
      System.out.println(new Dispatch.Measured(0, Measurement.of(0).with(figures)).toLine());
    }
    world.barrier();
  }

  private static Map<String, Double> watch(long[] ranks) throws IOException, InterruptedException {
    List<Process> bare = new ArrayList<>();
    try {
      long[] pids = Arrays.copyOf(ranks, 2 * ranks.length);
      for (int index = ranks.length; index < pids.length; index++) {
        bare.add(startBare());
        pids[index] = bare.getLast().pid();
      }
      Thread.sleep(SETTLE);
      List<Usage> usages = usages(pids);
      return figures(usages.subList(0, ranks.length), usages.subList(ranks.length, pids.length));
    } finally {
      for (Process process : bare) {
        process.getOutputStream().close();
      }
    }
  }

  private static Process startBare() throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Bare.class.getName()));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    if (process.getInputStream().read() < 0) {
      throw new IOException("a bare JVM did not start: " + String.join(" ", command));
    }
    return process;
  }

  private static List<Usage> usages(long[] pids) throws IOException, InterruptedException {
    long[] cpuBefore = Arrays.stream(pids).map(IdleRanks::cpuNanos).toArray();
    long start = System.nanoTime();
    Thread.sleep(WATCH);
    long[] cpuAfter = Arrays.stream(pids).map(IdleRanks::cpuNanos).toArray();
    double nanos = (double) (System.nanoTime() - start);
    List<Usage> usages = new ArrayList<>();
    for (int index = 0; index < pids.length; index++) {
      List<String> rollup = Files.readAllLines(Path.of("/proc/" + pids[index], "smaps_rollup"));
      double cpuPercent = 100.0 * (double) (cpuAfter[index] - cpuBefore[index]) / nanos;
      usages.add(new Usage(mib(rollup, "Pss:"), mib(rollup, "Rss:"), cpuPercent));
    }
    return usages;
  }

  private static long cpuNanos(long pid) {
    return ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow().toNanos();
  }

  private static double mib(List<String> rollup, String key) {
    String line = rollup.stream().filter(each -> each.startsWith(key)).findFirst().orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
  }

  private static Map<String, Double> figures(List<Usage> ranks, List<Usage> bare) {
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.putAll(compare("proportional MiB", ranks, bare, Usage::proportionalMib));
    figures.putAll(compare("resident MiB", ranks, bare, Usage::residentMib));
    figures.putAll(compare("% of a core", ranks, bare, Usage::cpuPercent));
    return figures;
  }

  private static Map<String, Double> compare(
      String unit, List<Usage> ranks, List<Usage> bare, ToDoubleFunction<Usage> figure) {
    double median = Statistics.median(ranks.stream().mapToDouble(figure));
    double most = ranks.stream().mapToDouble(figure).max().orElseThrow();
    double base = Statistics.median(bare.stream().mapToDouble(figure));
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put("Idle rank, " + unit, median);
    figures.put("Idle rank beyond a bare JVM, " + unit, median - base);
    figures.put("Worst rank beyond a bare JVM, " + unit, most - base);
    return figures;
  }
}
