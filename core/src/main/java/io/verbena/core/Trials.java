package io.verbena.core;

/**
 * Finds out whether long data is better copied between ranks on a host once, straight from buffer
 * to buffer, or twice, through the library's memory.
 *
 * <p>One copy leaves the buffers' cache lines shared, and between distant cores the program then
 * pays more to rewrite them than the second copy would have cost. That shows only in the program's
 * own pace. So the other way is tried now and then, between two spells of the usual one. Two copies
 * are kept while bytes move clearly faster so. One rank decides for all, since none would gain by
 * changing alone.
 */
final class Trials {
  private static final int LAP_MESSAGES = 4;

  /** A spell counts by its best lap, since lines must first move, and a program may pause. */
  private static final int LAPS = 3;

  private static final double CLEARLY_LESS = 0.9;

  /** The rest after a trial lasts so many times what that has cost, up to a limit in laps. */
  private static final int THRIFT = 64;

  private static final int LONGEST_REST = 1024;

  private enum Spell {
    REST,
    BEFORE,
    OTHER,
    AFTER
  }

  private Spell spell = Spell.REST;
  private boolean isUsuallyTwice;
  private int inFlight;

  private int laps;
  private int lapMessages;
  private long lapBytes;
  private long lapStart;
  private long restNanos;

  // The best of this trial, in nanoseconds for each byte.
  private double usualPace;
  private double otherPace;

  /** Tells whether data that starts now is copied twice. Call {@link #onEnd} for it. */
  boolean onStart(long bytes, long now) {
    // Only with nothing in flight is the time of a lap that of whole messages.
    if (inFlight++ == 0) {
      if (spell == Spell.REST) {
        rest(now);
      } else if (lapMessages >= LAP_MESSAGES) {
        endLap(now);
      }
    }
    lapMessages++;
    lapBytes += bytes;
    return isUsuallyTwice != (spell == Spell.OTHER);
  }

  void onEnd() {
    inFlight--;
  }

  private void rest(long now) {
    if (restNanos == 0 || now - lapStart >= restNanos) {
      spell = Spell.BEFORE;
      usualPace = Double.MAX_VALUE;
      otherPace = Double.MAX_VALUE;
      beginLap(now);
    }
  }

  private void endLap(long now) {
    double pace = (double) (now - lapStart) / (double) lapBytes;
    if (spell == Spell.OTHER) {
      otherPace = Math.min(otherPace, pace);
    } else {
      usualPace = Math.min(usualPace, pace);
    }
    if (++laps == LAPS) {
      laps = 0;
      spell =
          switch (spell) {
            case BEFORE -> Spell.OTHER;
            case OTHER -> Spell.AFTER;
            default -> judge();
          };
    }
    beginLap(now);
  }

  /** A change gets no rest, in case it was due to a disturbance. */
  private Spell judge() {
    boolean wasTwice = isUsuallyTwice;
    isUsuallyTwice =
        wasTwice ? usualPace < CLEARLY_LESS * otherPace : otherPace < CLEARLY_LESS * usualPace;
    double cost = isUsuallyTwice == wasTwice ? LAPS * Math.max(otherPace - usualPace, 0) : 0;
    restNanos = (long) (Math.min(THRIFT * cost, LONGEST_REST * usualPace) * (double) lapBytes);
    return Spell.REST;
  }

  private void beginLap(long now) {
    lapStart = now;
    lapMessages = 0;
    lapBytes = 0;
  }
}
