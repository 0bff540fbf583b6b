package io.verbena.memreg;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.memreg.ModelDevice.Pin;
import io.verbena.memreg.Registry.Registration;
import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport.Use;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Memory of every kind comes and goes at the same few addresses, while transfers overlap. */
class RandomRegistryTest {
  private static final int SLOTS = 8;
  private static final long SLOT_BYTES = 12 << 20;

  /** Nothing touches the program's memory here, so it needs no pages. */
  private static final long FIRST_SLOT = 1L << 40;

  private record Buffer(MemorySegment memory, Runnable free) {}

  private record Transfer(int slot, Registration<Pin> through, long address, long bytes, Use use) {}

  private final ModelDevice device = new ModelDevice();
  private final Buffer[] buffers = new Buffer[SLOTS];
  private final List<Transfer> transfers = new ArrayList<>();
  private Registry<Pin> registry;

  @ParameterizedTest
  @CsvSource({
    "1, true, 1000, 1000",
    "2, true, 8, 1000",
    "3, true, 1000, 4",
    "4, false, 20, 10",
    "5, true, 1, 0"
  })
  void noTransferEverGoesThroughAStaleRegistration(
      long seed, boolean shared, long limitMebibytes, long cacheMebibytes) {
    Random random = new Random(seed);
    device.limit = limitMebibytes << 20;
    try (Heap heap = shared ? new SharedHeap() : new PrivateHeap()) {
      Settings settings = Settings.defaults().with("--registration-cache", cacheMebibytes + "m");
      registry = new Registry<>(device, heap, settings);
      for (int step = 0; step < 4000; step++) {
        int slot = random.nextInt(SLOTS);
        if (buffers[slot] == null) {
          buffers[slot] = allocate(random, heap, slot);
        } else if (random.nextInt(12) == 0) {
          free(slot);
        } else {
          start(random, slot);
        }
        while (transfers.size() > random.nextInt(6)) {
          finish(transfers.get(random.nextInt(transfers.size())));
        }
        if (random.nextInt(50) == 0) {
          registry.dropStale();
          assertThat(device.pins)
              .noneMatch(pin -> pin.stale && heap.blockOf(pin.address, 1) != null);
        }
      }
      assertThat(device.accepted).isGreaterThan(100);
      registry.close();
      assertThat(device.pins).isEmpty();
    }
  }

  private Buffer allocate(Random random, Heap heap, int slot) {
    long bytes = 1 + random.nextLong(SLOT_BYTES >> random.nextInt(8));
    int kind = random.nextInt(6);
    return kind < 2
        ? allocateBlock(heap, bytes)
        : pretend(FIRST_SLOT + slot * SLOT_BYTES, bytes, kind);
  }

  /** A block that comes zeroed has new pages, whatever the heap has told its watchers. */
  private Buffer allocateBlock(Heap heap, long bytes) {
    Heap.Block block = heap.allocate(bytes);
    if (block.isZeroed()) {
      device.replacePages(block.address(), block.bytes());
    }
    return new Buffer(Memory.ALL.asSlice(block.address(), bytes), () -> heap.free(block));
  }

  @SuppressWarnings({"restricted", "MustBeClosedChecker"})
  private Buffer pretend(long address, long bytes, int kind) {
    Arena arena =
        switch (kind) {
          case 2 -> Arena.ofConfined();
          case 3 -> Arena.ofShared();
          case 4 -> Arena.ofAuto();
          default -> Arena.global();
        };
    device.replacePages(address, SLOT_BYTES);
    MemorySegment memory = MemorySegment.ofAddress(address).reinterpret(bytes, arena, null);
    // The end of the last two is heard of late or never, so hearing must not be what protects.
    return new Buffer(memory, kind < 4 ? arena::close : () -> {});
  }

  private void free(int slot) {
    transfers.stream().filter(each -> each.slot == slot).toList().forEach(this::finish);
    buffers[slot].free.run();
    buffers[slot] = null;
  }

  private void start(Random random, int slot) {
    MemorySegment memory = buffers[slot].memory;
    long offset = random.nextBoolean() ? 0 : random.nextLong(memory.byteSize());
    long bytes = 1 + random.nextLong(memory.byteSize() - offset);
    Use use = List.of(Use.values()).get(random.nextInt(Use.values().length));
    MemorySegment owner = random.nextBoolean() ? memory : memory.asSlice(offset, bytes);
    if (use == Use.SOURCE && random.nextBoolean()) {
      owner = owner.asReadOnly();
    }
    long address = memory.address() + offset;
    Registration<Pin> through = registry.acquire(address, bytes, owner, use);
    if (through != null) {
      transfers.add(new Transfer(slot, through, address, bytes, use));
    } else {
      assertThat(device.refused).isPositive();
    }
  }

  private void finish(Transfer transfer) {
    transfers.remove(transfer);
    device.access(
        transfer.through.handle(), transfer.address, transfer.bytes, transfer.use != Use.SOURCE);
    registry.release(transfer.through);
  }
}
