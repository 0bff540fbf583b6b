package io.verbena.shm;

import io.verbena.linux.Futex;
import io.verbena.spi.Memory;

/**
 * A shared word on which a rank sleeps. Any thread of any rank may ring it.
 *
 * <p>A sender checks the word without a fence, which would cost more than the message. So it can
 * miss an arming while its own frame is still on the way to memory. The first sleep after an arming
 * is therefore short, and the poll after it finds that frame.
 */
final class Doorbell {
  private static final int ARMED = 1;
  private static final long FIRST_SLEEP_NANOS = 1_000_000;
  private static final long LATER_SLEEP_NANOS = 1_000_000_000;

  private final long address;
  private final Futex futex;
  private boolean justArmed;

  Doorbell(long address) {
    this.address = address;
    futex = new Futex(address);
  }

  void arm() {
    justArmed = Memory.getAndSetInt(address, ARMED) != ARMED;
  }

  void sleep() {
    futex.await(ARMED, justArmed ? FIRST_SLEEP_NANOS : LATER_SLEEP_NANOS);
  }

  void ringIfArmed() {
    if (Memory.getIntAcquire(address) == ARMED) {
      ring();
    }
  }

  void ring() {
    if (Memory.getAndSetInt(address, 0) == ARMED) {
      futex.wake();
    }
  }
}
