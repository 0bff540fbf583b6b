package io.verbena.dist;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.file.FileMode.CREATE;
import static io.verbena.file.FileMode.DELETE_ON_CLOSE;
import static io.verbena.file.FileMode.READ_ONLY;
import static io.verbena.file.FileMode.READ_WRITE;
import static io.verbena.file.FileMode.WRITE_ONLY;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.ArrayOrder;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Distribution;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.file.FileErrorHandler;
import io.verbena.file.FileView;
import io.verbena.file.ParallelFile;
import io.verbena.file.Representation;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The programs of {@link FilesIT}, whose ranks must be processes. Each throws at wrong data. */
final class FileTrials {
  private static final long GIB = 1 << 30;

  private final Communicator world;
  private final int rank;

  private FileTrials(Communicator world) {
    this.world = world;
    rank = world.rank();
  }

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          FileTrials trials = new FileTrials(world);
          Path path = Path.of(args[1]);
          switch (args[0]) {
            case "write-matrix" -> trials.matrix(path, true);
            case "read-matrix" -> trials.matrix(path, false);
            case "races" -> trials.races(path);
            case "refusals" -> trials.refusals(path);
            case "huge" -> trials.huge(path);
            default -> trials.manyBlocks(path, Integer.parseInt(args[2]));
          }
        });
  }

  private static void require(boolean holds, String what) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }

  private ParallelFile temporary(Path path) {
    return ParallelFile.open(world, path, CREATE, READ_WRITE, DELETE_ON_CLOSE);
  }

  /** As {@code exchange} in files.c. */
  private void matrix(Path path, boolean writes) {
    int ranks = world.size();
    Distribution[] ways = {Distribution.cyclic(3), Distribution.none()};
    Datatype share =
        INT.distributedArray(
            rank, new long[] {37, 41}, ways, new int[] {ranks, 1}, ArrayOrder.FORTRAN);
    int[] own = IntStream.range(0, 37 * 41).filter(cell -> cell % 37 / 3 % ranks == rank).toArray();
    int[] got = writes ? own : new int[own.length];
    try (ParallelFile file = ParallelFile.open(world, path, CREATE, READ_WRITE)) {
      file.setView(new FileView(5, INT, share, Representation.EXTERNAL32));
      var _ = writes ? file.writeAll(Span.of(got)) : file.readAll(Span.of(got));
    }
    require(Arrays.equals(own, got), "the matrix");
  }

  private void races(Path path) {
    try (ParallelFile file = temporary(path)) {
      sieveBesideOthers(file);
      try (ParallelFile own = ParallelFile.open(world.self(), path, READ_WRITE)) {
        sieveBesideOthers(own);
      }
      overlapAtomically(file);
    }
  }

  /** Of every four longs, ranks 0 and 1 sieve one each, 2 writes one singly, and one is a hole. */
  private void sieveBesideOthers(ParallelFile file) {
    int count = 2000;
    long[] all = new long[4 * count];
    if (rank == 0) {
      Arrays.fill(all, -1);
      file.writeAt(0, Span.of(all));
    }
    for (long round = 0; round < 12; round++) {
      world.barrier();
      file.setView(rank < 2 ? new FileView(8L * rank, LONG, LONG.resized(0, 32)) : FileView.BYTES);
      long[] own = new long[count];
      Arrays.fill(own, round);
      for (int start = 0; start < count; start += rank < 2 ? 10 : 1) {
        int at = start;
        var _ =
            rank < 2
                ? file.writeAt(at, Span.of(own, 0, 10))
                : file.writeAt(32L * at + 16, Span.of(own, 0, 1));
      }
      file.setView(FileView.BYTES);
      world.barrier();
      file.readAt(0, Span.of(all));
      for (int index = 0; index < all.length; index++) {
        require(all[index] == (index % 4 == 3 ? -1 : round), "a sieve has undone a write");
      }
    }
    // Rank 0 may be about to fill the file again, while others still read it.
    world.barrier();
  }

  /** Each access takes many system calls, between which no other may come. */
  private void overlapAtomically(ParallelFile file) {
    file.resize(0);
    file.setView(new FileView(0, INT, INT.resized(0, 8)), Map.of("ind_wr_buffer_size", "512"));
    file.setAtomic(true);
    int[] values = new int[5000];
    for (int round = 1; round <= 50; round++) {
      Arrays.fill(values, 3 * round + rank);
      var _ =
          round % 10 == 0 ? file.writeAtAll(0, Span.of(values)) : file.writeAt(0, Span.of(values));
      file.readAt(0, Span.of(values));
      require(IntStream.of(values).distinct().count() == 1, "two atomic accesses have mixed");
    }
  }

  /** Prints how each call fails, and ends the job at the last. */
  private void refusals(Path folder) {
    tell("secret", () -> ParallelFile.open(world, folder.resolve("secret"), READ_ONLY));
    tell("frozen", () -> ParallelFile.open(world, folder.resolve("frozen/a"), CREATE, WRITE_ONLY));
    FileView strided = new FileView(8L * rank, LONG, LONG.resized(0, 8L * world.size()));
    try (ParallelFile file = ParallelFile.open(world, folder.resolve("blind"), WRITE_ONLY)) {
      file.setView(strided);
      file.write(Span.of(LongStream.range(0, 9).map(_ -> 0x6161616161616161L + rank).toArray()));
    }
    ParallelFile file = ParallelFile.open(world, folder.resolve("small/full"), CREATE, READ_WRITE);
    Span much = Span.of(new long[1 << 18]);
    tell("preallocate", () -> file.preallocate(much.bytes()));
    require(file.size() == 0, "a failed preallocation has left the disk full");
    world.barrier();
    tell("one", () -> file.writeAtAll(0, rank == 1 ? much : Span.empty()));
    tell("plain", () -> file.write(much));
    file.setView(strided, Map.of("cb_nodes", "1", "cb_buffer_size", "300000"));
    tell("sieved", () -> file.writeAt(0, much));
    tell("gathered", () -> file.writeAtAll(0, much));
    tell("requested", () -> file.async().writeAtAll(0, much).await());
    file.resize(0);
    require(file.writeAtAll(0, Span.of(new long[99])).count(LONG) == 99, "the file is not usable");
    file.setErrorHandler(FileErrorHandler.ABORT);
    tell("fatal", () -> file.writeAtAll(0, much));
  }

  private void tell(String what, Runnable call) {
    try {
      call.run();
      System.out.println(what + " has succeeded");
    } catch (MpiException failure) {
      System.out.println(what + " " + failure.kind() + " " + failure.getMessage());
    }
  }

  /** Two ranks interleave over 2 GiB each. Then one moves over 4 GiB each way in one call. */
  private void huge(Path path) {
    int block = 1000;
    int period = 7 * block;
    long periods = 2 * GIB / (8L * period) + 9;
    long[] own = LongStream.range(0, period).map(at -> valueOf(at, rank)).toArray();
    try (ParallelFile file = temporary(path);
        Arena arena = Arena.ofConfined()) {
      file.setView(
          new FileView(8L * block * rank, LONG, LONG.contiguous(block).resized(0, 16L * block)));
      Span repeated = Span.of(own, 0, LONG.vector(periods, period, 0), 1);
      require(file.writeAll(repeated).bytes() == repeated.bytes(), "the count of a huge write");
      long size = 2 * repeated.bytes();
      require(file.size() == size && size > 4 * GIB, "the size");

      MemorySegment memory = arena.allocate(rank == 0 ? size + 8 : 0, 8);
      Span share = rank == 0 ? Span.of(memory, LONG) : Span.empty();
      file.setInfo(Map.of("collective_buffering", "true"));
      require(file.readAtAll(0, share).bytes() == (rank == 0 ? size / 2 : 0), "a huge count");
      for (long at = 0; rank == 0 && at < size / 16; at += 997) {
        require(memory.getAtIndex(JAVA_LONG, at) == valueOf(at % period, 0), "a gathered long");
      }
      file.setView(FileView.BYTES);
      if (rank == 0) {
        require(file.read(share).bytes() == size, "the count of a huge read");
        for (long at = 0; at < size / 8; at += 997) {
          long inShare = at / (2L * block) * block + at % block;
          long expected = valueOf(inShare % period, (int) (at / block % 2));
          require(memory.getAtIndex(JAVA_LONG, at) == expected, "a long of a huge read");
        }
        memory.set(JAVA_LONG, size, 42);
        require(file.writeAt(0, share).bytes() == size + 8, "the count of a huge plain write");
        long[] last = new long[3];
        require(file.readAt(size - 8, Span.of(last)).count(LONG) == 2, "the count at the end");
        require(last[0] == valueOf(period - 1, 1) && last[1] == 42, "the end of a huge write");
      }
    }
  }

  private static long valueOf(long index, int rank) {
    return 2 * index + rank + 1;
  }

  /** Prints what accesses to so many blocks of 4 bytes add to the memory outside the heap. */
  private void manyBlocks(Path path, int blocks) throws IOException {
    Datatype irregular = irregular(blocks);
    byte[] own = new byte[4 * blocks];
    for (int index = 0; index < own.length; index++) {
      own[index] = (byte) (index % 251 + rank);
    }
    byte[] back = new byte[own.length];
    Datatype regular = BYTE.vector(blocks, 4, 8);
    try (ParallelFile file = temporary(path)) {
      long before = sharedKibibytes();
      for (Datatype type : new Datatype[] {regular, irregular}) {
        file.setView(new FileView(type.equals(regular) ? 4L * rank : 0, BYTE, type));
        for (boolean together : new boolean[] {true, false}) {
          file.resize(0);
          Arrays.fill(back, (byte) 0);
          var _ = together ? file.writeAtAll(0, Span.of(own)) : file.writeAt(0, Span.of(own));
          var _ = together ? file.readAtAll(0, Span.of(back)) : file.readAt(0, Span.of(back));
          require(Arrays.equals(own, back), "the blocks");
        }
      }
      System.out.println(sharedKibibytes() - before + " KiB of buffers");
    }
  }

  /** Of every four slots, each of two ranks has one. */
  private Datatype irregular(int blocks) {
    long[] places = new long[blocks];
    Arrays.setAll(places, block -> 4L * block + (Integer.bitCount(block) + rank) % 3);
    return BYTE.contiguous(4).blockIndexed(1, places);
  }

  private static long sharedKibibytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("RssShmem"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
