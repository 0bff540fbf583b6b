package io.verbena.core;

import io.verbena.spi.Setting;
import io.verbena.spi.Transport;
import java.util.List;

/**
 * One of a rank's open transports.
 *
 * @param slot its place in {@link #NAMES}, which is the same on every rank
 * @param isOfJob whether it serves the job, and not a {@link Circle}
 */
record Route(int slot, Transport transport, boolean isOfJob) {
  /** In order of preference. */
  static final List<String> NAMES =
      List.copyOf(Setting.TRANSPORT.choices().subList(1, Setting.TRANSPORT.choices().size()));

  /** The only one that is bound to a host. */
  static final int SHARED_MEMORY = NAMES.indexOf("shm");

  /** Windows are exposed on the job's transports, and only shared memory's keys carry over. */
  boolean takesWindowKeys() {
    return isOfJob || slot == SHARED_MEMORY;
  }

  String name() {
    return NAMES.get(slot);
  }
}
