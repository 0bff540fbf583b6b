package io.verbena.core;

import io.verbena.memreg.Host;
import io.verbena.memreg.Neighbours;
import io.verbena.memreg.SharedHeap;
import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;

/**
 * Where a rank runs.
 *
 * @param host the same for ranks that can share memory
 * @param machine the same for ranks that can meet on loopback
 * @param pool the same for ranks that compete for the same cores
 * @param sharesMemory whether it has the shared-memory transport
 */
record Seat(String host, String machine, String pool, int cores, boolean sharesMemory) {
  static Seat here(Directory job, Settings settings, Heap heap, boolean sharesMemory) {
    long hosts = Math.clamp(settings.number(Setting.SIMULATED_HOSTS).orElse(1), 1, job.size());
    String identity = Neighbours.identity();
    boolean isShared = heap instanceof SharedHeap;
    // A heap that is not shared is a host of its own, but for the threads of its process.
    String owner = isShared ? "" : "@" + ProcessHandle.current().pid();
    return new Seat(
        identity + owner + "#" + (job.rank() * hosts / job.size()),
        isShared ? identity : Host.name(),
        Host.processorPool(),
        Runtime.getRuntime().availableProcessors(),
        sharesMemory);
  }

  static Seat parse(String text) {
    String[] words = text.split("\t", -1);
    return new Seat(
        words[0], words[1], words[2], Integer.parseInt(words[3]), words[4].equals("shm"));
  }

  /** One line. */
  String text() {
    return String.join(
        "\t", host, machine, pool, Integer.toString(cores), sharesMemory ? "shm" : "none");
  }
}
