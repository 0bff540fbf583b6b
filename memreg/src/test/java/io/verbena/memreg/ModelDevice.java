package io.verbena.memreg;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;

/**
 * A device with a limit on pinned bytes, which knows when the pages of a pin have been replaced.
 */
final class ModelDevice implements Registry.Device<ModelDevice.Pin> {
  static final class Pin {
    final long address;
    final long bytes;
    final boolean writable;
    boolean stale;

    Pin(long address, long bytes, boolean writable) {
      this.address = address;
      this.bytes = bytes;
      this.writable = writable;
    }
  }

  final Set<Pin> pins = new HashSet<>();
  final Semaphore wakeUps = new Semaphore(0);
  long limit = Long.MAX_VALUE;
  int accepted;
  int refused;

  long pinnedBytes() {
    return pins.stream().mapToLong(pin -> pin.bytes).sum();
  }

  @Override
  public Pin register(long address, long bytes, boolean writable) {
    if (bytes > limit - pinnedBytes()) {
      refused++;
      return null;
    }
    accepted++;
    Pin pin = new Pin(address, bytes, writable);
    pins.add(pin);
    return pin;
  }

  @Override
  public void deregister(Pin pin) {
    assertThat(pins.remove(pin)).as("it was registered").isTrue();
  }

  @Override
  public void onStale() {
    wakeUps.release();
  }

  /** From now on the range has other pages. */
  void replacePages(long address, long bytes) {
    for (Pin pin : pins) {
      pin.stale |= pin.address < address + bytes && address < pin.address + pin.bytes;
    }
  }

  /** Fails unless a transfer through that pin would reach the program's memory. */
  void access(Pin pin, long address, long bytes, boolean writes) {
    assertThat(pins.contains(pin)).as("registered").isTrue();
    assertThat(pin.stale).as("stale").isFalse();
    assertThat(address).isBetween(pin.address, pin.address + pin.bytes - bytes);
    assertThat(pin.writable || !writes).as("permitted").isTrue();
  }
}
