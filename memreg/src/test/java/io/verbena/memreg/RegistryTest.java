package io.verbena.memreg;

import static io.verbena.spi.Transport.Use.SINK;
import static io.verbena.spi.Transport.Use.SOURCE;
import static io.verbena.spi.Transport.Use.WINDOW;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.verbena.memreg.ModelDevice.Pin;
import io.verbena.memreg.Registry.Registration;
import io.verbena.spi.Heap;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport.Use;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class RegistryTest {
  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;

  private final ModelDevice device = new ModelDevice();
  private final Heap heap = new SharedHeap();
  private final Arena library = new HeapArena(heap);
  private final Arena program = Arena.ofShared();
  private final Registry<Pin> registry =
      new Registry<>(device, heap, Settings.defaults().with("--registration-cache", "16m"));

  @AfterEach
  void closingUnpinsEverything() {
    registry.close();
    assertThat(device.pins).isEmpty();
    device.wakeUps.drainPermits();
    program.close();
    heap.close();
    assertThat(device.wakeUps.availablePermits()).isZero();
  }

  private Registration<Pin> acquire(MemorySegment memory, Use use) {
    return registry.acquire(memory.address(), memory.byteSize(), memory, use);
  }

  /** Gives the id of the registration that served, or zero. */
  private long transfer(MemorySegment owner, long offset, long bytes, Use use) {
    Registration<Pin> registration = registry.acquire(owner.address() + offset, bytes, owner, use);
    if (registration == null) {
      return 0;
    }
    device.access(registration.handle(), owner.address() + offset, bytes, use != SOURCE);
    registry.release(registration);
    return registration.id();
  }

  private long transfer(MemorySegment memory, Use use) {
    return transfer(memory, 0, memory.byteSize(), use);
  }

  @Test
  void aBlockIsRegisteredOnceEvenPastTheCacheLimit() {
    MemorySegment memory = library.allocate(20 * MIB);
    long id = transfer(memory.asSlice(MIB, 8), SOURCE);
    assertThat(transfer(memory, SINK)).isEqualTo(id).isPositive();
    assertThat(registry.acquire(memory.address() + 8, 8, null, WINDOW).id()).isEqualTo(id);
    assertThat(device.accepted).isOne();
  }

  @Test
  void aWarmBlockStaysRegisteredForTheNextArena() {
    for (int round = 0; round < 3; round++) {
      try (Arena arena = new HeapArena(heap)) {
        transfer(arena.allocate(MIB), SINK);
      }
    }
    assertThat(device.accepted).isOne();
  }

  @Test
  void aBlockThatAnotherThreadDiscardsIsUnpinned() {
    Arena arena = new HeapArena(heap);
    transfer(arena.allocate(SharedHeap.WARM_BYTES + 1), SINK);
    assertThat(registry.hasStale()).isFalse();
    CompletableFuture.runAsync(arena::close).join();
    assertUnpinsOnRequest();
  }

  private void assertUnpinsOnRequest() {
    assertThat(device.wakeUps.tryAcquire()).isTrue();
    assertThat(registry.hasStale()).isTrue();
    assertThat(device.pins).isNotEmpty();
    registry.dropStale();
    assertThat(registry.hasStale()).isFalse();
    assertThat(device.pins).isEmpty();
  }

  @Test
  @SuppressWarnings("MustBeClosedChecker")
  void theProgramsArenaHitsUntilItCloses() {
    for (Arena arena : List.of(Arena.ofConfined(), Arena.ofShared())) {
      MemorySegment memory = arena.allocate(MIB);
      long id = transfer(memory, SOURCE);
      assertThat(transfer(memory.asSlice(KIB, KIB), SINK)).isEqualTo(id);
      arena.close();
      assertUnpinsOnRequest();
    }
  }

  @Test
  void aSweepThroughASegmentRegistersItInGrains() {
    MemorySegment memory = program.allocate(4 * Registry.GRAIN, Registry.GRAIN);
    for (long offset = 0; offset < memory.byteSize(); offset += 4 * KIB) {
      transfer(memory, offset, 4 * KIB, SINK);
    }
    assertThat(device.accepted).isEqualTo(4);
  }

  @Test
  void aDirectBufferHitsThroughAnyOfItsViews() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(MIB);
    MemorySegment first = MemorySegment.ofBuffer(buffer);
    long id = transfer(first, SOURCE);
    assertThat(transfer(MemorySegment.ofBuffer(buffer.asLongBuffer()), SINK)).isEqualTo(id);
    assertThat(transfer(first, SINK)).isEqualTo(id);
  }

  @Test
  @Timeout(60)
  void memoryThatTheCollectorFreesIsNotKeptAliveOrPinned() throws InterruptedException {
    WeakReference<ByteBuffer> buffer = transferAndAbandon();
    while (!device.pins.isEmpty()) {
      System.gc();
      if (device.wakeUps.tryAcquire(100, TimeUnit.MILLISECONDS)) {
        registry.dropStale();
      }
    }
    assertThat(buffer.get()).isNull();
    assertThat(device.accepted).isEqualTo(2);
  }

  private WeakReference<ByteBuffer> transferAndAbandon() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(MIB);
    transfer(MemorySegment.ofBuffer(buffer), SINK);
    transfer(Arena.ofAuto().allocate(MIB), SINK);
    return new WeakReference<>(buffer);
  }

  @Test
  void memoryWhoseLifeIsUnseenIsRegisteredForOneUse(@TempDir Path folder) throws IOException {
    try (FileChannel file = FileChannel.open(folder.resolve("data"), CREATE, READ, WRITE)) {
      transfer(file.map(FileChannel.MapMode.READ_WRITE, 0, MIB, program).asSlice(8), SINK);
      transfer(MemorySegment.ofBuffer(file.map(FileChannel.MapMode.READ_ONLY, 0, MIB)), SOURCE);
    }
    transfer(Arena.global().allocate(KIB), SINK);
    try (Arena confined = Arena.ofConfined()) {
      MemorySegment memory = confined.allocate(KIB);
      CompletableFuture.runAsync(() -> transfer(memory, SINK)).join();
      assertThat(device.accepted).isEqualTo(4);
      assertThat(device.pins).isEmpty();
    }
  }

  @Test
  void readOnlyMemoryIsNotRegisteredForWriting() {
    MemorySegment memory = program.allocate(MIB);
    Registration<Pin> reading = acquire(memory.asReadOnly(), SOURCE);
    assertThat(reading.handle().writable).isFalse();
    assertThat(transfer(memory, SINK)).isGreaterThan(reading.id());
    device.access(reading.handle(), memory.address(), MIB, false);
    registry.release(reading);
    assertThat(device.pins).hasSize(1);
  }

  @Test
  void theLeastRecentlyUsedLeavesAFullCache() {
    MemorySegment first = program.allocate(6 * MIB);
    MemorySegment second = program.allocate(6 * MIB);
    long firstId = transfer(first, SINK);
    long secondId = transfer(second, SINK);
    transfer(first, SINK);
    transfer(program.allocate(17 * MIB), SINK);
    transfer(program.allocate(6 * MIB), SINK);
    assertThat(device.pinnedBytes()).isEqualTo(12 * MIB);
    assertThat(transfer(first, SINK)).isEqualTo(firstId);
    assertThat(transfer(second, SINK)).isGreaterThan(secondId);
  }

  @Test
  void theCacheHoldsOnlySoManyEntries() {
    for (int count = 0; count < Registry.MOST_IDLE + 10; count++) {
      transfer(program.allocate(8), SINK);
    }
    assertThat(device.pins).hasSize(Registry.MOST_IDLE);
  }

  @Test
  void partOfABlockServesWhenTheWholeIsRefused() {
    device.limit = 8 * MIB;
    MemorySegment memory = library.allocate(20 * MIB);
    for (int round = 0; round < 100; round++) {
      assertThat(transfer(memory, (round % 4) * 5L * MIB + 1, MIB, SINK)).isPositive();
    }
    assertThat(device.accepted).isEqualTo(4);
    assertThat(device.refused).isOne();
  }

  @Test
  void idleRegistrationsMakeWayWithoutARefusalEachTime() {
    device.limit = 8 * MIB;
    List<MemorySegment> buffers =
        List.of(library.allocate(5 * MIB), program.allocate(5 * MIB), program.allocate(5 * MIB));
    for (int round = 0; round < 100; round++) {
      assertThat(transfer(buffers.get(round % 3), SINK)).isPositive();
    }
    assertThat(device.refused).isOne();
  }

  @Test
  void aRefusalIsRememberedForAWhile() {
    device.limit = 8 * MIB;
    MemorySegment large = program.allocate(9 * MIB);
    assertThat(transfer(large, SOURCE)).isZero();
    long small = transfer(program.allocate(MIB), SOURCE);
    for (int round = 0; round < Allowance.PATIENCE / 2; round++) {
      assertThat(transfer(large, SOURCE)).isZero();
    }
    assertThat(device.refused).isOne();
    assertThat(device.pinnedBytes()).as("registration %d stays", small).isEqualTo(MIB);
    device.limit = Long.MAX_VALUE;
    for (int round = 0; round < Allowance.PATIENCE / 2; round++) {
      transfer(large, SOURCE);
    }
    assertThat(transfer(large, SOURCE)).isPositive();
  }

  @Test
  void aWindowIsTriedDespiteAnEarlierRefusal() {
    MemorySegment memory = library.allocate(MIB);
    device.limit = 0;
    assertThat(transfer(memory, SINK)).isZero();
    device.limit = MIB;
    assertThat(transfer(memory, WINDOW)).isPositive();
  }

  @Test
  void aRefusedRawAddressHoldsNoOtherMemoryBack() {
    device.limit = 0;
    assertThat(transfer(Arena.global().allocate(KIB), SINK)).isZero();
    device.limit = Long.MAX_VALUE;
    assertThat(transfer(program.allocate(MIB), SINK)).isPositive();
  }

  @Test
  void oneInUseMayBeReleasedAfterClosing() {
    List<Registration<Pin>> inUse =
        List.of(acquire(library.allocate(MIB), SINK), acquire(program.allocate(MIB), SINK));
    registry.close();
    assertThat(device.pins).isEmpty();
    inUse.forEach(registry::release);
  }

  @Test
  void aHitAllocatesNothing() {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    MemorySegment[] buffers = {library.allocate(MIB), program.allocate(MIB), library.allocate(8)};
    for (MemorySegment buffer : buffers) {
      transfer(buffer, SINK);
    }
    int hits = 30_000;
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int hit = 0; hit < hits; hit++) {
      registry.release(acquire(buffers[hit % buffers.length], SINK));
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(hits);
  }
}
