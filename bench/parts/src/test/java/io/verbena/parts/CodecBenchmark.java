package io.verbena.parts;

import io.verbena.Codec;
import io.verbena.ObjectType;
import io.verbena.objects.MessageMemory;
import io.verbena.objects.ObjectFormat;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Encodes a list of 1,000 records and decodes it. The time is for one record. */
public class CodecBenchmark extends Part {
  private static final int RECORDS = 1000;

  public enum Kind {
    NUMBERS,
    TEXT,
    OWN_CODEC
  }

  private sealed interface Item {}

  private record Particle(double x, double y, long id) implements Item {}

  private record Word(String text, long count) implements Item {}

  private static final class ParticleCodec implements Codec<Particle> {
    @Override
    public void write(Particle value, DataOutputStream output) throws IOException {
      output.writeDouble(value.x);
      output.writeDouble(value.y);
      output.writeLong(value.id);
    }

    @Override
    public Particle read(DataInputStream input) throws IOException {
      return new Particle(input.readDouble(), input.readDouble(), input.readLong());
    }
  }

  @Param public Kind kind;

  private ObjectFormat<List<Item>> format;
  private List<Item> original;
  private List<Item> copy;

  @Setup
  public void open() {
    format = ObjectFormat.of(new ObjectType<List<Item>>() {});
    if (kind == Kind.OWN_CODEC) {
      format = format.with(Particle.class, new ParticleCodec());
    }
    IntFunction<Item> item =
        kind == Kind.TEXT
            ? index -> new Word("word " + index, index)
            : index -> new Particle(index / 3.0, -index, index);
    original = IntStream.range(0, RECORDS).mapToObj(item).toList();
  }

  @Benchmark
  @OperationsPerInvocation(RECORDS)
  public void encodeAndDecode() {
    MemorySegment message = format.encode(original);
    copy = format.decode(message);
    MessageMemory.give(message);
  }

  @TearDown
  public void check() {
    require(original.equals(copy), "the list comes back");
  }
}
