package io.verbena.conformance;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.CHAR;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.FLOAT;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static io.verbena.Datatype.PACKED;
import static io.verbena.Datatype.SHORT;
import static io.verbena.conformance.Checks.expectStatus;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Span;
import io.verbena.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Datatypes in messages: partial receives, packing, and the types that match anything. */
final class DatatypeCases {
  private static final Datatype PARTICLE =
      Datatype.of(MemoryLayout.structLayout(JAVA_INT, MemoryLayout.paddingLayout(4), JAVA_DOUBLE));

  private DatatypeCases() {}

  @Case
  static void shortMessageFillsTheStartOfTheBuffer(
      Communicator world, Buffers buffers, Layout layout, Storage.Main main) {
    int turn = 0;
    for (int count : new int[] {0, 1, 4, 251, 5002, 75_001}) {
      for (int spare : new int[] {1, 80_000}) {
        Arrival arrival = Arrival.number(turn++);
        if (world.rank() == 0) {
          Region out = buffers.region(main.storage, INT, Layout.CONTIGUOUS, count);
          arrival.send(world, out.fill(turn).span(), 1, 1);
        } else {
          Region in = buffers.region(main.storage, INT, layout, count + spare);
          Status status = arrival.receive(world, in.span(), 0, 1);
          assertThat(status.count(INT)).isEqualTo(count);
          assertThat(status.elements(in.span().datatype())).isEqualTo(count);
          in.expectFirst(count, turn);
        }
      }
    }
  }

  @Case
  static void messageMayEndInsideAnItem(Communicator world) {
    if (world.rank() == 0) {
      world.send(Span.of(new int[] {1, 2, 3, 4, 5}), 1, 0);
      return;
    }
    Datatype pair = INT.vector(2, 1, 2);
    int[] buffer = new int[9];
    Status status = world.receive(Span.of(buffer, 0, pair, 3), 0, 0, new Status());
    assertThat(buffer).containsExactly(1, 0, 2, 3, 0, 4, 5, 0, 0);
    assertThat(status.count(pair)).isEqualTo(Status.UNDEFINED);
    assertThat(status.elements(pair)).isEqualTo(5);
    assertThat(status.count(INT)).isEqualTo(5);
    assertThat(status.elements(DOUBLE)).isEqualTo(Status.UNDEFINED);
  }

  /** Twelve bytes an item, so that chunks of a large message end inside elements. */
  @Case
  static void structsTravelWithoutTheirPadding(Communicator world, Arrival arrival) {
    for (int count : new int[] {1, 700, 50_001}) {
      try (Arena arena = world.openArena()) {
        MemorySegment particles = arena.allocate(16L * count, 8).fill((byte) world.rank());
        if (world.rank() == 0) {
          for (long i = 0; i < count; i++) {
            particles.set(JAVA_INT, 16 * i, (int) i);
            particles.set(JAVA_DOUBLE, 16 * i + 8, i + 0.5);
          }
          arrival.send(world, Span.of(particles, PARTICLE), 1, 0);
          continue;
        }
        Status status = arrival.receive(world, Span.of(particles, PARTICLE), 0, 0);
        assertThat(status.count(PARTICLE)).isEqualTo(count);
        assertThat(status.elements(PARTICLE)).isEqualTo(2L * count);
        assertThat(
                LongStream.range(0, count)
                    .filter(
                        i ->
                            particles.get(JAVA_INT, 16 * i) != i
                                || particles.get(JAVA_INT, 16 * i + 4) != 0x01010101
                                || particles.get(JAVA_DOUBLE, 16 * i + 8) != i + 0.5)
                    .findFirst())
            .isEmpty();
      }
    }
  }

  @Case
  static void differentTypesTransposeAMatrix(Communicator world) {
    for (int side : new int[] {3, 301}) {
      double[] matrix = new double[side * side];
      if (world.rank() == 0) {
        Arrays.setAll(matrix, i -> i);
        world.send(Span.of(matrix, 0, DOUBLE.contiguous(side), side), 1, 0);
      } else {
        world.receive(Span.of(matrix, 0, DOUBLE.vector(side, 1, side).resized(0, 8), side), 0, 0);
        double[] transposed = new double[matrix.length];
        Arrays.setAll(transposed, i -> i % side * side + Math.floorDiv(i, side));
        assertThat(Arrays.mismatch(matrix, transposed)).isEqualTo(-1);
      }
    }
  }

  @Case
  static void packedDataUnpacksAtThePeer(Communicator world, Buffers buffers, Storage.Main main) {
    for (int count : new int[] {0, 5, 30_000}) {
      Region shorts = buffers.region(main.storage, SHORT, Layout.STRIDED, count + 1);
      Region doubles = buffers.region(main.storage, DOUBLE, Layout.BLOCKS, count);
      int total = (int) (shorts.bytes() + doubles.bytes());
      Span packed = Span.of(new byte[total + 3], 3, PACKED, total);
      if (world.rank() == 0) {
        long position = world.pack(shorts.fill(1).span(), packed, 0);
        assertThat(position).isEqualTo(shorts.bytes());
        assertThat(world.pack(doubles.fill(2).span(), packed, position)).isEqualTo(total);
        world.send(packed, 1, 0);
      } else {
        world.receive(packed, 0, 0);
        assertThat(world.unpack(packed, shorts.bytes(), doubles.span())).isEqualTo(total);
        assertThat(world.unpack(packed, 0, shorts.span())).isEqualTo(shorts.bytes());
        shorts.expect(1);
        doubles.expect(2);
      }
    }
  }

  @Case
  static void bytesAndPackedMatchAnyElement(Communicator world, Buffers buffers) {
    int seed = 0;
    for (Datatype raw : List.of(BYTE, PACKED)) {
      for (Datatype element : List.of(CHAR, SHORT, INT, LONG, FLOAT, DOUBLE)) {
        for (int bytes : new int[] {24, 200_000}) {
          Region region =
              world.rank() == 0
                  ? buffers.region(Storage.UNALIGNED_BYTE_ARRAY, raw, Layout.BLOCKS, bytes)
                  : buffers.region(
                      Storage.ARRAY, element, Layout.CONTIGUOUS, bytes / (int) element.size());
          Arrival.number(seed).transfer(world, 0, region, seed++);
          Arrival.number(seed).transfer(world, 1, region, seed++);
        }
      }
    }
  }

  /** The last element gets only its first bytes. */
  @Case
  static void bytesMayEndInsideAnElement(Communicator world, Arrival arrival) {
    for (int bytes : new int[] {3, 13, 20_001, 300_005}) {
      if (world.rank() == 0) {
        arrival.send(world, Span.of(Payload.bytes(bytes, bytes)), 1, 0);
      } else {
        long[] buffer = new long[bytes / 8 + 2];
        assertThat(arrival.receive(world, Span.of(buffer), 0, 0).count(LONG))
            .isEqualTo(Status.UNDEFINED);
        byte[] expected = Arrays.copyOf(Payload.bytes(bytes, bytes), 8 * buffer.length);
        assertThat(MemorySegment.ofArray(buffer).mismatch(MemorySegment.ofArray(expected)))
            .isEqualTo(-1);
      }
    }
  }

  @Case
  static void emptyMessageMatchesAnyType(Communicator world) {
    int peer = 1 - world.rank();
    int[] buffer = {7};
    Status status = new Status();
    world.sendReceive(Span.of(new double[0]), peer, 0, Span.of(buffer), peer, 0, status);
    expectStatus(status, peer, 0, 0);
    assertThat(buffer).containsExactly(7);
  }
}
