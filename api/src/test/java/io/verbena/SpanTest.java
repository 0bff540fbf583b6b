package io.verbena;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.INT;
import static io.verbena.ErrorKind.BUFFER;
import static io.verbena.ErrorKind.COUNT;
import static io.verbena.ErrorKind.TYPE;
import static io.verbena.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpanTest {
  private static final ByteOrder FOREIGN =
      ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
          ? ByteOrder.LITTLE_ENDIAN
          : ByteOrder.BIG_ENDIAN;

  @Test
  void arraysGiveTheirOwnElement() {
    assertThat(
            Stream.of(
                    Span.of(new byte[3]),
                    Span.of(new boolean[3]),
                    Span.of(new char[3]),
                    Span.of(new short[3]),
                    Span.of(new int[3]),
                    Span.of(new long[3]),
                    Span.of(new float[3]),
                    Span.of(new double[9], 6, 3),
                    Span.empty())
                .map(span -> span + " " + span.bytes() + " " + span.fingerprint()))
        .containsExactly(
            "3 BYTE 3 1",
            "3 BOOLEAN 3 2",
            "3 CHAR 6 4",
            "3 SHORT 6 8",
            "3 INT 12 16",
            "3 LONG 24 32",
            "3 FLOAT 12 64",
            "3 DOUBLE 24 128",
            "0 BYTE 0 1");
  }

  @Test
  void boundsAreChecked() {
    int[] ten = new int[10];
    assertThat(Span.of(ten, 10, 0).bytes()).isZero();
    assertRefused(() -> Span.of(ten, 6, 5), BUFFER, "5 INT at offset 6", "6 to 10", "10 INT");
    assertRefused(() -> Span.of(ten, 11, 0), BUFFER, "offset 11");
    assertRefused(() -> Span.of(ten, -1, 1), BUFFER, "offset -1");
    assertRefused(() -> Span.of(ten, 0, -1), COUNT, "-1");
    assertRefused(() -> Span.of(ten, 1, Long.MAX_VALUE), COUNT, "overflows");
    assertRefused(() -> Span.of(ten, 0, INT.vector(3, 1, 5), 1), BUFFER, "0 to 10");
    assertRefused(() -> Span.of(ten, 3, INT.vector(3, 1, -2), 1), BUFFER, "-1 to 3");
    assertRefused(() -> Span.of(ten, 0, INT.resized(0, 1L << 62), 5), COUNT, "overflows");
    assertRefused(() -> Span.of(ten, 0, INT.resized(0, 0), 1L << 62), COUNT, "overflows");
    assertRefused(() -> Span.of(MemorySegment.ofArray(ten), 37, INT, 1), BUFFER, "40 BYTE");
    assertRefused(() -> Span.of(IntBuffer.wrap(ten, 2, 3), INT, 4), BUFFER, "holds 3 INT");
  }

  @Test
  void typedStorageHoldsOnlyItsOwnElements() {
    double[] doubles = new double[8];
    assertRefused(() -> Span.of(doubles, 0, INT, 1), TYPE, "double[] cannot hold INT");
    assertRefused(() -> Span.of(doubles, 0, Datatype.DOUBLE_INT, 1), TYPE, "DOUBLE_INT");
    assertRefused(() -> Span.of(new boolean[1], 0, BYTE, 1), TYPE, "boolean[]");
    assertRefused(() -> Span.of(DoubleBuffer.wrap(doubles), INT), TYPE, "buffer of DOUBLE");
    assertRefused(() -> Span.of(doubles, 0, DOUBLE.byteVector(2, 1, 12), 1), TYPE, "across");
    assertRefused(() -> Span.of(doubles, 0, DOUBLE.resized(0, 12), 2), TYPE, "across");
    assertThat(Span.of(doubles, 0, Datatype.DOUBLE_COMPLEX, 4).bytes()).isEqualTo(64);
    assertThat(Span.of(new byte[16], 3, Datatype.DOUBLE_INT, 1).bytes()).isEqualTo(12);
    assertThat(Span.of(MemorySegment.ofArray(doubles), INT).count()).isEqualTo(16);
  }

  @Test
  void aForeignByteOrderHoldsOnlyBytes() {
    ByteBuffer buffer = ByteBuffer.allocate(8).order(FOREIGN);
    assertThat(Span.of(buffer).count()).isEqualTo(8);
    assertRefused(() -> Span.of(buffer, INT), TYPE, FOREIGN.toString(), "nativeOrder()");
    assertRefused(() -> Span.of(buffer.asIntBuffer()), TYPE, FOREIGN.toString());
  }

  @Test
  void buffersSpanFromPositionToLimitAndDoNotMove() {
    ByteBuffer bytes = ByteBuffer.allocateDirect(64).order(ByteOrder.nativeOrder());
    IntBuffer ints = bytes.asIntBuffer().position(2).limit(7);
    Span span = Span.of(ints);
    assertThat(span).hasToString("5 INT");
    assertThat(span.contiguousAddress()).isEqualTo(MemorySegment.ofBuffer(bytes).address() + 8);
    assertThat(ints.position()).isEqualTo(2);
    assertRefused(() -> Span.of(CharBuffer.wrap("text")), BUFFER, "toCharArray()");
  }

  @Test
  void asManyAsFitNeedsNoPaddingAfterTheLast() {
    MemorySegment memory = MemorySegment.ofArray(new byte[44]);
    assertThat(Span.of(memory, Datatype.DOUBLE_INT).count()).isEqualTo(3);
    assertThat(Span.of(memory, DOUBLE.contiguous(6)).count()).isZero();
    assertRefused(() -> Span.of(memory, INT.resized(0, 0)), COUNT, "extent 0");
  }

  @Test
  void onlyScopesThatCanCloseAreReported() {
    try (Arena confined = Arena.ofConfined();
        Arena shared = Arena.ofShared()) {
      assertThat(Span.of(confined.allocate(8)).closeableScope()).isEqualTo(confined.scope());
      assertThat(Span.of(shared.allocate(8).asByteBuffer()).closeableScope())
          .isEqualTo(shared.scope());
    }
    assertThat(Span.of(Arena.global().allocate(8)).closeableScope()).isNull();
    assertThat(Span.of(Arena.ofAuto().allocate(8)).closeableScope()).isNull();
    assertThat(Span.of(ByteBuffer.allocateDirect(8)).closeableScope()).isNull();
    assertThat(Span.of(ByteBuffer.allocate(8)).closeableScope()).isNull();
  }

  @Test
  void onlyNativeContiguousDataHasAnAddress() {
    MemorySegment memory = Arena.ofAuto().allocate(64);
    Span shifted = Span.of(memory, 4, INT.blockIndexed(2, new long[] {3}), 2);
    assertThat(shifted.contiguousAddress()).isEqualTo(memory.address() + 16);
    assertThat(shifted.nativeSegment()).isSameAs(memory);
    assertThat(Span.of(memory, INT.vector(2, 1, 2), 1).contiguousAddress()).isZero();
    assertThat(Span.of(new int[4], 1, 2).contiguousAddress()).isZero();
    assertThat(Span.of(MemorySegment.ofArray(new int[4]).asReadOnly()).nativeSegment()).isNull();
  }

  @Test
  void readOnlyAndOverlappingSpansAreNoTargets() {
    int[] ints = new int[100];
    assertThat(Span.of(IntBuffer.wrap(ints).asReadOnlyBuffer()).isWritableTarget()).isFalse();
    assertThat(Span.of(ints, 0, INT.vector(3, 2, 1), 1).isWritableTarget()).isFalse();
    assertThat(Span.of(ints, 0, INT.resized(0, 0), 2).isWritableTarget()).isFalse();
    assertThat(Span.of(ints, 0, INT.blockIndexed(2, new long[] {0, 1, 50}), 1).isWritableTarget())
        .isFalse();
    assertThat(Span.of(ints, 0, INT.vector(10, 1, 10).resized(0, 4), 10).isWritableTarget())
        .isTrue();
  }

  @Test
  void overlapIsReportedOnlyWhenCertain() {
    int[] ints = new int[10];
    Span front = Span.of(ints, 0, 5);
    assertThat(front.overlaps(Span.of(ints, 4, 5))).isTrue();
    assertThat(front.overlaps(Span.of(IntBuffer.wrap(ints, 4, 1)))).isTrue();
    assertThat(front.overlaps(Span.of(ints, 5, 5))).isFalse();
    assertThat(front.overlaps(Span.of(ints, 2, 0))).isFalse();
    assertThat(front.overlaps(Span.of(new int[10]))).isFalse();
    assertThat(Span.of(ints, 1, 1).overlaps(Span.of(ints, 0, INT.vector(2, 1, 2), 1))).isFalse();
    MemorySegment memory = Arena.ofAuto().allocate(16);
    assertThat(Span.of(memory).overlaps(Span.of(memory.asSlice(15)))).isTrue();
    assertThat(Span.of(memory.asSlice(0, 8)).overlaps(Span.of(memory.asSlice(8)))).isFalse();
  }
}
