package io.verbena.launcher.options;

import io.verbena.launcher.hosts.Allocation;
import io.verbena.launcher.hosts.Host;
import io.verbena.launcher.hosts.HostList;
import io.verbena.launcher.hosts.HostList.Entry;
import io.verbena.launcher.hosts.HostList.Style;
import io.verbena.launcher.hosts.Mapping;
import io.verbena.launcher.hosts.Placement;
import io.verbena.launcher.hosts.Placement.Starter;
import io.verbena.launcher.support.LaunchException;
import io.verbena.launcher.support.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Settles how many ranks each program gets, and where. A program with no hosts of its own shares
 * the first one's, and carries on where the program before it stopped.
 */
final class Placer {
  private static final List<Flag> LISTS =
      List.of(Flag.HOST, Flag.HOSTS, Flag.HOST_FILE, Flag.MACHINE_FILE);

  /** These keep a host's ranks together. Where they go within it is a matter of binding. */
  private static final Set<String> PARTS_OF_A_HOST =
      Set.of("slot", "core", "hwthread", "socket", "package", "numa");

  private final List<Options> programs;
  private final @Nullable Allocation allocation;
  private final List<Integer> ranks = new ArrayList<>();
  private Mapping mapping = Mapping.BY_SLOT;
  private int mostPerHost;
  private int slotsPerHost;

  Placer(List<Options> programs, @Nullable Allocation allocation) {
    this.programs = programs;
    this.allocation = allocation;
    for (Options options : programs) {
      ranks.add(options.count(Flag.RANKS));
      readPolicy(options);
    }
  }

  private void readPolicy(Options options) {
    if (options.has(Flag.SLOTS_PER_HOST)) {
      slotsPerHost = options.count(Flag.SLOTS_PER_HOST);
    }
    if (options.has(Flag.RANKS_PER_HOST) || options.has(Flag.ONE_PER_HOST)) {
      mostPerHost = Math.max(1, options.count(Flag.RANKS_PER_HOST));
    }
    String policy = options.get(Flag.MAP_BY);
    if (policy == null) {
      return;
    }
    String word = policy.toLowerCase(Locale.ROOT).replaceFirst(":oversubscribe$", "");
    if (word.matches("ppr:\\d+:node")) {
      String count = word.split(":", -1)[1];
      mostPerHost = Text.number("ppr", count, 1, ArgumentReader.MAXIMUM_RANKS);
    } else if (word.equals("node")) {
      mapping = Mapping.BY_NODE;
    } else if (!word.isEmpty() && !PARTS_OF_A_HOST.contains(word)) {
      throw LaunchException.usage(
          "--map-by is " + Text.quote(policy) + ", but must be slot, node or ppr:N:node");
    }
  }

  /** The number of ranks of that program, once they are placed. */
  int ranksOf(int program) {
    return ranks.get(program);
  }

  /**
   * Places the programs.
   *
   * @param usualRanks for a program that gives no number, or 0 to fill its hosts
   */
  Placement place(int usualRanks) {
    Map<List<List<String>>, List<Integer>> sharing = new LinkedHashMap<>();
    for (int program = 0; program < programs.size(); program++) {
      List<List<String>> key = listsOf(hostOptions(program));
      List<Integer> sharers = sharing.getOrDefault(key, new ArrayList<>());
      sharers.add(program);
      sharing.put(key, sharers);
    }
    List<List<Host>> hostsOfProgram = new ArrayList<>(Collections.nCopies(ranks.size(), List.of()));
    long slots = 0;
    for (List<Integer> sharers : sharing.values()) {
      Options options = hostOptions(sharers.getFirst());
      HostList hosts = hosts(options);
      boolean fills = programs.size() == 1 || (sharers.size() == 1 && namesHosts(options));
      int usual = usualRanks > 0 ? usualRanks : fills ? hosts.slots() : 1;
      int sum = 0;
      for (int program : sharers) {
        ranks.set(program, ranks.get(program) > 0 ? ranks.get(program) : Math.max(1, usual));
        sum = requireFew((long) sum + ranks.get(program));
      }
      List<Host> placed = mapping.place(hosts, sum);
      for (int program : sharers) {
        hostsOfProgram.set(program, placed.subList(0, ranks.get(program)));
        placed = placed.subList(ranks.get(program), placed.size());
      }
      slots += Math.max(sum, hosts.slots());
    }
    List<Host> hostOfRank = new ArrayList<>();
    for (List<Host> hosts : hostsOfProgram) {
      requireFew((long) hostOfRank.size() + hosts.size());
      hostOfRank.addAll(hosts);
    }
    Placement placement =
        new Placement(hostOfRank, Starter.SSH, (int) Math.min(slots, Integer.MAX_VALUE));
    return allocation == null ? placement : allocation.adopt(placement);
  }

  private static int requireFew(long ranks) {
    if (ranks > ArgumentReader.MAXIMUM_RANKS) {
      throw LaunchException.usage(
          "the job would have %d ranks, but can have %d; give fewer with -n"
              .formatted(ranks, ArgumentReader.MAXIMUM_RANKS));
    }
    return (int) ranks;
  }

  private Options hostOptions(int program) {
    return programs.get(namesHosts(programs.get(program)) ? program : 0);
  }

  private static boolean namesHosts(Options options) {
    for (Flag flag : LISTS) {
      if (options.has(flag)) {
        return true;
      }
    }
    return false;
  }

  private static List<List<String>> listsOf(Options options) {
    List<List<String>> lists = new ArrayList<>();
    for (Flag flag : LISTS) {
      lists.add(options.all(flag));
    }
    return lists;
  }

  private HostList hosts(Options options) {
    HostList hosts = listed(options);
    if (slotsPerHost == 0 && mostPerHost == 0) {
      return hosts;
    }
    List<Entry> entries = new ArrayList<>();
    for (Entry entry : hosts.merged().entries()) {
      int most = mostPerHost > 0 ? Math.min(mostPerHost, entry.most()) : entry.most();
      int slots = slotsPerHost > 0 ? Math.min(slotsPerHost, most) : most;
      entries.add(new Entry(entry.host(), entry.slots() == 0 ? 0 : slots, most, true));
    }
    return new HostList(entries, Style.HYDRA);
  }

  /** As in Open MPI, a list on the command line chooses among the hosts of a file. */
  private HostList listed(Options options) {
    Flag listFlag = options.has(Flag.HOSTS) ? Flag.HOSTS : Flag.HOST;
    List<String> lists = new ArrayList<>(options.all(Flag.HOST));
    lists.addAll(options.all(Flag.HOSTS));
    Style style = listFlag == Flag.HOSTS ? Style.HYDRA : Style.OPEN_MPI;
    HostList chosen =
        lists.isEmpty()
            ? null
            : HostList.ofFlag(String.join(",", lists), style, listFlag.toString());
    if (options.has(Flag.HOST_FILE) && options.has(Flag.MACHINE_FILE)) {
      throw LaunchException.usage("--hostfile and -f both name a file of hosts; give one");
    }
    boolean forHydra = options.has(Flag.MACHINE_FILE);
    String file = options.get(forHydra ? Flag.MACHINE_FILE : Flag.HOST_FILE);
    if (file != null) {
      HostList hosts = HostList.ofFile(Path.of(file), forHydra ? Style.HYDRA : Style.OPEN_MPI);
      return chosen == null ? hosts : hosts.narrowedTo(chosen, file);
    }
    if (chosen != null) {
      return chosen;
    }
    return allocation != null
        ? allocation.hosts()
        : new HostList(
            List.of(new Entry(Host.LOCAL, Entry.WHOLE_HOST, Entry.NO_LIMIT, false)), style);
  }
}
