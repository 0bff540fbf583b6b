package io.verbena.core.pack;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.Span;
import io.verbena.core.pack.StorageKind.Stored;
import io.verbena.memreg.CopyMeter;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BulkTest {
  private static final int BYTES = 600 << 10;

  @AutoClose private final Arena arena = Arena.ofShared();

  @BeforeAll
  static void copyUntilTheLibraryIsLinked() {
    try (Arena arena = Arena.ofConfined()) {
      long address = arena.allocate(2 * BYTES).address();
      while (!CopyMeter.isLinked()) {
        Bulk.copy(address, address + BYTES, BYTES);
      }
    }
  }

  private static Stored store(StorageKind kind, byte[] bytes) {
    Element element = kind.element == null ? Element.BYTE : kind.element;
    Datatype leaf = new RandomTypes(new Random(0), element).first().datatype();
    return kind.store(bytes, 8, leaf, (bytes.length - 16) / leaf.size());
  }

  @ParameterizedTest
  @EnumSource
  void anyRangeMovesAndNothingBesideIt(StorageKind kind) {
    Random random = new Random(3);
    for (int length : new int[] {6143, 6144, 9001, 256 << 10, (512 << 10) + 5}) {
      byte[] contents = new byte[BYTES];
      for (int at = 0; at < BYTES; at++) {
        contents[at] = (byte) random.nextInt(kind == StorageKind.BOOLEANS ? 2 : 256);
      }
      Stored stored = store(kind, contents);
      int position = random.nextInt(100);
      MemorySegment packed = arena.allocate(length + 2);
      Bulk.pack(stored.span(), position, packed.address() + 1, length);
      byte[] expected = new byte[length + 2];
      System.arraycopy(contents, 8 + position, expected, 1, length);
      assertThat(Arrays.mismatch(packed.toArray(JAVA_BYTE), expected)).isEqualTo(-1);

      if (!stored.span().isReadOnly()) {
        Bulk.unpack(stored.span(), position + 3, packed.address() + 1, length);
        System.arraycopy(expected, 1, contents, 8 + position + 3, length);
        assertThat(Arrays.mismatch(stored.contents().get(), contents)).isEqualTo(-1);
      }
    }
  }

  @Test
  void aRangeOutsideTheSpanIsRefused() {
    Span span = Span.of(arena.allocate(BYTES));
    long address = arena.allocate(BYTES).address();
    assertThatThrownBy(() -> Bulk.unpack(span, 1, address, BYTES))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFileThatHasShrunkEndsNoProcess(@TempDir Path folder) throws IOException {
    try (FileChannel file = FileChannel.open(folder.resolve("f"), CREATE_NEW, READ, WRITE)) {
      Span span = Span.of(file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, arena));
      long address = arena.allocate(BYTES).address();
      file.truncate(0);
      assertThatThrownBy(
              () -> {
                Bulk.pack(span, 0, address, BYTES);
                // The JVM may report the fault a little later.
                Thread.sleep(1);
              })
          .isInstanceOf(InternalError.class);
    }
  }

  @Test
  void aCopyThatComesAgainAllocatesNothing() {
    Span[] spans =
        Arrays.stream(StorageKind.values())
            .map(kind -> store(kind, new byte[20_000]).span())
            .filter(Span::isWritableTarget)
            .toArray(Span[]::new);
    long address = arena.allocate(8192).address();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (long allocated = -1; allocated != 0; ) {
      assertThat(Thread.interrupted()).as("a round still allocates %d bytes", allocated).isFalse();
      long before = threads.getCurrentThreadAllocatedBytes();
      for (Span span : spans) {
        Bulk.pack(span, 8, address, 8000);
        Bulk.unpack(span, 8008, address, 8000);
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }
  }
}
