package io.verbena.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.verbena.Communicator;
import io.verbena.Span;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Times a bare cache line between the cores of two ranks, without the library. A hypervisor may
 * move those cores near each other or far apart at any moment, and figures taken at different
 * distances cannot be compared.
 */
final class CoreDistance {
  private static final int MOST_TRIPS = 200;

  /** Of a batch, so that short batches are not dwarfed by this. */
  private static final double SECONDS_FOR_A_TRIP = 20e-6;

  /** After so many, the other rank is waiting for a core, perhaps this one. */
  private static final int PATIENT_SPINS = 1000;

  private static final int PATH_BYTES = 4096;
  private static final VarHandle WORD = JAVA_LONG.varHandle();

  private final int rank;
  private final int trips;
  private final @Nullable MemorySegment line;
  private long turn;

  /** Collective. It measures only in a job of two ranks on one host that have a core each. */
  CoreDistance(Communicator world, double batchSeconds) throws IOException {
    trips = Math.clamp((long) (batchSeconds / SECONDS_FOR_A_TRIP), 1, MOST_TRIPS);
    rank = world.rank();
    boolean neighbours = world.size() == 2 && Surroundings.isOneHost(world);
    line = neighbours && Runtime.getRuntime().availableProcessors() > 1 ? share(world) : null;
  }

  private static MemorySegment share(Communicator world) throws IOException {
    ByteBuffer name = ByteBuffer.allocate(PATH_BYTES);
    if (world.rank() == 0) {
      name.put(Files.createTempFile("verbena-line", null).toString().getBytes(UTF_8));
    }
    world.broadcast(Span.of(name.array()), 0);
    Path file = Path.of(new String(name.array(), UTF_8).trim());
    try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
      MemorySegment line =
          channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES, Arena.ofAuto());
      world.barrier();
      Files.deleteIfExists(file);
      return line;
    }
  }

  /** Collective. The nanoseconds of one way, or zero. */
  double measure() {
    if (line == null) {
      return 0;
    }
    // After two trips each rank knows that the other is here.
    trip(line);
    trip(line);
    long start = System.nanoTime();
    for (int trip = 0; trip < trips; trip++) {
      trip(line);
    }
    return (System.nanoTime() - start) / (2.0 * trips);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The peer is another process, which no lock reaches.
  private void trip(MemorySegment word) {
    long mine = 2 * turn++ + rank;
    for (long spins = 0; (long) WORD.getAcquire(word, 0L) != mine; spins++) {
      if (spins < PATIENT_SPINS) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
    WORD.setRelease(word, 0L, mine + 1);
  }
}
