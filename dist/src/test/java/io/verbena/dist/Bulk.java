package io.verbena.dist;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Mpi;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;

/** Two ranks move buffers and windows that 8 MiB of locked memory can hold, and that it cannot. */
final class Bulk {
  private static final int MIB = 1 << 20;

  /** No power of two, so that a piece in the wrong place shows. */
  private static final int PERIOD = 4099;

  private Bulk() {}

  static void main() {
    Mpi.run(
        world -> {
          for (int bytes : new int[] {10 * MIB, MIB}) {
            try (Arena library = world.openArena();
                Arena program = Arena.ofShared()) {
              List<MemorySegment> buffers =
                  List.of(
                      library.allocate(bytes),
                      program.allocate(bytes),
                      MemorySegment.ofArray(new byte[bytes]));
              for (int kind = 0; kind < buffers.size(); kind++) {
                send(world, buffers.get(kind), pattern(kind, bytes));
              }
              putAndGet(world, buffers.getFirst(), pattern(buffers.size(), bytes));
            }
          }
          IO.println("intact");
        });
  }

  private static MemorySegment pattern(int seed, int bytes) {
    byte[] period = new byte[PERIOD];
    new SplittableRandom(seed).nextBytes(period);
    byte[] all = new byte[bytes];
    for (int at = 0; at < bytes; at += PERIOD) {
      System.arraycopy(period, 0, all, at, Math.min(PERIOD, bytes - at));
    }
    return MemorySegment.ofArray(all);
  }

  private static void send(Communicator world, MemorySegment buffer, MemorySegment data) {
    if (world.rank() == 0) {
      world.send(Span.of(buffer.copyFrom(data)), 1, 0);
    } else {
      world.receive(Span.of(buffer), 0, 0);
      require(buffer.mismatch(data) < 0, "a message");
    }
  }

  private static void putAndGet(Communicator world, MemorySegment buffer, MemorySegment data) {
    try (Window window = world.allocateWindow(Datatype.BYTE, data.byteSize());
        Window counter = world.allocateWindow(Datatype.LONG, 1)) {
      try (var _ = window.lockAll();
          var _ = counter.lockAll()) {
        if (world.rank() == 0) {
          window.put(Span.of(buffer.copyFrom(data)), 1, 0);
          window.flush(1);
          window.get(Span.of(buffer.fill((byte) 0)), 1, 0);
          window.flush(1);
          require(buffer.mismatch(data) < 0, "a get");
        }
        counter.fetchAndAdd(1, 0, 1);
        world.barrier();
        require(counter.fetchAndAdd(1, 0, 0) == 2, "the counter");
      }
      world.barrier();
      require(world.rank() == 0 || window.memory().mismatch(data) < 0, "a put");
    }
  }

  private static void require(boolean intact, String what) {
    if (!intact) {
      throw new AssertionError(what + " is wrong");
    }
  }
}
