package io.verbena.launcher.agent;

import io.verbena.linux.Linux;
import io.verbena.linux.ProcFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Divides the CPUs among the ranks. All of them are dealt out, so a small job on a large host
 * leaves the scheduler room to keep it apart from other jobs. Any thread may call.
 */
public final class CoreShares {
  private static final String ALLOWED = "Cpus_allowed_list:";

  private CoreShares() {}

  /** One share a rank, empty where the rank is not to be bound. */
  public static List<BitSet> onThisHost(int ranks, String mode) {
    boolean fits = ranks <= Runtime.getRuntime().availableProcessors();
    if (Linux.isAvailable()
        && ranks > 1
        && (mode.equals("core") || (mode.equals("auto") && fits))) {
      try {
        BitSet allowed = parseList(ProcFiles.field("self/status", ALLOWED));
        return divide(cores(allowed, Path.of("/sys/devices/system/cpu")), ranks);
      } catch (IOException hidden) {
        // Some sandboxes hide the topology, and a job runs well enough unbound.
      }
    }
    return Collections.nCopies(ranks, new BitSet());
  }

  /** The allowed hardware threads of each physical core, socket by socket. */
  static List<BitSet> cores(BitSet allowed, Path cpuFolder) throws IOException {
    Map<Long, BitSet> cores = new TreeMap<>();
    BitSet left = (BitSet) allowed.clone();
    for (int cpu; (cpu = left.nextSetBit(0)) >= 0; ) {
      Path topology = cpuFolder.resolve("cpu" + cpu, "topology");
      BitSet core = parseList(Files.readString(topology.resolve("thread_siblings_list")));
      long socket =
          Long.parseLong(Files.readString(topology.resolve("physical_package_id")).strip());
      core.set(cpu);
      core.and(left);
      left.andNot(core);
      cores.put((socket << 32) + cpu, core);
    }
    return List.copyOf(cores.values());
  }

  /** Ranks share a physical core only when there are more ranks than cores. */
  static List<BitSet> divide(List<BitSet> cores, int ranks) {
    if (ranks <= cores.size()) {
      return split(cores, ranks);
    }
    int[] tenants = new int[cores.size()];
    int placed = 0;
    for (int round = 0, before = -1; placed > before; round++) {
      before = placed;
      for (int core = 0; core < tenants.length && placed < ranks; core++) {
        if (cores.get(core).cardinality() > round) {
          tenants[core]++;
          placed++;
        }
      }
    }
    List<BitSet> shares = new ArrayList<>();
    for (int core = 0; core < tenants.length; core++) {
      List<BitSet> threads = cores.get(core).stream().mapToObj(CoreShares::only).toList();
      shares.addAll(split(threads, tenants[core]));
    }
    // More ranks than hardware threads start over.
    while (shares.size() < ranks) {
      shares.add(shares.get(shares.size() - placed));
    }
    return shares;
  }

  /** Reads the kernel's form, such as {@code 0-3,8}. */
  static BitSet parseList(String text) {
    BitSet cpus = new BitSet();
    for (String range : text.strip().split(",", -1)) {
      String[] ends = range.split("-", -1);
      cpus.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
    }
    return cpus;
  }

  private static List<BitSet> split(List<BitSet> units, int parts) {
    List<BitSet> shares = new ArrayList<>();
    for (int part = 0; part < parts; part++) {
      BitSet share = new BitSet();
      for (int i = part * units.size() / parts; i < (part + 1) * units.size() / parts; i++) {
        share.or(units.get(i));
      }
      shares.add(share);
    }
    return shares;
  }

  private static BitSet only(int cpu) {
    BitSet set = new BitSet();
    set.set(cpu);
    return set;
  }
}
