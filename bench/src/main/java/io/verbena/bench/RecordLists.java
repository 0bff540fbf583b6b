package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.ObjectChannel;
import io.verbena.ObjectType;
import io.verbena.Span;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * An MPI program for two ranks. It times a list of small records from one rank's heap to the
 * other's, as an object and by Java serialization. Each rank's main thread runs it.
 */
public final class RecordLists {
  private static final int COUNT = 10_000;
  private static final double BATCH_SECONDS = 0.02;

  private record Particle(double x, double y, long id) implements Serializable {}

  private record Word(String text, long times) implements Serializable {}

  private interface Carrier {
    void send(List<?> list, int destination);

    List<?> receive(int source);
  }

  private RecordLists() {}

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          if (world.size() != 2 || args.length > 0) {
            throw new IllegalArgumentException("it takes 2 ranks and no arguments");
          }
          compare(world, "double, double, long", i -> new Particle(i, 0.5 * i, 7L * i));
          compare(world, "String, long", i -> new Word("word" + i, i));
        });
  }

  private static void compare(Communicator world, String components, IntFunction<Record> maker)
      throws IOException {
    double objects = time(world, new AsObject(world.objects(new ObjectType<List<?>>() {})), maker);
    double serialized = time(world, new Serialized(world), maker);
    if (world.rank() == 0) {
      System.out.printf(
          "%,d records of (%s), one way: %.0f us, by Java serialization %.0f us: %.1fx%n",
          COUNT, components, objects * 1e6, serialized * 1e6, serialized / objects);
    }
  }

  private static double time(Communicator world, Carrier carrier, IntFunction<Record> maker)
      throws IOException {
    Row label = new Row(Benchmark.ECHO, COUNT, BufferKind.ARRAY);
    return new Stopwatch(world, BATCH_SECONDS)
        .measure(label, new Bounce(world.rank(), carrier, maker))
        .seconds();
  }

  /** Each rank sends on the very list that it has decoded. */
  private static final class Bounce implements Exercise {
    private final int rank;
    private final Carrier carrier;
    private final IntFunction<Record> maker;
    private List<?> list = List.of();

    Bounce(int rank, Carrier carrier, IntFunction<Record> maker) {
      this.rank = rank;
      this.carrier = carrier;
      this.maker = maker;
    }

    private List<Record> listFor(int seed) {
      List<Record> records = new ArrayList<>(COUNT);
      for (int i = 0; i < COUNT; i++) {
        records.add(maker.apply(seed + i));
      }
      return records;
    }

    @Override
    public void prepare(int seed) {
      list = rank == 0 ? listFor(seed) : List.of();
    }

    @Override
    public void step() {
      if (rank == 0) {
        carrier.send(list, 1);
        list = carrier.receive(1);
      } else {
        list = carrier.receive(0);
        carrier.send(list, 0);
      }
    }

    @Override
    public void verify(int seed) {
      if (!list.equals(listFor(seed))) {
        throw new IllegalStateException("rank " + rank + " has a wrong list");
      }
    }

    @Override
    public int operations() {
      return 2;
    }
  }

  private record AsObject(ObjectChannel<List<?>> channel) implements Carrier {
    @Override
    public void send(List<?> list, int destination) {
      channel.send(list, destination, 0);
    }

    @Override
    public List<?> receive(int source) {
      return channel.receive(source, 0);
    }
  }

  /** At its best: its buffers are kept, and the bytes are sent from where they were written. */
  private static final class Serialized extends ByteArrayOutputStream implements Carrier {
    private final Communicator world;
    private final byte[] received = new byte[1 << 20];

    Serialized(Communicator world) {
      this.world = world;
    }

    @Override
    public void send(List<?> list, int destination) {
      reset();
      try (ObjectOutputStream stream = new ObjectOutputStream(this)) {
        stream.writeObject(list);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      world.send(Span.of(buf, 0, count), destination, 0);
    }

    @Override
    public List<?> receive(int source) {
      world.receive(Span.of(received), source, 0);
      try (ObjectInputStream stream = new ObjectInputStream(new ByteArrayInputStream(received))) {
        return (List<?>) stream.readObject();
      } catch (IOException | ClassNotFoundException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
