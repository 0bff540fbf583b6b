package io.verbena.memreg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.linux.Affinity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class SpreaderTest {
  /** Counted from the field after the command's name. */
  private static final int PROCESSOR_FIELD = 36;

  private static int currentCpu() throws IOException {
    String stat = Files.readString(Path.of("/proc/thread-self/stat"));
    return Integer.parseInt(
        stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[PROCESSOR_FIELD]);
  }

  @Test
  void aThreadIsMovedButNotBound() throws IOException {
    BitSet allowed = Affinity.get(Affinity.callingThread());
    assumeTrue(allowed.cardinality() > 1);
    int threads = 2 * allowed.cardinality();
    Runnable first = Host.spreader(0, threads);
    Runnable last = Host.spreader(threads - 1, threads);
    int hits = 0;
    for (int turn = 0; turn < 100; turn++) {
      first.run();
      boolean wasFirst = currentCpu() == allowed.nextSetBit(0);
      last.run();
      hits += wasFirst && currentCpu() == allowed.length() - 1 ? 1 : 0;
    }
    // The kernel is free to move it on at once.
    assertThat(hits).isGreaterThan(25);
    assertThat(Affinity.get(Affinity.callingThread())).isEqualTo(allowed);
  }
}
