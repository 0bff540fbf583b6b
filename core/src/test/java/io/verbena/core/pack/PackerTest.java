package io.verbena.core.pack;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.Span;
import io.verbena.core.pack.StorageKind.Stored;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PackerTest {
  private static final int GUARD = 16;

  @AutoClose private final Arena arena = Arena.ofConfined();

  private record Piece(int position, int bytes) {}

  @ParameterizedTest
  @EnumSource
  void randomTypesMoveAsTheirTypeMapsSay(StorageKind kind) {
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(31L * seed + kind.name().hashCode());
      NaiveType item = new RandomTypes(random, kind.element).next(seed % 5);
      boolean many = item.length() < 30 && Math.abs(item.extent()) < 2000 && random.nextBoolean();
      check(kind, item, many ? random.nextInt(300) : random.nextInt(4), random);
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyShortRunLengthMovesInEveryKindOfLoop(StorageKind kind) {
    Random random = new Random(1);
    NaiveType leaf =
        new RandomTypes(random, kind.element == null ? Element.BYTE : kind.element).first();
    long unit = leaf.extent();
    for (int length = 1; length <= 70; length++) {
      Datatype run = leaf.datatype().contiguous(length);
      long stride = (length + 1) * unit;
      NaiveType item = new NaiveType(run.resized(0, stride)).add(0, length, leaf).mark(0, stride);
      check(kind, item, 1, random);
      check(kind, item, 20, random);
      long[] places = {0, 5 * stride, 2 * stride};
      NaiveType scattered = new NaiveType(run.byteBlockIndexed(1, places));
      for (long place : places) {
        scattered.add(place, length, leaf);
      }
      check(kind, scattered, 1, random);
      check(kind, scattered, 6, random);
    }
  }

  @ParameterizedTest
  @EnumSource
  void longLoopsOfSingleElementsMoveInBothDirections(StorageKind kind) {
    Random random = new Random(2);
    NaiveType leaf =
        new RandomTypes(random, kind.element == null ? Element.LONG : kind.element).first();
    for (int count = 1020; count < 1030; count++) {
      long stride = leaf.extent() * (count % 3 == 0 ? -2 : 4);
      NaiveType item =
          new NaiveType(leaf.datatype().resized(0, stride)).add(0, 1, leaf).mark(0, stride);
      check(kind, item, count, random);
    }
  }

  private static void check(StorageKind kind, NaiveType item, int count, Random random) {
    NaiveType all = new NaiveType(null).add(0, count, item);
    long[] places = all.bytes();
    int offset = (int) (Math.max(0, -all.trueLowerBound()) + GUARD) & -8;
    byte[] memory = noise(kind, (offset + Math.max(0, all.trueUpperBound()) + GUARD) & -8, random);
    Stored stored = kind.store(memory, offset, item.datatype(), count);
    Span span = stored.span();
    String context = count + " " + item.datatype();
    assertThat(span.bytes()).as(context).isEqualTo(places.length);

    boolean disjoint = Arrays.stream(places).distinct().count() == places.length;
    try (Arena arena = Arena.ofConfined()) {
      for (Piece piece : pieces(places.length, random)) {
        byte[] packed = noise(kind, piece.bytes + 2 * GUARD, random);
        MemorySegment wire = arena.allocateFrom(JAVA_BYTE, packed);
        Packer.pack(span, piece.position, wire.address() + GUARD, piece.bytes);
        for (int at = 0; at < piece.bytes; at++) {
          packed[GUARD + at] = memory[offset + (int) places[piece.position + at]];
        }
        assertSame(wire.toArray(JAVA_BYTE), packed, "pack " + piece + " of " + context);

        if (disjoint && !span.isReadOnly()) {
          byte[] fresh = noise(kind, piece.bytes, random);
          long address = arena.allocateFrom(JAVA_BYTE, fresh).address();
          Packer.unpack(span, piece.position, address, piece.bytes);
          for (int at = 0; at < piece.bytes; at++) {
            memory[offset + (int) places[piece.position + at]] = fresh[at];
          }
        }
        assertSame(stored.contents().get(), memory, "unpack " + piece + " of " + context);
      }
    }
  }

  private static void assertSame(byte[] actual, byte[] expected, String context) {
    assertThat(Arrays.mismatch(actual, expected)).as("wrong byte: %s", context).isEqualTo(-1);
  }

  /** The whole, a few bytes anywhere, and a random partition, all in random order. */
  private static List<Piece> pieces(int size, Random random) {
    List<Piece> pieces = new ArrayList<>(List.of(new Piece(0, size)));
    int anywhere = random.nextInt(size + 1);
    pieces.add(new Piece(anywhere, Math.min(size - anywhere, random.nextInt(20))));
    for (int position = 0; position < size; position += pieces.getLast().bytes) {
      pieces.add(new Piece(position, Math.min(size - position, random.nextInt(size / 2 + 2))));
    }
    Collections.shuffle(pieces, random);
    return pieces;
  }

  private static byte[] noise(StorageKind kind, long size, Random random) {
    byte[] bytes = new byte[(int) size];
    random.nextBytes(bytes);
    for (int at = 0; kind == StorageKind.BOOLEANS && at < size; at++) {
      bytes[at] &= 1;
    }
    return bytes;
  }

  @Test
  void anyNonzeroByteUnpacksAsTrue() {
    boolean[] flags = {false, true, false, false, false, true};
    byte[] packed = {2, 0, -128, 1, -1, 0};
    Packer.unpack(Span.of(flags), 0, arena.allocateFrom(JAVA_BYTE, packed).address(), 6);
    assertThat(flags).containsExactly(true, false, true, true, true, false);
  }

  @Test
  void aRangeOutsideTheSpanIsRefused() {
    Span span = Span.of(arena.allocate(64), Datatype.INT, 2);
    long address = arena.allocate(64).address();
    assertThatThrownBy(() -> Packer.pack(span, 1, address, 8))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> Packer.unpack(span, -1, address, 4))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void anotherThreadMayPackAConfinedSegment() {
    Span span = Span.of(arena.allocateFrom(JAVA_LONG, 1, 2, 3), Datatype.LONG.vector(2, 1, 2), 1);
    MemorySegment wire = arena.allocate(JAVA_LONG, 2);
    CompletableFuture.runAsync(() -> Packer.pack(span, 0, wire.address(), 16)).join();
    assertThat(wire.toArray(JAVA_LONG)).containsExactly(1, 3);
  }

  @Test
  void positionsBeyondFourBillionItemsAreFoundWithoutWalking() {
    Datatype endless = Datatype.LONG.vector(3, 1, 2).byteVector(1L << 50, 1, 0);
    Span span = Span.of(new long[] {1, 0, 2, 0, 3}, 0, endless, 1);
    MemorySegment wire = arena.allocate(JAVA_LONG, 4);
    Packer.pack(span, span.bytes() - 32, wire.address(), 32);
    assertThat(wire.toArray(JAVA_LONG)).containsExactly(3, 1, 2, 3);
  }

  @Test
  void aMillionIrregularBlocksMove() {
    int blocks = 1_000_000;
    long[] places = LongStream.range(0, blocks).map(block -> block * 7919 % blocks).toArray();
    long[] values = LongStream.range(0, blocks).toArray();
    Span span = Span.of(values, 0, Datatype.LONG.blockIndexed(1, places), 1);
    MemorySegment wire = arena.allocate(JAVA_LONG, blocks);
    for (long position = 0; position < span.bytes(); position += 100) {
      Packer.pack(span, position, wire.address() + position, 100);
    }
    assertThat(Arrays.mismatch(wire.toArray(JAVA_LONG), places)).isEqualTo(-1);
  }

  @Test
  void theDeepestTypeMoves() {
    Datatype type = Datatype.LONG;
    for (int depth = 1; depth < Datatype.MAX_DEPTH; depth++) {
      Datatype[] members = {type, Datatype.LONG};
      type = Datatype.struct(new long[] {1, 1}, new long[] {0, 16L * depth + 8}, members);
    }
    long[] values = LongStream.range(0, 2 * Datatype.MAX_DEPTH).toArray();
    MemorySegment wire = arena.allocate(type.size());
    Packer.pack(Span.of(values, 0, type, 1), 0, wire.address(), type.size());
    assertThat(wire.toArray(JAVA_LONG)).startsWith(0, 3, 5).endsWith(values.length - 1);
  }

  @Test
  void nothingIsAllocatedForAnyKindOfStorage() {
    List<Span> spans = new ArrayList<>();
    for (StorageKind kind : StorageKind.values()) {
      Element element = kind.element == null ? Element.SHORT : kind.element;
      Datatype leaf = new RandomTypes(new Random(0), element).first().datatype();
      Datatype irregular = leaf.indexed(new long[] {1, 40, 3}, new long[] {0, 2, 50});
      for (Datatype type : List.of(leaf, leaf.vector(5, 1, 2), irregular)) {
        spans.add(kind.store(new byte[32768], 8, type, 50).span());
      }
    }
    Span[] all = spans.toArray(Span[]::new);
    long address = arena.allocate(32768).address();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    // Linking and compiling allocate now and then, but garbage from a copy would be in every round.
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 300; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (Span span : all) {
        Packer.pack(span, 1, address, span.bytes() - 2);
        if (!span.isReadOnly()) {
          Packer.unpack(span, 1, address, span.bytes() - 2);
        }
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).isZero();
  }
}
