package io.verbena.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.Cartesian;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Window;
import io.verbena.file.FileMode;
import io.verbena.file.ParallelFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Gives an exercise the memory that its row asks for, and frees it afterwards. For one thread. */
public final class Workbench {
  private final Communicator world;
  private final Calls<Object, Object> calls;
  private final Row row;
  private final Arena arena;
  private @Nullable Window window;
  private @Nullable Communicator reversed;
  private @Nullable Communicator ring;
  private @Nullable ExecutorService threads;
  private @Nullable ParallelFile file;
  private @Nullable FileChannel channel;

  // An exercise gives the calls only what they have made, and release closes the arena.
  @SuppressWarnings({"unchecked", "MustBeClosedChecker"})
  Workbench(Communicator world, Calls<?, ?> calls, Row row) {
    this.calls = (Calls<Object, Object>) calls;
    this.world = world;
    this.row = row;
    if (row.kind() == BufferKind.ARENA) {
      arena = world.openArena();
    } else {
      arena = row.variant().threads() > 0 ? Arena.ofShared() : Arena.ofConfined();
    }
  }

  public Communicator world() {
    return world;
  }

  Calls<Object, Object> calls() {
    return calls;
  }

  public Row row() {
    return row;
  }

  /** A zeroed buffer with room for so many of the row's messages. */
  Buffer buffer(int messages) {
    int offset = row.variant().offset();
    int bytes = Math.toIntExact(offset + messages * row.bytes());
    return switch (row.kind()) {
      case ARENA -> new Buffer.OffHeap(row, calls.allocate(arena, bytes).asSlice(offset));
      case NATIVE -> new Buffer.OffHeap(row, arena.allocate(bytes, Calls.PAGE).asSlice(offset));
      case ARRAY ->
          Buffer.holdsDoubles(row)
              ? new Buffer.Doubles(row, new double[bytes / Double.BYTES])
              : new Buffer.Bytes(row, new byte[bytes]);
      case DIRECT -> new Buffer.Direct(row, direct(bytes).slice(offset, bytes - offset));
      case HEAP -> new Buffer.Heap(row, new byte[bytes]);
    };
  }

  private static ByteBuffer direct(int bytes) {
    return ByteBuffer.allocateDirect(bytes + 2 * Calls.PAGE).alignedSlice(Calls.PAGE);
  }

  /** One long, on the heap or off it as the row's buffers are. */
  MemorySegment cell(long value) {
    return row.kind() == BufferKind.ARRAY || row.kind() == BufferKind.HEAP
        ? MemorySegment.ofArray(new long[] {value})
        : arena.allocateFrom(JAVA_LONG, value);
  }

  /** Collectively makes a window with room for so many of the row's messages. */
  Window window(int messages) {
    Datatype type = Buffer.holdsDoubles(row) ? Datatype.DOUBLE : Datatype.BYTE;
    return window(type, messages * row.bytes() / type.size());
  }

  Window window(Datatype type, long count) {
    window = world.allocateWindow(type, count);
    return window;
  }

  /** Collectively makes a communicator of all ranks, last to first. */
  Communicator reversed() {
    reversed = Objects.requireNonNull(world.split(0, world.size() - world.rank()));
    return reversed;
  }

  /** Collectively makes a communicator in which each rank has a neighbour on either side. */
  Communicator ring() {
    Cartesian circle = Cartesian.of(new int[] {world.size()}, new boolean[] {true});
    ring = Objects.requireNonNull(world.withTopology(circle));
    return ring;
  }

  /** As many as the row asks for. */
  ExecutorService threads() {
    threads =
        Executors.newFixedThreadPool(
            row.variant().threads(), Thread.ofPlatform().daemon().factory());
    return threads;
  }

  /** Collectively makes a file in the current folder, if there is none yet. */
  ParallelFile file() {
    if (file == null) {
      String name = "verbena-bench-" + UUID.randomUUID() + ".tmp";
      file =
          ParallelFile.open(
              world,
              Path.of(world.objects(String.class).broadcast(name, 0)),
              FileMode.CREATE,
              FileMode.EXCLUSIVE,
              FileMode.READ_WRITE,
              FileMode.DELETE_ON_CLOSE);
    }
    return file;
  }

  /** The same file, without Verbena. */
  FileChannel channel() {
    try {
      channel = FileChannel.open(file().path(), StandardOpenOption.READ, StandardOpenOption.WRITE);
      return channel;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /**
   * Collectively takes the name from the file, which all have opened, so that no failure or signal
   * leaves it behind. Other hosts would lose the file with its name.
   */
  void unlinkFile() {
    world.barrier();
    if (Surroundings.isOneHost(world)) {
      try {
        Files.deleteIfExists(file().path());
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  /** Collective, so it is not for a rank that failed: that one ends the job instead. */
  void release() {
    try (Arena _ = arena;
        ParallelFile _ = file;
        FileChannel _ = channel;
        Window _ = window;
        Communicator _ = reversed;
        Communicator _ = ring;
        ExecutorService _ = threads) {
      calls.release();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
