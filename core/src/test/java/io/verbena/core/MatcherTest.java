package io.verbena.core;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The matcher against two plain lists that are searched from the front. */
class MatcherTest {
  private final Matcher matcher = new Matcher();
  private final List<Receive> posted = new ArrayList<>();
  private final List<Arrival> waiting = new ArrayList<>();

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void matchesAsNaiveListsDo(int seed) {
    Random random = new Random(seed);
    int sources = 1 + random.nextInt(4);
    int[] tags = random.ints(1 << random.nextInt(7), 0, Integer.MAX_VALUE).toArray();
    tags[0] = seed % 2 == 0 ? 0 : Integer.MAX_VALUE;
    for (int step = 0; step < 4000; step++) {
      int source = random.nextInt(sources);
      int tag = tags[random.nextInt(tags.length)];
      // Wildcards come late, when there are messages to index, and each queue grows in its turn.
      boolean wild = step > 500 + 30 * seed;
      int wantedSource = wild && random.nextInt(4) == 0 ? ANY_SOURCE : source;
      int wantedTag = wild && random.nextInt(4) == 0 ? ANY_TAG : tag;
      int dice = random.nextInt(20);
      if (dice == 0) {
        cancelReceive(random);
      } else if (dice == 1) {
        withdrawMessage(random);
      } else if (dice == 2) {
        assertThat(matcher.find(wantedSource, wantedTag)).isSameAs(oldest(wantedSource, wantedTag));
      } else if (dice < (step / 400 % 2 == 0 ? 16 : 7)) {
        arrive(source, tag, step);
      } else {
        post(wantedSource, wantedTag);
      }
    }
  }

  private void arrive(int source, int tag, int sendId) {
    Receive expected = first(posted, each -> fits(each.source, each.tag, source, tag));
    assertThat(matcher.match(source, tag)).isSameAs(expected);
    if (!posted.remove(expected)) {
      Arrival arrival = new Arrival();
      arrival.source = source;
      arrival.header = Frames.envelope(0, tag, 0);
      arrival.sendId = sendId;
      matcher.add(arrival);
      waiting.add(arrival);
    }
  }

  private void post(int source, int tag) {
    Receive receive = new Receive(null).aim(matcher, source, tag, 0);
    Arrival expected = oldest(source, tag);
    assertThat(matcher.post(receive)).isSameAs(expected);
    if (!waiting.remove(expected)) {
      posted.add(receive);
    }
  }

  private void cancelReceive(Random random) {
    if (!posted.isEmpty()) {
      matcher.unpost(posted.remove(random.nextInt(posted.size())));
    }
  }

  private void withdrawMessage(Random random) {
    if (!waiting.isEmpty()) {
      Arrival arrival = waiting.remove(random.nextInt(waiting.size()));
      assertThat(matcher.findSend(arrival.source, arrival.tag(), arrival.sendId)).isSameAs(arrival);
      matcher.remove(arrival);
      assertThat(matcher.findSend(arrival.source, arrival.tag(), arrival.sendId)).isNull();
    }
  }

  private Arrival oldest(int source, int tag) {
    return first(waiting, each -> fits(source, tag, each.source, each.tag()));
  }

  private static boolean fits(int wantedSource, int wantedTag, int source, int tag) {
    return (wantedSource == ANY_SOURCE || wantedSource == source)
        && (wantedTag == ANY_TAG || wantedTag == tag);
  }

  private static <T> T first(List<T> list, Predicate<T> test) {
    return list.stream().filter(test).findFirst().orElse(null);
  }
}
