package io.verbena.filetest;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.file.FileAccess;
import io.verbena.file.FileView;
import io.verbena.file.ParallelFile;
import io.verbena.file.Representation;
import io.verbena.file.Whence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random views, buffers, hints and forms of access, against a model that moves single bytes. */
class RandomViewTest {
  private static final int TRIALS = Boolean.getBoolean("thorough") ? 3000 : 60;
  private static final List<Datatype> ELEMENTS =
      List.of(Datatype.BYTE, Datatype.BOOLEAN, Datatype.CHAR, Datatype.INT, Datatype.DOUBLE);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "1, --transport, shm",
    "2, --transport, shm",
    "3, --transport, tcp",
    "4, --simulated-hosts, 2"
  })
  void filesMatchTheModel(int ranks, String setting, String value) {
    Jobs.run(
        ranks,
        Map.of(setting, value),
        world -> {
          try (ParallelFile file = Jobs.temporary(world, folder.resolve("data"), Map.of())) {
            for (int trial = 0; trial < TRIALS; trial++) {
              new Trial(world, file, 1_000_003L * trial + ranks).run();
            }
          }
        });
  }

  /** A rank's view, and so many items of a memory type from an element of that on. */
  private record Part(long displacement, ModelType view, long offset, ModelType item, int count) {
    long elements() {
      return (long) count * item.places().size();
    }
  }

  /** Every rank draws the same numbers, and so knows all parts. */
  private static final class Trial {
    private final Communicator world;
    private final ParallelFile file;
    private final String name;
    private final Random random;
    private final Random own;
    private final Datatype element;
    private final int width;
    private final Representation representation;
    private final List<Part> parts = new ArrayList<>();
    private final Part mine;

    Trial(Communicator world, ParallelFile file, long seed) {
      this.world = world;
      this.file = file;
      name = "seed " + seed + ", rank " + world.rank();
      random = new Random(seed);
      own = new Random(seed * 31 + world.rank());
      element = ELEMENTS.get(random.nextInt(ELEMENTS.size()));
      width = (int) element.size();
      representation = random.nextBoolean() ? Representation.NATIVE : Representation.EXTERNAL32;
      boolean covering = random.nextInt(3) == 0;
      long common = random.nextLong();
      for (int rank = 0; rank < world.size(); rank++) {
        parts.add(covering ? share(new Random(common), rank) : anyPart());
      }
      mine = parts.get(world.rank());
    }

    private Part share(Random same, int rank) {
      ModelType cell = ModelType.random(same, element, 0);
      ModelType view = cell.share(same, rank, world.size());
      return new Part(same.nextInt(20), view, 0, cell, view.places().size() * 2);
    }

    private Part anyPart() {
      ModelType view = ModelType.random(random, element, random.nextInt(4));
      ModelType item = ModelType.random(random, element, random.nextInt(3));
      int count = random.nextInt(2 + 600 / item.places().size());
      return new Part(random.nextInt(50), view, random.nextInt(60), item, count);
    }

    void run() throws IOException {
      int end = parts.stream().mapToInt(this::end).max().orElseThrow();
      byte[] expected = noise(random, random.nextInt(end + 50));
      world.barrier();
      if (world.rank() == 0) {
        Files.write(file.path(), expected);
      }
      file.setAtomic(random.nextInt(8) == 0);
      file.setView(
          new FileView(mine.displacement, element, mine.view.type(), representation), hints(end));

      // Where ranks overlap, they write the same bytes.
      byte[] wanted = noise(random, end);
      expected = Arrays.copyOf(expected, Math.max(end, expected.length));
      for (Part part : parts) {
        for (long at = 0; at < part.elements() * width; at++) {
          expected[inFile(part, at)] = wanted[inFile(part, at)];
        }
      }
      write(wanted);
      world.barrier();
      assertArrayEquals(expected, Files.readAllBytes(file.path()), name);

      int size = random.nextBoolean() ? expected.length : random.nextInt(expected.length + 1);
      file.resize(size);
      read(Arrays.copyOf(expected, size));
      checkPlaces(size);
    }

    private Map<String, String> hints(int end) {
      int least = 1 + end / 60;
      return Map.of(
          "cb_nodes", "" + (1 + random.nextInt(4)),
          "cb_buffer_size", "" + (least + random.nextInt(end + 1) / (1 + random.nextInt(9))),
          "striping_unit", "" + (random.nextBoolean() ? 0 : least + random.nextInt(end / 3 + 1)),
          "ind_wr_buffer_size", "" + (least + random.nextInt(end / 2 + 1)),
          "collective_buffering", random.nextBoolean() ? "true" : "automatic",
          "romio_ds_write", random.nextInt(5) == 0 ? "disable" : "automatic",
          "romio_ds_read", random.nextInt(5) == 0 ? "disable" : "automatic");
    }

    private void write(byte[] wanted) {
      byte[] memory = noise(own, memoryBytes());
      for (long at = 0; at < mine.elements() * width; at++) {
        memory[inMemory(at)] = wanted[inFile(mine, at)];
      }
      ModelBuffer buffer = buffer(memory);
      assertEquals(buffer.span().bytes(), access(buffer.span(), true).bytes(), name);
      assertArrayEquals(memory, buffer.contents().get(), name);
      buffer.release().run();
    }

    private void read(byte[] contents) {
      byte[] memory = noise(own, memoryBytes());
      ModelBuffer buffer = buffer(memory);
      long present =
          LongStream.range(0, mine.elements() * width)
              .takeWhile(at -> inFile(mine, at) < contents.length)
              .count();
      assertEquals(present, access(buffer.span(), false).bytes(), name);
      byte[] got = buffer.contents().get();
      long whole = present / width * width;
      for (long at = 0; at < whole; at++) {
        memory[inMemory(at)] = contents[inFile(mine, at)];
      }
      // An element that the end of the file cuts has no value.
      for (long at = whole; present > whole && at < whole + width; at++) {
        memory[inMemory(at)] = got[inMemory(at)];
      }
      assertArrayEquals(memory, got, name);
      buffer.release().run();
    }

    private void checkPlaces(int size) {
      if (!mine.view.places().isEmpty()) {
        assertEquals(inFile(mine, 0), file.byteOffset(mine.offset), name);
        long last = 0;
        while (mine.displacement + mine.view.place(last) * width < size) {
          last++;
        }
        file.seek(0, Whence.END);
        assertEquals(last, file.position(), name);
      }
    }

    private Status access(Span span, boolean writes) {
      boolean collective = random.nextInt(3) > 0;
      boolean atPointer = random.nextBoolean();
      file.seek(atPointer ? mine.offset : 7, Whence.START);
      Status status =
          switch (own.nextInt(collective ? 3 : 2)) {
            case 0 -> call(file, span, writes, collective, atPointer);
            case 1 -> call(file.async(), span, writes, collective, atPointer).await();
            default -> {
              var _ = call(file.begin(), span, writes, true, atPointer);
              yield file.end();
            }
          };
      assertEquals(atPointer ? mine.offset + mine.elements() : 7, file.position(), name);
      return status;
    }

    private <R> R call(FileAccess<R> on, Span span, boolean writes, boolean all, boolean pointer) {
      if (pointer) {
        return all
            ? (writes ? on.writeAll(span) : on.readAll(span))
            : (writes ? on.write(span) : on.read(span));
      }
      return all
          ? (writes ? on.writeAtAll(mine.offset, span) : on.readAtAll(mine.offset, span))
          : (writes ? on.writeAt(mine.offset, span) : on.readAt(mine.offset, span));
    }

    private ModelBuffer buffer(byte[] memory) {
      return ModelBuffer.random(own, world, element, mine.item.type(), mine.count, memory);
    }

    private int memoryBytes() {
      return (int) (mine.count * mine.item.extent() * width);
    }

    /** Where a byte of a part's data lies. */
    private int inFile(Part part, long at) {
      return (int)
          (part.displacement + part.view.place(part.offset + at / width) * width + at % width);
    }

    private int inMemory(long at) {
      long inElement =
          representation == Representation.NATIVE ? at % width : width - 1 - at % width;
      return (int) (mine.item.place(at / width) * width + inElement);
    }

    private int end(Part part) {
      return part.elements() == 0 ? 0 : inFile(part, part.elements() * width - 1) + 1;
    }

    private byte[] noise(Random source, int length) {
      byte[] bytes = new byte[length];
      source.nextBytes(bytes);
      for (int index = 0; element.equals(Datatype.BOOLEAN) && index < length; index++) {
        bytes[index] &= 1;
      }
      return bytes;
    }
  }
}
