package io.verbena.memreg;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The memory that is registered with one device. One thread at a time may call, and any thread
 * {@link #hasStale}.
 *
 * <ul>
 *   <li>A block of the {@link Heap} is registered whole, until the heap discards it. If the device
 *       will not take it whole, the parts in use go through the cache.
 *   <li>Other memory goes through the cache, if its life can be watched. A hit needs the scope that
 *       the range was registered under, as the address alone may have been freed and reused.
 *   <li>The rest is registered for one use.
 * </ul>
 *
 * @param <R> the device's handle of a registration
 */
public final class Registry<R> implements AutoCloseable {
  /** Adapters cache only so many keys, so more idle ones would gain little. */
  static final int MOST_IDLE = 1024;

  /** The cache registers whole grains of a segment, so that nearby ranges hit. */
  static final long GRAIN = 2 << 20;

  /** What pins pages. It is called from within the registry's methods, but for {@link #onStale}. */
  public interface Device<R> {
    /** Null if it is refused, as past {@code ulimit -l}. */
    @Nullable R register(long address, long bytes, boolean writable);

    void deregister(R handle);

    /**
     * Asks for a call of {@link Registry#dropStale}, as by waking the transport. Any thread may
     * call, until the registry is closed. It must not block.
     */
    default void onStale() {}
  }

  /** A registered range, which holds the one that was asked for. Any thread may read it. */
  public static final class Registration<R> {
    private final R handle;
    private final long id;
    private final long address;
    private final long bytes;
    private final boolean writable;
    private int users = 1;

    /** Where it is found for another use. Without one, it ends with its last user. */
    private @Nullable RangeIndex<R> index;

    /** Null for memory of the heap. */
    private ScopeWatches.@Nullable Watch watch;

    @Nullable Registration<R> older;
    @Nullable Registration<R> newer;

    private Registration(R handle, long id, long address, long bytes, boolean writable) {
      this.handle = handle;
      this.id = id;
      this.address = address;
      this.bytes = bytes;
      this.writable = writable;
    }

    public R handle() {
      return handle;
    }

    /** Positive, and never reused by its registry. */
    public long id() {
      return id;
    }

    public long address() {
      return address;
    }

    public long bytes() {
      return bytes;
    }

    long end() {
      return address + bytes;
    }
  }

  private final Device<R> device;
  private final Heap heap;
  private final long mostIdleBytes;
  private final GoneMemory gone;
  private final Runnable stopWatching;
  private final ScopeWatches scopes;
  private final Set<Registration<R>> registered = new HashSet<>();
  private final RangeIndex<R> blocks = new RangeIndex<>();
  private final RangeIndex<R> cache = new RangeIndex<>();
  private final IdleList<R> idle = new IdleList<>();
  private final Allowance allowance = new Allowance();

  /** Files and raw addresses are also refused for what they are, which says nothing of the rest. */
  private final Allowance allowanceForOneUse = new Allowance();

  private long pinnedBytes;
  private long busyBytes;
  private long lastId;
  private boolean closed;

  public Registry(Device<R> device, Heap heap, Settings settings) {
    this.device = device;
    this.heap = heap;
    mostIdleBytes = settings.bytes(Setting.REGISTRATION_CACHE);
    gone = new GoneMemory(device);
    scopes = new ScopeWatches(gone);
    stopWatching = heap.watchDiscards(gone::noteBlock);
  }

  /**
   * Takes the arguments of {@link Transport#expose}. Each result must be released once. A hit
   * allocates nothing.
   *
   * @return null if the device has no room, or may have none, or if the range is empty
   */
  public @Nullable Registration<R> acquire(
      long address, long bytes, @Nullable MemorySegment owner, Transport.Use use) {
    if (gone.any()) {
      dropStale();
    }
    Registration<R> block = blocks.holding(address, bytes);
    return block != null ? addUser(block) : acquireCached(address, bytes, owner, use);
  }

  private Registration<R> addUser(Registration<R> registration) {
    if (registration.users++ == 0) {
      busyBytes += registration.bytes;
    }
    return registration;
  }

  private @Nullable Registration<R> acquireCached(
      long address, long bytes, @Nullable MemorySegment owner, Transport.Use use) {
    for (Registration<R> found; (found = cache.holding(address, bytes)) != null; retire(found)) {
      if ((found.writable || use == Transport.Use.SOURCE)
          && (found.watch == null || found.watch.isOf(owner))) {
        if (found.users == 0) {
          idle.remove(found);
        }
        return addUser(found);
      }
    }
    if (bytes == 0 || closed) {
      return null;
    }
    Heap.Block block = heap.blockOf(address, bytes);
    return block != null
        ? registerHeap(block, address, bytes, use)
        : registerOther(address, bytes, owner, use);
  }

  private @Nullable Registration<R> registerHeap(
      Heap.Block block, long address, long bytes, Transport.Use use) {
    long start = address & -Heap.PAGE;
    long length = Memory.alignUp(address + bytes, Heap.PAGE) - start;
    Registration<R> made =
        length < block.bytes() ? registerIfRoom(block.address(), block.bytes(), true) : null;
    if (made == null) {
      made = makeRoomAndRegister(start, length, true, use, allowance);
    }
    if (made != null) {
      keep(made, made.bytes == block.bytes() ? blocks : cache);
    }
    return made;
  }

  private @Nullable Registration<R> registerOther(
      long address, long bytes, @Nullable MemorySegment owner, Transport.Use use) {
    boolean mustWrite = use != Transport.Use.SOURCE;
    ScopeWatches.Watch watch = scopes.watch(owner);
    if (owner == null || watch == null) {
      return makeRoomAndRegister(address, bytes, mustWrite, use, allowanceForOneUse);
    }
    long start = Math.max(address & -GRAIN, owner.address());
    long end = Memory.alignUp(address + bytes, GRAIN);
    long length = Math.min(end - start, owner.byteSize() - (start - owner.address()));
    Registration<R> made =
        use != Transport.Use.WINDOW && length <= mostIdleBytes
            ? registerIfRoom(start, length, mustWrite || !owner.isReadOnly())
            : null;
    if (made == null) {
      made = makeRoomAndRegister(address, bytes, mustWrite, use, allowance);
    }
    if (made != null) {
      made.watch = watch;
      keep(made, cache);
    }
    return made;
  }

  /** For more than was asked, which is not worth the loss of another registration. */
  private @Nullable Registration<R> registerIfRoom(long address, long bytes, boolean writable) {
    return allowance.admits(pinnedBytes + bytes)
        ? register(address, bytes, writable, allowance)
        : null;
  }

  private @Nullable Registration<R> makeRoomAndRegister(
      long address, long bytes, boolean writable, Transport.Use use, Allowance limit) {
    limit.noteRequest(pinnedBytes + bytes);
    // A window is asked for once and used for long, so it is always worth a try.
    if (use != Transport.Use.WINDOW && !limit.admits(busyBytes + bytes)) {
      return null;
    }
    while (idle.oldest() != null && !limit.admits(pinnedBytes + bytes)) {
      retire(idle.oldest());
    }
    if (!limit.admits(pinnedBytes + bytes)) {
      dropIdle();
    }
    Registration<R> made = register(address, bytes, writable, limit);
    if (made == null && pinnedBytes > busyBytes) {
      dropIdle();
      made = register(address, bytes, writable, limit);
    }
    return made;
  }

  private @Nullable Registration<R> register(
      long address, long bytes, boolean writable, Allowance limit) {
    R handle = device.register(address, bytes, writable);
    if (handle == null) {
      limit.noteRefusal(pinnedBytes + bytes);
      return null;
    }
    Registration<R> made = new Registration<>(handle, ++lastId, address, bytes, writable);
    registered.add(made);
    pinnedBytes += bytes;
    busyBytes += bytes;
    return made;
  }

  private void keep(Registration<R> made, RangeIndex<R> index) {
    cache.within(made.address, made.end()).forEach(this::retire);
    index.add(made);
    made.index = index;
  }

  public void release(Registration<R> registration) {
    if (--registration.users == 0) {
      busyBytes -= registration.bytes;
      if (registration.index != blocks) {
        cacheOrEnd(registration);
      }
    }
  }

  private void cacheOrEnd(Registration<R> registration) {
    if (registration.index == null) {
      deregister(registration);
      return;
    }
    idle.add(registration);
    if (registration.bytes > mostIdleBytes) {
      retire(registration);
    }
    while (idle.exceeds(MOST_IDLE, mostIdleBytes)) {
      retire(requireNonNull(idle.oldest()));
    }
  }

  /** Whether memory has gone that may still be pinned. It is cheap, and any thread may call. */
  public boolean hasStale() {
    return gone.any();
  }

  /** Unpins the memory that has gone. */
  public void dropStale() {
    for (Heap.Block lost : gone.take()) {
      blocks.within(lost.address(), lost.address() + lost.bytes()).forEach(this::retire);
      cache.within(lost.address(), lost.address() + lost.bytes()).forEach(this::retire);
    }
    for (Registration<R> cached : cache.all()) {
      if (cached.watch != null && cached.watch.hasEnded()) {
        retire(cached);
      }
    }
  }

  /** Unpins all that has no user, as when the device needs room for something else. */
  public void dropIdle() {
    for (Registration<R> registration : List.copyOf(registered)) {
      if (registration.users == 0) {
        retire(registration);
      }
    }
  }

  /** Nothing finds it any more, and it ends as soon as it has no user. */
  private void retire(Registration<R> registration) {
    RangeIndex<R> index = requireNonNull(registration.index);
    index.remove(registration);
    registration.index = null;
    if (registration.users == 0) {
      if (index == cache) {
        idle.remove(registration);
      }
      deregister(registration);
    }
  }

  private void deregister(Registration<R> registration) {
    if (registered.remove(registration)) {
      pinnedBytes -= registration.bytes;
      device.deregister(registration.handle);
    }
  }

  /** Ends every registration, even those in use. They may still be released. */
  @Override
  public void close() {
    closed = true;
    stopWatching.run();
    gone.close();
    blocks.all().reversed().forEach(this::retire);
    cache.all().reversed().forEach(this::retire);
    List.copyOf(registered).forEach(this::deregister);
  }
}
