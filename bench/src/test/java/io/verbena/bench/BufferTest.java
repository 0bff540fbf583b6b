package io.verbena.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BufferTest {
  static List<Buffer> buffers() {
    return List.of(
        new Buffer.OffHeap(row(139), Arena.ofAuto().allocate(139)),
        new Buffer.Doubles(row(136), new double[1 + 17]),
        new Buffer.Bytes(row(139), new byte[8 + 139]));
  }

  @ParameterizedTest
  @MethodSource("buffers")
  void findsAnyCorruptedByte(Buffer buffer) {
    for (long offset = 0; offset < buffer.memory.byteSize(); offset++) {
      buffer.fill(7);
      buffer.check(7);
      corrupt(buffer, offset);
      assertThatThrownBy(() -> buffer.check(7)).hasMessageContaining("wrong data at byte");
    }
  }

  @ParameterizedTest
  @MethodSource("buffers")
  void findsAnyStaleCacheLine(Buffer buffer) {
    for (long offset = 0; offset < buffer.memory.byteSize(); offset += 64) {
      buffer.stamp(7);
      assertThat(buffer.hasStamp(7)).isTrue();
      corrupt(buffer, offset);
      assertThat(buffer.hasStamp(7)).isFalse();
    }
  }

  private static Row row(long bytes) {
    return new Row(
        Catalogue.named("latency"),
        bytes,
        BufferKind.ARRAY,
        new Variant(Api.VERBENA, 0, 0, 0, 8, true));
  }

  private static void corrupt(Buffer buffer, long offset) {
    buffer.memory.set(JAVA_BYTE, offset, (byte) (buffer.memory.get(JAVA_BYTE, offset) ^ 1));
  }
}
