package io.verbena.profile;

import java.util.Arrays;

/**
 * When this rank came to each collective of one communicator or window, and how long it stayed.
 *
 * <p>Hosts' clocks differ, so arrivals count from the end of the latest collective that all members
 * leave together. Neighbouring blocks are added up when room runs out. That happens at the same
 * call on every member, so their blocks can still be compared. Any thread may call.
 */
final class Arrivals {
  private static final int MOST_BLOCKS = 512;

  final long name;

  private final int members;
  private long origin = System.nanoTime();
  private long calls;

  /** A block holds two to the power of this many calls. */
  private int shift;

  /** In seconds, since sums of nanoseconds could overflow. */
  private double[] arrivals = new double[2];

  private long[] times = new long[2];

  Arrivals(long name, int members) {
    this.name = name;
    this.members = members;
  }

  /** All members have just left a collective together. Comes before its {@link #arrive}. */
  synchronized void meet(long end) {
    origin = end;
  }

  /** Gives the collective's number. */
  synchronized long arrive(long start) {
    if (calls >> shift == MOST_BLOCKS) {
      halve();
    } else if (calls >> shift == times.length) {
      arrivals = Arrays.copyOf(arrivals, 2 * times.length);
      times = Arrays.copyOf(times, 2 * times.length);
    }
    arrivals[(int) (calls >> shift)] += (start - origin) * 1e-9;
    return calls++;
  }

  synchronized void stay(long number, long time) {
    times[(int) (number >> shift)] += time;
  }

  private void halve() {
    for (int block = 0; block < MOST_BLOCKS; block++) {
      boolean isKept = block < MOST_BLOCKS / 2;
      arrivals[block] = isKept ? arrivals[2 * block] + arrivals[2 * block + 1] : 0;
      times[block] = isKept ? times[2 * block] + times[2 * block + 1] : 0;
    }
    shift++;
  }

  synchronized void publish(Publisher out) {
    for (long first = 0; first < calls; first += 1L << shift) {
      Events.Arrivals event = new Events.Arrivals();
      event.series = name;
      event.members = members;
      event.first = first;
      event.count = Math.min(1L << shift, calls - first);
      event.arrival = arrivals[(int) (first >> shift)];
      event.time = times[(int) (first >> shift)];
      out.commit(event);
    }
  }
}
