package io.verbena.ucx;

import static io.verbena.ucx.Layout.MAP_ADDRESS;
import static io.verbena.ucx.Layout.MAP_LENGTH;
import static io.verbena.ucx.Layout.MAP_PROT;
import static io.verbena.ucx.Layout.UCP_MEM_MAP_PARAM_FIELD_ADDRESS;
import static io.verbena.ucx.Layout.UCP_MEM_MAP_PARAM_FIELD_LENGTH;
import static io.verbena.ucx.Layout.UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE;
import static io.verbena.ucx.Layout.UCP_MEM_MAP_PARAM_FIELD_PROT;
import static io.verbena.ucx.Layout.UCP_MEM_MAP_PROT_LOCAL_READ;
import static io.verbena.ucx.Layout.UCP_MEM_MAP_PROT_LOCAL_WRITE;
import static io.verbena.ucx.Layout.UCP_MEM_MAP_PROT_REMOTE_READ;
import static io.verbena.ucx.Layout.UCP_MEM_MAP_PROT_REMOTE_WRITE;
import static java.util.Objects.requireNonNull;

import io.verbena.memreg.Registry;
import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * This rank's registered memory. A key is a registration's id, which is never reused, above the
 * slot in which it is found here.
 */
final class Regions implements Registry.Device<Regions.Region> {
  private static final int SLOT_BITS = 20;
  private static final int SLOTS = 1 << SLOT_BITS;

  /** One mapping of UCX's. */
  static final class Region {
    final long address;
    final long bytes;
    final long packedKey;
    final int packedBytes;
    private final long memory;
    private final int slot;
    private Registry.@Nullable Registration<Region> registration;
    private long key;

    private Region(long address, long bytes, long memory, long packed, int packedBytes, int slot) {
      this.address = address;
      this.bytes = bytes;
      this.memory = memory;
      this.packedKey = packed;
      this.packedBytes = packedBytes;
      this.slot = slot;
    }
  }

  private final long context;
  private final Sleeper sleeper;
  private final long parameters;
  private final long results;
  private final Registry<Region> registry;
  private final BitSet taken = new BitSet();
  private @Nullable Region[] slots = new Region[16];
  private long bytesLeft;

  /**
   * @param budget how many bytes may be registered at a time
   */
  Regions(Context context, Worker worker, Heap heap, Settings settings, long budget) {
    this.context = context.ucp.getNativeId();
    sleeper = worker.sleeper;
    parameters = worker.struct();
    results = worker.struct();
    bytesLeft = budget;
    registry = new Registry<>(this, heap, settings);
  }

  long expose(long address, long bytes, @Nullable MemorySegment owner, Transport.Use use) {
    Registry.Registration<Region> registration = registry.acquire(address, bytes, owner, use);
    if (registration == null) {
      return Transport.NO_KEY;
    }
    Region region = registration.handle();
    if (region.registration == null) {
      region.registration = registration;
      region.key = registration.id() << SLOT_BITS | region.slot;
    }
    return region.key;
  }

  void conceal(long key) {
    // After close, there is none.
    Region region = key == Transport.NO_KEY ? null : find(key);
    if (region != null) {
      registry.release(requireNonNull(region.registration));
    }
  }

  @Nullable Region find(long key) {
    int slot = (int) key & (SLOTS - 1);
    Region region = slot < slots.length ? slots[slot] : null;
    return region != null && region.key == key ? region : null;
  }

  /** UCX's handle of the memory under one of this rank's keys, or zero for no key. */
  long memory(long key) {
    return key == Transport.NO_KEY ? 0 : requireNonNull(find(key)).memory;
  }

  @Override
  public @Nullable Region register(long address, long bytes, boolean writable) {
    int slot = taken.nextClearBit(0);
    long memory = bytes > bytesLeft || slot == SLOTS ? 0 : map(address, bytes, writable);
    if (memory == 0) {
      return null;
    }
    if (Ucp.status(Ucp.PACK_KEY, context, memory, results, results + Long.BYTES) != Ucp.OK) {
      Native.call(Ucp.UNMAP, context, memory, 0, 0);
      return null;
    }
    int packedBytes = (int) Memory.getLong(results + Long.BYTES);
    Region region = new Region(address, bytes, memory, Memory.getLong(results), packedBytes, slot);
    if (slot == slots.length) {
      slots = Arrays.copyOf(slots, 2 * slot);
    }
    slots[slot] = region;
    taken.set(slot);
    bytesLeft -= bytes;
    return region;
  }

  private long map(long address, long bytes, boolean writable) {
    Memory.putLong(
        parameters,
        UCP_MEM_MAP_PARAM_FIELD_ADDRESS
            | UCP_MEM_MAP_PARAM_FIELD_LENGTH
            | UCP_MEM_MAP_PARAM_FIELD_PROT
            | UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE);
    Memory.putLong(parameters + MAP_ADDRESS, address);
    Memory.putLong(parameters + MAP_LENGTH, bytes);
    int writes = writable ? UCP_MEM_MAP_PROT_LOCAL_WRITE | UCP_MEM_MAP_PROT_REMOTE_WRITE : 0;
    Memory.putInt(
        parameters + MAP_PROT, UCP_MEM_MAP_PROT_LOCAL_READ | UCP_MEM_MAP_PROT_REMOTE_READ | writes);
    int status = Ucp.status(Ucp.MAP, context, parameters, results, 0);
    return status == Ucp.OK ? Memory.getLong(results) : 0;
  }

  @Override
  public void deregister(Region region) {
    Native.call(Ucp.RELEASE_PACKED_KEY, region.packedKey);
    Native.call(Ucp.UNMAP, context, region.memory, 0, 0);
    slots[region.slot] = null;
    taken.clear(region.slot);
    bytesLeft += region.bytes;
  }

  @Override
  public void onStale() {
    sleeper.wake();
  }

  boolean hasStale() {
    return registry.hasStale();
  }

  void dropStale() {
    registry.dropStale();
  }

  void close() {
    registry.close();
  }
}
