package io.verbena.bench;

import io.verbena.ArrayOrder;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Span;
import io.verbena.file.FileView;
import io.verbena.file.ParallelFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * All ranks write, or read, their parts of one file that is open already and stays in the page
 * cache. The size is one rank's. A plain channel makes the file that is read, and checks the one
 * that is written.
 */
final class FileExercise implements Exercise {
  /** The bytes of an interleaved block. */
  static final int BLOCK = 64;

  /** A rank's box has planes of so many rows of so many doubles. */
  private static final int EDGE = 64;

  static final int PLANE = EDGE * EDGE * Double.BYTES;

  /** What is timed. */
  enum Access {
    WRITE_ALL,
    READ_ALL,
    SUBARRAY,
    WRITE,
    READ,
    CHANNEL_WRITE,
    CHANNEL_READ
  }

  private final Access access;
  private final Communicator world;
  private final Row row;
  private final Buffer buffer;
  private final Span data;
  private final ParallelFile file;
  private final FileChannel channel;
  private final int words;

  /** The doubles that a rank has in a row, before the next rank's. */
  private final int run;

  /** What a program without Verbena would pass to a channel, and where. */
  private final ByteBuffer plain;

  private final long plainOffset;
  private final @Nullable Runnable writeInDialect;

  FileExercise(Workbench bench, Access access) {
    this.access = access;
    world = bench.world();
    row = bench.row();
    buffer = bench.buffer(1);
    data = buffer.whole();
    file = bench.file();
    channel = bench.channel();
    words = (int) (row.bytes() / Double.BYTES);
    run =
        switch (access) {
          case WRITE_ALL, READ_ALL -> BLOCK / Double.BYTES;
          case SUBARRAY -> EDGE;
          default -> words;
        };
    plain =
        buffer.memory.isNative()
            ? buffer.memory.asByteBuffer()
            : ByteBuffer.allocate((int) row.bytes());
    plainOffset = world.rank() * row.bytes();
    file.setView(view());
    writeInDialect = bench.calls().writeAll(file, data, run);
    bench.unlinkFile();
  }

  private FileView view() {
    long runBytes = (long) run * Double.BYTES;
    Datatype type =
        switch (access) {
          case WRITE_ALL, READ_ALL ->
              Datatype.DOUBLE.vector(words / run, run, (long) run * world.size());
          case SUBARRAY ->
              Datatype.DOUBLE.subarray(
                  new long[] {row.bytes() / PLANE, EDGE, (long) EDGE * world.size()},
                  new long[] {row.bytes() / PLANE, EDGE, EDGE},
                  new long[] {0, 0, (long) EDGE * world.rank()},
                  ArrayOrder.C);
          default -> Datatype.DOUBLE;
        };
    long displacement = access == Access.SUBARRAY ? 0 : world.rank() * runBytes;
    return new FileView(displacement, Datatype.DOUBLE, type);
  }

  private boolean reads() {
    return switch (access) {
      case READ_ALL, READ, CHANNEL_READ -> true;
      default -> false;
    };
  }

  /** Which of the file's doubles one of this rank's is. */
  private long inFile(int index) {
    return ((long) index / run * world.size() + world.rank()) * run + index % run;
  }

  @Override
  public void prepare(int seed) {
    MemorySegment staged = MemorySegment.ofBuffer(plain.clear());
    DoubleBuffer doubles = plain.order(ByteOrder.nativeOrder()).asDoubleBuffer();
    for (int index = 0; index < words; index++) {
      double word = Buffer.word(seed, reads() ? plainOffset / Double.BYTES + index : inFile(index));
      doubles.put(index, word);
    }
    if (reads()) {
      moveByChannel(true);
      staged.fill((byte) 0);
    }
    buffer.memory.copyFrom(staged);
  }

  @Override
  public void step() {
    if (writeInDialect != null) {
      writeInDialect.run();
      return;
    }
    switch (access) {
      case WRITE_ALL, SUBARRAY -> file.writeAtAll(0, data);
      case READ_ALL -> file.readAtAll(0, data);
      case WRITE -> file.writeAt(0, data);
      case READ -> file.readAt(0, data);
      default -> moveByChannel(!reads());
    }
  }

  @Override
  public void verify(int seed) {
    MemorySegment staged = MemorySegment.ofBuffer(plain.clear());
    if (!reads()) {
      staged.fill((byte) 0);
      moveByChannel(false);
    }
    if (!reads() || access == Access.CHANNEL_READ) {
      buffer.memory.copyFrom(staged);
    }
    long first = plainOffset / Double.BYTES;
    buffer.checkWords(
        0, words, index -> Buffer.word(seed, reads() ? inFile(index) : first + index));
  }

  private void moveByChannel(boolean writes) {
    try {
      for (plain.clear(); plain.hasRemaining(); ) {
        long offset = plainOffset + plain.position();
        if ((writes ? channel.write(plain, offset) : channel.read(plain, offset)) < 0) {
          throw row.wrongData("at byte " + offset + ", where the file ends");
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
