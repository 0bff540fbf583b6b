package io.verbena.core.pack;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Datatype;
import io.verbena.Span;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Offsets that do not fit an int. A sparse file gives them without the memory. */
class HugeSpanTest {
  private static final long FAR = 1L << 32;

  @AutoClose private final Arena arena = Arena.ofConfined();

  @Test
  void aMappedFileIsReachedBeyondFourGibibytes(@TempDir Path folder) throws IOException {
    try (FileChannel file =
            FileChannel.open(
                folder.resolve("sparse"),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.SPARSE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
        Arena mapping = Arena.ofConfined()) {
      MemorySegment huge = file.map(FileChannel.MapMode.READ_WRITE, 0, FAR + 8, mapping);
      Span whole = Span.of(huge);
      assertThat(whole.count()).isEqualTo(FAR + 8);
      Packer.unpack(whole, FAR, arena.allocateFrom(JAVA_LONG, 42).address(), 8);
      assertThat(huge.get(JAVA_LONG, FAR)).isEqualTo(42);

      huge.set(JAVA_LONG, 0, 40);
      huge.set(JAVA_LONG, FAR / 2, 41);
      MemorySegment wire = arena.allocate(JAVA_LONG, 3);
      Span backwards = Span.of(huge, FAR, Datatype.LONG.byteVector(3, 1, -FAR / 2), 1);
      Packer.pack(backwards, 0, wire.address(), 24);
      assertThat(wire.toArray(JAVA_LONG)).containsExactly(42, 41, 40);
    }
  }
}
