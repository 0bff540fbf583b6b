package io.verbena.parts;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import io.verbena.Datatype;
import io.verbena.Span;
import io.verbena.core.pack.Packer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Packs 16 KiB of doubles, which is one fragment, and unpacks them into a second buffer. */
public class PackingBenchmark extends Part {
  private static final int DOUBLES = 2048;

  public enum Layout {
    CONTIGUOUS(DOUBLES, DOUBLES),
    EVERY_FOURTH(1, 4),
    BLOCKS_OF_EIGHT(8, 16);

    private final int block;
    private final int stride;

    Layout(int block, int stride) {
      this.block = block;
      this.stride = stride;
    }
  }

  public enum Storage {
    ARRAY,
    NATIVE
  }

  @Param public Layout layout;
  @Param public Storage storage;

  private final MemorySegment packed = Arena.ofAuto().allocate(JAVA_DOUBLE, DOUBLES);
  private MemorySegment target;
  private Span from;
  private Span to;

  @Setup
  public void open() {
    int blocks = DOUBLES / layout.block;
    Datatype type = Datatype.DOUBLE.vector(blocks, layout.block, layout.stride);
    double[] numbers = IntStream.range(0, blocks * layout.stride).asDoubleStream().toArray();
    if (storage == Storage.ARRAY) {
      double[] zeros = new double[numbers.length];
      target = MemorySegment.ofArray(zeros);
      from = Span.of(numbers, 0, type, 1);
      to = Span.of(zeros, 0, type, 1);
    } else {
      target = Arena.ofAuto().allocate(JAVA_DOUBLE, numbers.length);
      from = Span.of(Arena.ofAuto().allocateFrom(JAVA_DOUBLE, numbers), type, 1);
      to = Span.of(target, type, 1);
    }
  }

  @Benchmark
  public void packAndUnpack() {
    Packer.pack(from, 0, packed.address(), packed.byteSize());
    Packer.unpack(to, 0, packed.address(), packed.byteSize());
  }

  @TearDown
  public void check() {
    double[] found = target.toArray(JAVA_DOUBLE);
    for (int index = 0; index < found.length; index++) {
      int expected = index % layout.stride < layout.block ? index : 0;
      require(found[index] == expected, "the blocks arrive, and the gaps stay");
    }
  }
}
