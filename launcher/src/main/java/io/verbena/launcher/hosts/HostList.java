package io.verbena.launcher.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbena.launcher.support.LaunchException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Hosts with their slots, in the order in which they are filled. A host may come more than once.
 * What cannot be read is a {@link LaunchException}. Any thread may use it.
 */
public record HostList(List<Entry> entries, Style style) {
  static final int MOST_HOSTS = 100_000;
  static final int MOST_SLOTS = 1_000_000;
  private static final int MOST_MEBIBYTES = 16;

  /** Whose rules hold where the launchers differ. */
  public enum Style {
    /**
     * A host's entries add up at its first, and ranks beyond the slots are shared out evenly. In a
     * file, a bare name stands for a whole host.
     */
    OPEN_MPI,
    /** The entries keep their order and start over, and a bare name is one slot. */
    HYDRA
  }

  /**
   * A host and its room for ranks.
   *
   * @param slots how many ranks it takes in its turn, or {@link #WHOLE_HOST}
   * @param most how many it takes at all
   * @param counted whether the user gave the slots, as a number or by repeating the name
   */
  public record Entry(Host host, int slots, int most, boolean counted) {
    public static final int WHOLE_HOST = -1;
    public static final int NO_LIMIT = Integer.MAX_VALUE;

    Entry plus(Entry other) {
      return new Entry(
          host,
          Math.min(slots + other.slots, MOST_SLOTS),
          (int) Math.min((long) most + other.most, NO_LIMIT),
          true);
    }

    Entry withSlots(int count) {
      return new Entry(host, count, most, counted);
    }
  }

  public static HostList ofFlag(String list) {
    return ofFlag(list, Style.OPEN_MPI, "the host list");
  }

  /** Reads {@code a:8,b:8}. Messages name the source. */
  public static HostList ofFlag(String list, Style style, String source) {
    HostListReader reader = new HostListReader();
    try {
      reader.read(list);
    } catch (IllegalArgumentException e) {
      throw LaunchException.usage(source + ": " + e.getMessage());
    }
    HostList hosts = of(reader, style, source);
    return style == Style.HYDRA ? hosts : hosts.merged();
  }

  public static HostList ofFile(Path file) {
    return ofFile(file, Style.OPEN_MPI);
  }

  public static HostList ofFile(Path file, Style style) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes((MOST_MEBIBYTES << 20) + 1);
    } catch (NoSuchFileException e) {
      throw LaunchException.usage("there is no host file " + file);
    } catch (IOException e) {
      throw LaunchException.usage("cannot read the host file " + file + ": " + e);
    }
    if (bytes.length > MOST_MEBIBYTES << 20) {
      throw LaunchException.usage(file + " is larger than " + MOST_MEBIBYTES + " MiB");
    }
    return ofText(new String(bytes, UTF_8), style, file.toString());
  }

  static HostList ofText(String text, Style style, String file) {
    HostListReader reader = new HostListReader();
    Iterator<String> lines = text.lines().iterator();
    for (int number = 1; lines.hasNext(); number++) {
      String line = lines.next();
      try {
        reader.read(line);
      } catch (IllegalArgumentException e) {
        String cause = line.contains("\0") ? "it is not UTF-8 text; save it so" : e.getMessage();
        throw LaunchException.usage(file + ", line " + number + ": " + cause);
      }
    }
    HostList hosts = of(reader, reader.hasPlainCounts() ? Style.HYDRA : style, file);
    if (hosts.style == Style.HYDRA) {
      return hosts;
    }
    // A file that repeats a name has a line for each slot, also where a name comes once.
    HostList merged = hosts.merged();
    return merged.entries.size() < reader.names() ? merged : merged.withWholeHosts();
  }

  private static HostList of(HostListReader reader, Style style, String source) {
    if (reader.entries().isEmpty()) {
      throw LaunchException.usage(source + " names no host");
    }
    return new HostList(reader.entries(), style);
  }

  private HostList withWholeHosts() {
    List<Entry> widened = new ArrayList<>();
    for (Entry entry : entries) {
      widened.add(entry.counted ? entry : entry.withSlots(Entry.WHOLE_HOST));
    }
    return new HostList(widened, style);
  }

  /** With one entry for each host. */
  public HostList merged() {
    Map<Host, Entry> merged = new LinkedHashMap<>();
    for (Entry entry : entries) {
      Entry earlier = merged.get(entry.host);
      merged.put(entry.host, earlier == null ? entry : earlier.plus(entry));
    }
    return new HostList(List.copyOf(merged.values()), style);
  }

  /** The launcher cannot see how many cores other hosts have, and takes them to be like its own. */
  public int slots() {
    int cores = Runtime.getRuntime().availableProcessors();
    long slots = 0;
    for (Entry entry : entries) {
      slots += entry.slots == Entry.WHOLE_HOST ? cores : entry.slots;
    }
    return (int) Math.min(slots, Integer.MAX_VALUE);
  }

  /** Those of its hosts that the other list names, in that list's order and with its counts. */
  public HostList narrowedTo(HostList chosen, String source) {
    Map<String, Entry> known = byName();
    List<Entry> narrowed = new ArrayList<>();
    for (Entry entry : chosen.entries) {
      Entry own = known.get(entry.host.key());
      if (own == null) {
        throw LaunchException.usage("the host " + entry.host.name() + " is not in " + source);
      }
      narrowed.add(own.withSlots(Math.min(entry.slots, own.most)));
    }
    return new HostList(narrowed, chosen.style);
  }

  /** One entry for each {@link Host#key}. */
  Map<String, Entry> byName() {
    Map<String, Entry> byName = new HashMap<>();
    for (Entry entry : merged().entries) {
      byName.putIfAbsent(entry.host.key(), entry);
    }
    return byName;
  }
}
