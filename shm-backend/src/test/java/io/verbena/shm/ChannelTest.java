package io.verbena.shm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChannelTest {
  private static final int CAPACITY = 2048;

  private record Frame(long value, int words) {}

  private final Ends ends = new Ends(CAPACITY);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void bothDirectionsBehaveAsQueues(int seed) {
    assertQueues(ends, CAPACITY, seed);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, Long.MAX_VALUE})
  void longFramesArriveWholeAtEitherDistance(long nearNanos) {
    int capacity = 64 << 10;
    assertQueues(new Ends(capacity, () -> new Distance(nearNanos)), capacity, 3);
  }

  private static void assertQueues(Ends ends, int capacity, int seed) {
    int maxWords = Channel.maxFrame(capacity) / 8;
    Random random = new Random(seed);
    Queue<Frame> up = new ArrayDeque<>();
    Queue<Frame> down = new ArrayDeque<>();
    for (long value = 1; value < 100_000; value++) {
      boolean upwards = random.nextBoolean();
      Queue<Frame> queue = upwards ? up : down;
      if (random.nextInt(7) < seed) {
        int words = 1 + random.nextInt(random.nextBoolean() ? 4 : maxWords);
        if ((upwards ? ends.low : ends.high).send(value, words)) {
          queue.add(new Frame(value, words));
        } else {
          assertThat(queue).as("what fills the ring").isNotEmpty();
        }
      } else {
        Ends.End reader = upwards ? ends.high : ends.low;
        if (random.nextBoolean()) {
          reader.await();
        }
        long word = reader.receive();
        assertThat(word == Ends.NOTHING ? null : new Frame(word, reader.receivedWords))
            .isEqualTo(queue.poll());
      }
    }
  }

  @Test
  void oldPayloadNeverPassesForASlot() {
    // Fills the first lap with what the word of a slot one line into the second lap looks like.
    long forged = (((CAPACITY + 64L) | 1) << 32) | (8 << 2);
    for (int slots = 0; slots < 4; slots++) {
      assertThat(ends.low.send(forged, CAPACITY / 4 / 8 - 1)).isTrue();
      assertThat(ends.high.receive()).isEqualTo(forged);
    }
    assertThat(ends.low.send(7, 4)).isTrue();
    assertThat(ends.high.receive()).isEqualTo(7);
    assertThat(ends.high.receive()).isEqualTo(Ends.NOTHING);
  }

  @Test
  void positionsMayPassWhatAStampHolds() {
    Ends large = new Ends(1 << 20);
    int words = (1 << 18) / 8;
    for (long value = 1; value < 17_000; value++) {
      assertThat(large.low.send(value, words) && large.low.send(-1 - value, 1)).isTrue();
      assertThat(large.high.receive()).isEqualTo(value);
      assertThat(large.high.receive()).isEqualTo(-1 - value);
      assertThat(large.high.send(value, 1)).isTrue();
      assertThat(large.low.receive()).isEqualTo(value);
    }
  }
}
