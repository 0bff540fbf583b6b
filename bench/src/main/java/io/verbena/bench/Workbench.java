package io.verbena.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Window;
import io.verbena.file.FileMode;
import io.verbena.file.ParallelFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gives an exercise the memory that its row asks for, and frees it afterwards. */
final class Workbench {
  private final Communicator world;
  private final Calls<Object, Object> calls;
  private final Row row;
  private final Arena arena;
  private @Nullable Window window;
  private @Nullable Communicator reversed;
  private @Nullable ParallelFile file;
  private @Nullable FileChannel channel;

  Workbench(Communicator world, Row row) {
    this(world, new OwnCalls(world), row);
  }

  // An exercise gives the calls only what they have made, and release closes the arena.
  @SuppressWarnings({"unchecked", "MustBeClosedChecker"})
  Workbench(Communicator world, Calls<?, ?> calls, Row row) {
    this.calls = (Calls<Object, Object>) calls;
    this.world = world;
    this.row = row;
    this.arena = row.kind() == BufferKind.ARENA ? world.openArena() : Arena.ofConfined();
  }

  Communicator world() {
    return world;
  }

  Calls<Object, Object> calls() {
    return calls;
  }

  Row row() {
    return row;
  }

  /** A zeroed buffer with room for so many of the row's messages. */
  Buffer buffer(int messages) {
    int bytes = Math.toIntExact(messages * row.bytes());
    if (row.kind() != BufferKind.ARRAY) {
      return new Buffer.OffHeap(
          row,
          row.kind() == BufferKind.ARENA
              ? calls.allocate(arena, bytes)
              : arena.allocate(bytes, Calls.PAGE));
    }
    return Buffer.holdsDoubles(row)
        ? new Buffer.Doubles(row, new double[bytes / Double.BYTES])
        : new Buffer.Bytes(row, new byte[bytes]);
  }

  /** One long, in the row's kind of memory. */
  MemorySegment cell(long value) {
    return row.kind() == BufferKind.ARRAY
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

  /** Collective, so it is not for a rank that failed: that one ends the job instead. */
  void release() {
    calls.release();
    try (ParallelFile _ = file;
        FileChannel _ = channel) {
      releaseMemory();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void releaseMemory() {
    if (window != null) {
      window.close();
    }
    if (reversed != null) {
      reversed.close();
    }
    arena.close();
  }
}
