package io.verbena.conformance;

import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.INT;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Request;
import io.verbena.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Every kind of buffer, on each side of a message. */
final class BufferCases {
  private BufferCases() {}

  /** Rank 0 has the kind under test, and its partner varies. */
  @Case
  static void holdsEveryElement(Communicator world, Buffers buffers, Storage storage) {
    Random random = new Random(storage.name().hashCode());
    int seed = 0;
    for (Datatype element : Effort.sample(Buffers.ELEMENTS)) {
      int size = (int) element.size();
      Storage partner = Storage.Main.number(random.nextInt(3));
      Slab slab =
          buffers.slab(
              world.rank() == 0 ? storage : partner,
              element,
              Layout.MAX_SPREAD * Sizes.FEW.getLast() / size);
      for (int bytes : Sizes.FEW) {
        for (Layout own :
            List.of(Layout.CONTIGUOUS, Cycle.pick(Layout.values(), random.nextInt(1, 5)))) {
          Layout other = random.nextBoolean() ? Layout.CONTIGUOUS : Layout.BLOCKS;
          Region region = slab.region(world.rank() == 0 ? own : other, bytes / size);
          Arrival.number(random.nextInt(3)).transfer(world, 0, region, seed++);
          if (storage.isWritable()) {
            Arrival.number(random.nextInt(3)).transfer(world, 1, region, seed++);
          }
        }
      }
    }
  }

  @Case
  static void everyKindReachesEveryKind(Communicator world, Buffers buffers) {
    Map<Storage, Slab> slabs = new EnumMap<>(Storage.class);
    for (Storage storage : Storage.values()) {
      slabs.put(storage, buffers.slab(storage, INT, 70_001));
    }
    List<Storage> ownOfEachPair = new ArrayList<>();
    for (Storage from : Storage.values()) {
      Storage.WRITABLE.forEach(to -> ownOfEachPair.add(world.rank() == 0 ? from : to));
    }
    int seed = 0;
    for (Storage own : Effort.sample(ownOfEachPair)) {
      for (int count : new int[] {3, 501, 9001, 70_001}) {
        Region region = slabs.get(own).region(Layout.CONTIGUOUS, count);
        Arrival.number(seed).transfer(world, 0, region, seed++);
      }
    }
  }

  @Case
  static void everyKindWorksInRequests(Communicator world, Buffers buffers, Start start) {
    int peer = 1 - world.rank();
    List<Request> requests = new ArrayList<>();
    List<Region> received = new ArrayList<>();
    for (Storage storage : Storage.values()) {
      for (int count : new int[] {5, 40_001}) {
        int tag = received.size();
        Storage writable = storage.isWritable() ? storage : Storage.ARRAY;
        Region in = buffers.region(writable, DOUBLE, Layout.CONTIGUOUS, count);
        Region out = buffers.region(storage, DOUBLE, Layout.CONTIGUOUS, count);
        out.fill(2 * tag + peer);
        requests.add(start.of(world, calls -> calls.send(out.span(), peer, tag)));
        requests.add(start.of(world, calls -> calls.receive(in.span(), peer, tag)));
        received.add(in);
      }
    }
    Request.waitAll(requests);
    for (int tag = 0; tag < received.size(); tag++) {
      received.get(tag).expect(2 * tag + world.rank());
    }
  }

  @Case
  static void arraysTakeOffsetsAndCounts(Communicator world) {
    if (world.rank() == 0) {
      world.send(Span.of(new byte[] {1, 2, 3, 4}, 1, 2), 1, 0);
      world.send(Span.of(new boolean[] {false, true, false, true}, 1, 2), 1, 0);
      world.send(Span.of(new char[] {1, 2, 3, 4}, 1, 2), 1, 0);
      world.send(Span.of(new short[] {1, 2, 3, 4}, 1, 2), 1, 0);
      world.send(Span.of(new int[] {1, 2, 3, 4}, 1, 2), 1, 0);
      world.send(Span.of(new long[] {1, 2, 3, 4}, 1, 2), 1, 0);
      world.send(Span.of(new float[] {1, 2, 3, 4}, 1, 2), 1, 0);
      world.send(Span.of(new double[] {1, 2, 3, 4}, 1, 2), 1, 0);
      return;
    }
    byte[] bytes = new byte[5];
    boolean[] booleans = {false, false, false, true, true};
    char[] chars = new char[5];
    short[] shorts = new short[5];
    int[] ints = new int[5];
    long[] longs = new long[5];
    float[] floats = new float[5];
    double[] doubles = new double[5];
    Request.waitAll(
        world.async().receive(Span.of(bytes, 2, 2), 0, 0),
        world.async().receive(Span.of(booleans, 2, 2), 0, 0),
        world.async().receive(Span.of(chars, 2, 2), 0, 0),
        world.async().receive(Span.of(shorts, 2, 2), 0, 0),
        world.async().receive(Span.of(ints, 2, 2), 0, 0),
        world.async().receive(Span.of(longs, 2, 2), 0, 0),
        world.async().receive(Span.of(floats, 2, 2), 0, 0),
        world.async().receive(Span.of(doubles, 2, 2), 0, 0));
    assertThat(bytes).containsExactly(0, 0, 2, 3, 0);
    assertThat(booleans).containsExactly(false, false, true, false, true);
    assertThat(chars).isEqualTo(new char[] {0, 0, 2, 3, 0});
    assertThat(shorts).isEqualTo(new short[] {0, 0, 2, 3, 0});
    assertThat(ints).containsExactly(0, 0, 2, 3, 0);
    assertThat(longs).containsExactly(0, 0, 2, 3, 0);
    assertThat(floats).containsExactly(0, 0, 2, 3, 0);
    assertThat(doubles).containsExactly(0, 0, 2, 3, 0);
  }

  @Case
  static void nioBuffersRunFromPositionToLimitAndStayThere(Communicator world) {
    int[] array = world.rank() == 0 ? new int[] {1, 2, 3, 4, 5} : new int[5];
    IntBuffer buffer = IntBuffer.wrap(array, 1 + world.rank(), 2);
    if (world.rank() == 0) {
      world.send(Span.of(buffer), 1, 0);
    } else {
      world.receive(Span.of(buffer), 0, 0);
      assertThat(array).containsExactly(0, 0, 2, 3, 0);
    }
    assertThat(buffer.position()).isEqualTo(1 + world.rank());
    assertThat(buffer.remaining()).isEqualTo(2);
  }

  /** The collector must neither free the sender's memory nor move the receiver's unnoticed. */
  @Case
  static void buffersInFlightSurviveGarbageCollection(Communicator world) {
    if (world.rank() == 0) {
      world.async().send(Span.of(automaticCopy(Payload.bytes(1, Sizes.LARGE))), 1, 1);
      System.gc();
      world.barrier();
      world.send(Span.of(Payload.bytes(2, 100_000)), 1, 2);
    } else {
      byte[] moved = new byte[100_000];
      Request request = world.async().receive(Span.of(moved), 0, 2);
      System.gc();
      world.barrier();
      byte[] buffer = new byte[Sizes.LARGE];
      world.receive(Span.of(buffer), 0, 1);
      Payload.expect(buffer, 1, buffer.length);
      request.await();
      Payload.expect(moved, 2, moved.length);
    }
  }

  private static MemorySegment automaticCopy(byte[] bytes) {
    return Arena.ofAuto().allocateFrom(JAVA_BYTE, bytes);
  }
}
