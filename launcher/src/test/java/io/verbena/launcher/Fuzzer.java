package io.verbena.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** Feeds a parser seeded mutations of good inputs, each under a cap on time and allocation. */
public final class Fuzzer {
  private static final int BATCHES = Boolean.getBoolean("thorough") ? 500 : 3;
  private static final int INPUTS_OF_A_BATCH = 1000;
  private static final Duration BATCH_TIME = Duration.ofSeconds(60);

  /** Says whether it took the input. Only the parser's own kind of refusal may be caught. */
  public interface Target {
    boolean accepts(String input) throws Exception;
  }

  private Fuzzer() {}

  /** The cap on bytes must leave room for the classes that the first input loads. */
  public static void run(List<String> samples, List<String> pieces, long mostBytes, Target target) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (int batch = 0; batch < BATCHES; batch++) {
      Random random = new Random(batch);
      int accepted =
          assertTimeoutPreemptively(
              BATCH_TIME,
              () -> {
                int count = 0;
                for (int turn = 0; turn < INPUTS_OF_A_BATCH; turn++) {
                  String input = mutate(pick(samples, random), pieces, random);
                  long before = threads.getCurrentThreadAllocatedBytes();
                  try {
                    count += target.accepts(input) ? 1 : 0;
                  } catch (RuntimeException | StackOverflowError e) {
                    throw new AssertionError(input, e);
                  }
                  long allocated = threads.getCurrentThreadAllocatedBytes() - before;
                  assertThat(allocated).as("%s", input).isLessThan(mostBytes);
                }
                return count;
              },
              "seed " + batch);
      assertThat(accepted).as("accepted inputs").isStrictlyBetween(10, INPUTS_OF_A_BATCH - 10);
    }
  }

  private static String mutate(String sample, List<String> pieces, Random random) {
    StringBuilder text = new StringBuilder(sample);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int start = random.nextInt(text.length() + 1);
      int end = Math.min(text.length(), start + random.nextInt(6));
      switch (random.nextInt(12)) {
        case 0, 1 -> text.delete(start, end);
        case 2 -> text.insert(start, (char) random.nextInt(0x100));
        case 3 -> text.insert(start, text.substring(start, end).repeat(random.nextInt(3000)));
        case 4, 5, 6 -> text.replace(start, end, pick(pieces, random));
        default -> text.insert(start, pick(pieces, random));
      }
    }
    return text.toString();
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
