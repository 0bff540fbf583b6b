package io.verbena.bench;

import io.verbena.Communicator;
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
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A list of small records, from one rank's heap to the other's. Each rank sends on the very list
 * that it has decoded. The time is one way.
 */
final class RecordEcho extends PairExercise {
  /** What the components of either record hold. */
  static final int RECORD_BYTES = 24;

  record Particle(double x, double y, long id) implements Serializable {
    static Particle of(int number) {
      return new Particle(number, 0.5 * number, 7L * number);
    }
  }

  record Word(String text, long times) implements Serializable {
    static Word of(int number) {
      return new Word(HexFormat.of().toHexDigits((long) number), number);
    }
  }

  private interface Carrier {
    void send(List<?> list, int destination);

    List<?> receive(int source);
  }

  private final Row row;
  private final Carrier carrier;
  private final IntFunction<Record> maker;
  private List<?> list = List.of();

  private RecordEcho(Workbench bench, Carrier carrier, IntFunction<Record> maker) {
    super(bench);
    row = bench.row();
    this.carrier = carrier;
    this.maker = maker;
  }

  static RecordEcho asObject(Workbench bench, IntFunction<Record> maker) {
    ObjectChannel<List<?>> channel = bench.world().objects(new ObjectType<List<?>>() {});
    return new RecordEcho(bench, new AsObject(channel), maker);
  }

  static RecordEcho serialized(Workbench bench, IntFunction<Record> maker) {
    return new RecordEcho(bench, new Serialized(bench.world(), bench.row().bytes()), maker);
  }

  private List<Record> listFor(int seed) {
    int count = (int) (row.bytes() / RECORD_BYTES);
    List<Record> records = new ArrayList<>(count);
    for (int index = 0; index < count; index++) {
      records.add(maker.apply(seed + index));
    }
    return records;
  }

  @Override
  public void prepare(int seed) {
    list = leads ? listFor(seed) : List.of();
  }

  @Override
  public void step() {
    if (leads) {
      carrier.send(list, peer);
      list = carrier.receive(peer);
    } else {
      list = carrier.receive(peer);
      carrier.send(list, peer);
    }
  }

  @Override
  public void verify(int seed) {
    if (!list.equals(listFor(seed))) {
      throw row.wrongData("in the list");
    }
  }

  @Override
  public int operations() {
    return 2;
  }

  private record AsObject(ObjectChannel<List<?>> channel) implements Carrier {
    @Override
    public void send(List<?> list, int destination) {
      channel.send(list, destination, DATA);
    }

    @Override
    public List<?> receive(int source) {
      return channel.receive(source, DATA);
    }
  }

  /** At its best: its buffers are kept, and the bytes are sent from where they were written. */
  private static final class Serialized extends ByteArrayOutputStream implements Carrier {
    private static final int ROOM_FOR_CLASSES = 1024;

    private final Communicator world;
    private final byte[] received;

    Serialized(Communicator world, long payload) {
      this.world = world;
      received = new byte[(int) (2 * payload + ROOM_FOR_CLASSES)];
    }

    @Override
    public void send(List<?> list, int destination) {
      reset();
      try (ObjectOutputStream stream = new ObjectOutputStream(this)) {
        stream.writeObject(list);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      world.send(Span.of(buf, 0, count), destination, DATA);
    }

    @Override
    public List<?> receive(int source) {
      world.receive(Span.of(received), source, DATA);
      try (ObjectInputStream stream = new ObjectInputStream(new ByteArrayInputStream(received))) {
        return (List<?>) stream.readObject();
      } catch (IOException | ClassNotFoundException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
