package io.verbena.memreg;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.linux.ProcessClock;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ProcessClockTest {
  @RepeatedTest(10)
  void aMillisecondOfOneThreadIsCounted() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long before = ProcessClock.nanos();
    long start = threads.getCurrentThreadCpuTime();
    long used = 0;
    while (used < 1_000_000) {
      used = threads.getCurrentThreadCpuTime() - start;
    }
    assertThat(ProcessClock.nanos() - before).isGreaterThanOrEqualTo(used);
  }
}
