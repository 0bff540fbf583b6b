package io.verbena.bench;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.verbena.Communicator;
import io.verbena.bench.limits.SharedLine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Memory that the ranks of one host share without the library. */
final class SharedFile {
  private SharedFile() {}

  /** Collective. */
  static SharedLine line(Communicator world) {
    return new SharedLine(map(world, Long.BYTES), world.rank(), world.size());
  }

  /** Collective. The memory is zeroed, and the collector frees it. */
  static MemorySegment map(Communicator world, long bytes) {
    try {
      String name = world.rank() == 0 ? Files.createTempFile("verbena-bare", null).toString() : "";
      Path file = Path.of(world.objects(String.class).broadcast(name, 0));
      try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
        MemorySegment memory =
            channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes, Arena.ofAuto());
        world.barrier();
        Files.deleteIfExists(file);
        return memory;
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
