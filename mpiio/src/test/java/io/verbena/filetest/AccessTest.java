package io.verbena.filetest;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.DOUBLE_INT;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.Datatype.SHORT_INT;
import static io.verbena.filetest.Jobs.interleaved;
import static io.verbena.filetest.Jobs.temporary;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.file.FileMode;
import io.verbena.file.FileView;
import io.verbena.file.ParallelFile;
import io.verbena.file.Representation;
import io.verbena.file.Whence;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
  private Path path;

  @BeforeEach
  void choosePath(@TempDir Path folder) {
    path = folder.resolve("data é $HOME.bin");
  }

  @Test
  void theSharedPointerServesAllInTurn() {
    Jobs.run(
        3,
        Map.of("--simulated-hosts", "2"),
        world -> {
          int rank = world.rank();
          try (ParallelFile file = temporary(world, path, Map.of())) {
            file.setView(new FileView(3, INT, INT));
            for (int record = 0; record < 20; record++) {
              Span pair = Span.of(new int[] {rank * 20 + record, -(rank * 20 + record)});
              var _ =
                  record % 2 == 0 ? file.writeShared(pair) : file.async().writeShared(pair).await();
            }
            world.barrier();
            assertThat(file.sharedPosition()).isEqualTo(120);
            int[] own = new int[rank];
            Arrays.fill(own, rank);
            file.writeOrdered(Span.of(own));
            var _ = file.begin().writeOrdered(Span.of(new int[] {7 + rank}));
            file.end();

            int[] all = new int[130];
            assertThat(file.readAt(0, Span.of(all)).count(INT)).isEqualTo(126);
            assertThat(IntStream.range(0, 60).map(record -> all[2 * record]).sorted())
                .isEqualTo(IntStream.range(0, 60).boxed().toList());
            assertThat(IntStream.range(0, 60)).allMatch(at -> all[2 * at] == -all[2 * at + 1]);
            assertThat(Arrays.copyOfRange(all, 120, 126)).containsExactly(1, 2, 2, 7, 8, 9);
            assertThat(file.position()).isZero();

            file.seekShared(-5, Whence.END);
            int[] two = new int[2];
            assertThat(file.readOrdered(Span.of(two)).count(INT)).isEqualTo(rank < 2 ? 2 : 1);
            assertThat(two).isEqualTo(new int[][] {{2, 2}, {7, 8}, {9, 0}}[rank]);
            file.seekShared(-4, Whence.CURRENT);
            file.readShared(Span.of(two, 0, 1));
            assertThat(world.allReduceLong(1L << two[0], Op.SUM)).isEqualTo(0b111 << 7);
          }
          assertThat(path).doesNotExist();
        });
  }

  @Test
  void modesAndSizesDoWhatTheySay() {
    Jobs.run(
        2,
        world -> {
          Span digit = Span.of(new byte[] {(byte) ('0' + world.rank())});
          try (ParallelFile file =
              ParallelFile.open(
                  world, path, FileMode.CREATE, FileMode.EXCLUSIVE, FileMode.WRITE_ONLY)) {
            file.writeAt(world.rank(), digit);
            file.preallocate(3_000_000);
            file.preallocate(1);
            assertThat(file.size()).isEqualTo(3_000_000);
            file.resize(2);
            file.resize(3);
            assertThat(file.group()).isEqualTo(world.group());
          }
          try (ParallelFile file =
              ParallelFile.open(
                  world, path, FileMode.CREATE, FileMode.WRITE_ONLY, FileMode.APPEND)) {
            assertThat(file.position()).isEqualTo(3);
            file.writeOrdered(digit);
          }
          try (ParallelFile file =
              ParallelFile.open(
                  world,
                  path,
                  FileMode.WRITE_ONLY,
                  FileMode.APPEND,
                  FileMode.SEQUENTIAL,
                  FileMode.UNIQUE_OPEN)) {
            file.setView(new FileView(FileView.CURRENT, BYTE, BYTE.resized(0, 2)));
            assertThat(file.view().displacement()).isEqualTo(5);
            file.writeOrdered(digit);
          }
          assertThat(path).hasContent("01\u0000010\u00001");
        });
    ParallelFile.delete(path);
    assertThat(path).doesNotExist();
  }

  @Test
  void aReadOnlyViewMayShowBytesTwice() throws Exception {
    Files.write(path, new byte[] {0, 1, 2, 3, 4, 5, 6});
    Jobs.run(
        2,
        world -> {
          try (ParallelFile file = ParallelFile.open(world, path, FileMode.READ_ONLY)) {
            file.setView(new FileView(0, BYTE, BYTE.contiguous(3).resized(0, 2)));
            byte[] got = new byte[12];
            assertThat(file.readAll(Span.of(got)).bytes()).isEqualTo(10);
            assertThat(got).containsExactly(0, 1, 2, 2, 3, 4, 4, 5, 6, 6, 0, 0);
          }
        });
  }

  @Test
  void external32IsBigEndianAndHasNoPadding() {
    int items = 30_000;
    ByteBuffer memory = ByteBuffer.allocate(16 * items).order(ByteOrder.nativeOrder());
    ByteBuffer expected = ByteBuffer.allocate(12 * items);
    for (int item = 0; item < items; item++) {
      memory.putDouble(16 * item, item / 7.0).putInt(16 * item + 8, item);
      expected.putDouble(item / 7.0).putInt(item);
    }
    Jobs.run(
        1,
        world -> {
          try (ParallelFile file = temporary(world, path, Map.of())) {
            assertThat(file.extentOf(DOUBLE_INT)).isEqualTo(16);
            Representation portable = Representation.named("external32");
            file.setView(new FileView(0, DOUBLE_INT, DOUBLE_INT.contiguous(3), portable));
            Datatype struct =
                Datatype.struct(new long[] {1, 1}, new long[] {0, 8}, new Datatype[] {LONG, BYTE});
            assertThat(file.extentOf(struct.indexed(new long[] {1, 1}, new long[] {0, 2})))
                .isEqualTo(27);
            assertThat(file.extentOf(SHORT_INT.vector(2, 1, 3))).isEqualTo(24);
            assertThat(file.extentOf(SHORT_INT.byteVector(2, 1, 100))).isEqualTo(106);
            file.write(Span.of(memory, DOUBLE_INT, items));
            assertArrayEquals(expected.array(), Files.readAllBytes(path));
            byte[] back = new byte[16 * items];
            file.readAt(0, Span.of(back, 0, DOUBLE_INT, items));
            assertArrayEquals(memory.array(), back);
          }
        });
  }

  /** Rank 1 joins in only once rank 0 is past its calls, and both then make none. */
  @Test
  void nonblockingCollectivesKeepTheirOrderAndAdvanceOnTheirOwn() {
    int count = 300_000;
    Jobs.run(
        2,
        world -> {
          try (ParallelFile file = temporary(world, path, Map.of());
              Arena arena = Arena.ofConfined()) {
            file.setView(interleaved(world, LONG, 1));
            long[] last = LongStream.range(0, count).map(at -> 2 * at + world.rank()).toArray();
            MemorySegment back = arena.allocate(JAVA_LONG, count);
            if (world.rank() == 1) {
              world.barrier();
            }
            Request[] requests = {
              file.async().writeAtAll(0, Span.of(new long[count])),
              file.async().writeAtAll(0, Span.of(last)),
              file.async().readAtAll(0, Span.of(back, LONG)),
              file.async().writeAtAll(count, Span.of(new long[1])),
              null
            };
            if (world.rank() == 0) {
              // An independent access does not queue behind them.
              file.async().readAt(0, Span.of(new long[1])).await();
              assertThat(requests[0].isDone()).isFalse();
              world.barrier();
            }
            while (Files.size(path) < 16L * (count + 1)) {
              Thread.sleep(1);
            }
            requests[4] = world.async().barrier();
            Request.waitAll(requests);
            assertThat(requests[2].status().count(LONG)).isEqualTo(count);
            assertArrayEquals(last, back.toArray(JAVA_LONG));
          }
        });
  }

  @Test
  void offsetsMayPassFourGibibytesWithNothingBetween() {
    Jobs.run(
        2,
        world -> {
          Map<String, String> hints = Map.of("collective_buffering", "true");
          try (ParallelFile file = temporary(world, path, hints)) {
            Datatype sparse = LONG.vector(9, 1, 2).resized(0, (1L << 31) - 40);
            file.setView(new FileView(8L * world.rank(), LONG, sparse));
            long[] values = LongStream.range(0, 90).map(at -> 2 * at + world.rank()).toArray();
            file.writeAll(Span.of(values));
            long[] back = new long[100];
            assertThat(file.readAtAll(0, Span.of(back)).count(LONG)).isEqualTo(90);
            assertThat(back).startsWith(values);
            file.setView(FileView.BYTES);
            file.readAt(2 * ((1L << 31) - 40), Span.of(back, 0, 18));
            assertThat(back).startsWith(LongStream.range(36, 54).toArray());
            assertThat(file.size()).isEqualTo(9 * ((1L << 31) - 40) + 144);
          }
        });
  }

  @Test
  void interruptsEndNoCall() {
    Jobs.run(
        1,
        world -> {
          Thread caller = Thread.currentThread();
          AtomicBoolean done = new AtomicBoolean();
          try (ParallelFile file = temporary(world, path, Map.of())) {
            caller.interrupt();
            file.write(Span.of(new byte[1]));
            file.sync();
            assertThat(Thread.interrupted()).isTrue();
            Thread pest =
                Thread.ofPlatform()
                    .start(
                        () -> {
                          while (!done.get()) {
                            caller.interrupt();
                            LockSupport.parkNanos(500_000);
                          }
                        });
            try {
              for (int round = 0; round < 100; round++) {
                file.setView(new FileView(0, INT, INT.resized(0, 4 + round % 2 * 4)));
                int[] values = IntStream.range(round, 50_000).toArray();
                int[] back = new int[values.length];
                file.write(Span.of(values));
                file.readAt(0, Span.of(back));
                assertArrayEquals(values, back);
              }
            } finally {
              done.set(true);
              while (pest.isAlive()) {
                Thread.onSpinWait();
              }
              Thread.interrupted();
            }
          }
        });
  }
}
