package io.verbena.verbs;

import static java.util.Objects.requireNonNull;

import io.verbena.memreg.Registry;
import io.verbena.spi.Heap;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The ranges that are exposed now, by their keys.
 *
 * <pre>
 * key: | the registration's remote key (32) | its place in this table, from 1 (32) |
 * </pre>
 */
final class Exposures {
  static final int FULL_ACCESS =
      Abi.LOCAL_WRITE | Abi.REMOTE_READ | Abi.REMOTE_WRITE | Abi.REMOTE_ATOMIC;

  private static final class Place {
    final int number;
    Registry.@Nullable Registration<Device.Region> registration;
    int localKey;
    int nextFree;

    Place(int number) {
      this.number = number;
    }
  }

  private record Registrar(Device device) implements Registry.Device<Device.Region> {
    @Override
    public Device.@Nullable Region register(long address, long bytes, boolean writable) {
      return device.register(address, bytes, writable ? FULL_ACCESS : Abi.REMOTE_READ);
    }

    @Override
    public void deregister(Device.Region region) {
      device.deregister(region);
    }

    @Override
    public void onStale() {
      device.wake();
    }
  }

  final Registry<Device.Region> registry;
  private Place[] places = new Place[16];
  private int lastPlace;
  private int firstFree;

  Exposures(Device device, Heap heap, Settings settings) {
    registry = new Registry<>(new Registrar(device), heap, settings);
  }

  long expose(long address, long bytes, @Nullable MemorySegment owner, Transport.Use use) {
    Registry.Registration<Device.Region> registration =
        registry.acquire(address, bytes, owner, use);
    if (registration == null) {
      return Transport.NO_KEY;
    }
    Place place = firstFree != 0 ? places[firstFree] : addPlace();
    firstFree = place.nextFree;
    place.registration = registration;
    place.localKey = registration.handle().localKey();
    return (long) registration.handle().remoteKey() << 32 | place.number;
  }

  private Place addPlace() {
    if (++lastPlace == places.length) {
      places = Arrays.copyOf(places, 2 * lastPlace);
    }
    places[lastPlace] = new Place(lastPlace);
    return places[lastPlace];
  }

  void conceal(long key) {
    Place place = places[(int) key];
    registry.release(requireNonNull(place.registration));
    place.registration = null;
    place.nextFree = firstFree;
    firstFree = place.number;
  }

  /** For a key of this rank's. */
  int localKeyOf(long key) {
    return places[(int) key].localKey;
  }

  /** For a key of any rank's. */
  static int remoteKeyOf(long key) {
    return (int) (key >>> 32);
  }
}
