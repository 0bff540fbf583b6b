package io.verbena.conformance;

import io.verbena.Datatype;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Message sizes in bytes. */
final class Sizes {
  /** Past any default eager limit, so that a standard send waits for its receive. */
  static final int LARGE = (2 << 20) + 24;

  /** One for each protocol, and for each way of copying. */
  static final List<Integer> FEW = List.of(0, 8, 40, 1000, 20_008, 300_008);

  static final List<Integer> FEW_AND_LARGE = Stream.concat(FEW.stream(), Stream.of(LARGE)).toList();

  /**
   * Both sides of every threshold, wherever it is tuned to: a power of two, less a header of up to
   * 64 bytes.
   */
  static final List<Integer> SWEEP = sweep();

  private Sizes() {}

  /** The counts of an element that lie nearest to the sweep's sizes, on both sides. */
  static List<Integer> sweepCounts(Datatype element) {
    int size = (int) element.size();
    return SWEEP.stream()
        .flatMap(bytes -> Stream.of(bytes / size, Math.ceilDiv(bytes, size)))
        .distinct()
        .toList();
  }

  private static List<Integer> sweep() {
    Set<Integer> sizes = new TreeSet<>(List.of(777, 3001, 12_345, 99_991, 700_001));
    IntStream.rangeClosed(0, 130).forEach(sizes::add);
    for (int power = 128; power <= 4 << 20; power *= 2) {
      for (int step : new int[] {-65, -64, -33, -32, -25, -24, -17, -16, -9, -8, -1, 0, 1}) {
        if (power <= 256 << 10 || step >= -1) {
          sizes.add(power + step);
        }
      }
    }
    return Effort.sample(List.copyOf(sizes));
  }
}
