package io.verbena.parts;

import io.verbena.memreg.HeapArena;
import io.verbena.memreg.Registry;
import io.verbena.memreg.SharedHeap;
import io.verbena.spi.Heap;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Acquires and releases the registration of one of 64 buffers in turn. The device pins nothing, so
 * the time is the registry's own.
 */
public class RegistrationBenchmark extends Part {
  private static final int BUFFERS = 64;
  private static final int BYTES = 256 << 10;

  public enum Source {
    /** Registered once, as a block of the heap. */
    ARENA,
    /** Registered once, and found in the cache. */
    JDK_ARENA,
    /** Registered for each use, since its life cannot be watched. */
    RAW_ADDRESS
  }

  @Param public Source source;

  private Heap heap;
  private Arena arena;
  private Registry<Long> registry;
  private MemorySegment[] buffers;
  private long uses;
  private long registrations;

  @Setup
  @SuppressWarnings("MustBeClosedChecker") // The tear-down closes it.
  public void open() {
    heap = new SharedHeap();
    arena = source == Source.ARENA ? new HeapArena(heap) : Arena.ofShared();
    registry = new Registry<>(new CountingDevice(), heap, Settings.defaults());
    buffers =
        Stream.generate(() -> arena.allocate(BYTES)).limit(BUFFERS).toArray(MemorySegment[]::new);
  }

  @Benchmark
  public void acquireAndRelease() {
    MemorySegment buffer = buffers[(int) (uses++ % BUFFERS)];
    MemorySegment owner = source == Source.RAW_ADDRESS ? null : buffer;
    registry.release(registry.acquire(buffer.address(), BYTES, owner, Transport.Use.SOURCE));
  }

  @TearDown
  public void close() {
    registry.close();
    arena.close();
    heap.close();
    require(
        source == Source.RAW_ADDRESS ? registrations == uses : registrations <= BUFFERS,
        "only a raw address is registered again");
  }

  private final class CountingDevice implements Registry.Device<Long> {
    @Override
    public Long register(long address, long bytes, boolean writable) {
      return ++registrations;
    }

    @Override
    public void deregister(Long handle) {}
  }
}
