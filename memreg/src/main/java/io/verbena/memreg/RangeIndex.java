package io.verbena.memreg;

import io.verbena.memreg.Registry.Registration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Registrations by address. They may overlap, but the caller lets none hold another. So they are in
 * the order of their ends too, and a search has one candidate.
 */
final class RangeIndex<R> {
  private static final int HINTS = 64;
  private static final int HINT_SHIFT = 16;

  private final ArrayList<Registration<R>> sorted = new ArrayList<>();

  /** Where the last search near an address ended. One may be out of date, so each is checked. */
  private final int[] hints = new int[HINTS];

  /** One that holds the range. It allocates nothing. */
  @Nullable Registration<R> holding(long address, long bytes) {
    int slot = (int) (address >>> HINT_SHIFT) & (HINTS - 1);
    Registration<R> hinted = ifHolding(hints[slot], address, bytes);
    if (hinted != null) {
      return hinted;
    }
    hints[slot] = firstFrom(address + 1) - 1;
    return ifHolding(hints[slot], address, bytes);
  }

  private @Nullable Registration<R> ifHolding(int place, long address, long bytes) {
    if (place < 0 || place >= sorted.size()) {
      return null;
    }
    Registration<R> candidate = sorted.get(place);
    return address >= candidate.address() && bytes <= candidate.end() - address ? candidate : null;
  }

  /** A copy of those that lie inside a range. */
  List<Registration<R>> within(long address, long end) {
    int from = firstFrom(address);
    int to = from;
    while (to < sorted.size() && sorted.get(to).end() <= end) {
      to++;
    }
    return List.copyOf(sorted.subList(from, to));
  }

  List<Registration<R>> all() {
    return List.copyOf(sorted);
  }

  void add(Registration<R> registration) {
    sorted.add(firstFrom(registration.address()), registration);
  }

  void remove(Registration<R> registration) {
    sorted.remove(firstFrom(registration.address()));
  }

  private int firstFrom(long address) {
    int low = 0;
    int high = sorted.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted.get(middle).address() < address) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
