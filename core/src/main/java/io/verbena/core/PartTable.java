package io.verbena.core;

import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.spi.Transport;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What each rank tells all others about its part, as a window is made. */
final class PartTable {
  private static final int FLAVOR = 0;
  private static final int BYTES = 1;
  private static final int UNIT = 2;
  private static final int ELEMENTS = 3;
  private static final int ADDRESS = 4;
  private static final int CONTROL = 5;

  /** One more than the slot of the rank's route for atomics. */
  private static final int ATOMICS = 6;

  private static final int WINDOW_ID = 7;
  private static final int KEYS = 8;
  private static final int CONTROL_KEYS = KEYS + Route.NAMES.size();
  private static final int WORDS = CONTROL_KEYS + Route.NAMES.size();
  private static final List<Window.Flavor> FLAVORS = List.of(Window.Flavor.values());

  private final int ranks;
  private final long[] words;

  PartTable(int ranks) {
    this.ranks = ranks;
    words = new long[ranks * WORDS];
  }

  void describe(int rank, Window.Flavor flavor, long bytes, long unit, int elementMask) {
    words[rank * WORDS + FLAVOR] = FLAVORS.indexOf(flavor);
    words[rank * WORDS + BYTES] = bytes;
    words[rank * WORDS + UNIT] = unit;
    words[rank * WORDS + ELEMENTS] = elementMask;
  }

  void identify(int rank, int windowId) {
    words[rank * WORDS + WINDOW_ID] = windowId;
  }

  int windowId(int rank) {
    return (int) words[rank * WORDS + WINDOW_ID];
  }

  void locate(int rank, long address, long control) {
    words[rank * WORDS + ADDRESS] = address;
    words[rank * WORDS + CONTROL] = control;
  }

  void addKeys(int rank, Route route, long key, long controlKey) {
    words[rank * WORDS + KEYS + route.slot()] = key;
    words[rank * WORDS + CONTROL_KEYS + route.slot()] = controlKey;
  }

  void offerAtomics(int rank, Route route) {
    words[rank * WORDS + ATOMICS] = route.slot() + 1L;
  }

  /** Collectively fills in the other ranks' rows. */
  void exchange(CoreCommunicator on) {
    on.allReduce(Span.of(words), Op.BITWISE_OR);
  }

  Window.Flavor flavor(int rank) {
    return FLAVORS.get((int) words[rank * WORDS + FLAVOR]);
  }

  long bytes(int rank) {
    return words[rank * WORDS + BYTES];
  }

  long unit(int rank) {
    return words[rank * WORDS + UNIT];
  }

  int elementMask(int rank) {
    return (int) words[rank * WORDS + ELEMENTS];
  }

  /** In that rank's process; but in a shared window, in this one. */
  long address(int rank) {
    return words[rank * WORDS + ADDRESS];
  }

  long control(int rank) {
    return words[rank * WORDS + CONTROL];
  }

  long key(int rank, @Nullable Route route) {
    return keyAt(rank * WORDS + KEYS, route);
  }

  long controlKey(int rank, @Nullable Route route) {
    return keyAt(rank * WORDS + CONTROL_KEYS, route);
  }

  private long keyAt(int first, @Nullable Route route) {
    return route == null || !route.takesWindowKeys()
        ? Transport.NO_KEY
        : words[first + route.slot()];
  }

  /** Whether every rank can do atomics on every control block by that route. */
  boolean hasAtomicsOnControls(Route route) {
    return IntStream.range(0, ranks)
        .allMatch(
            rank ->
                words[rank * WORDS + ATOMICS] == route.slot() + 1L
                    && controlKey(rank, route) != Transport.NO_KEY);
  }

  boolean hasKeysForParts(Route route) {
    return IntStream.range(0, ranks)
        .allMatch(rank -> bytes(rank) == 0 || key(rank, route) != Transport.NO_KEY);
  }
}
